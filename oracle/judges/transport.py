"""The HTTP client under all three SDKs: one deadline, a size limit, and no redirects."""

import os
import time
from contextvars import ContextVar

import httpx2

from oracle.core.nesting import load_object
from oracle.judges.failures import status_inside
from oracle.net.bodies import ACCEPTED_ENCODING, read_body

MAX_REPLY_BYTES = 2**21

deadline: ContextVar[float] = ContextVar("deadline")
"""When this thread's request must end, on `time.monotonic`."""


def http_client(*, to_vendor: bool, with_key: bool) -> httpx2.Client:
    """A redirect would take the text, and Gemini's key, to a host that the user was never told of."""
    unwanted = [] if to_vendor else _account_headers()
    if not with_key:
        unwanted.append("authorization")

    def before(request: httpx2.Request) -> None:
        for name in unwanted:
            request.headers.pop(name, None)
        request.headers["Accept-Encoding"] = ACCEPTED_ENCODING
        request.extensions["timeout"] = httpx2.Timeout(
            max(0.001, deadline.get() - time.monotonic())
        ).as_dict()

    def after(response: httpx2.Response) -> None:
        if isinstance(packed := response.stream, httpx2.SyncByteStream):
            encoding = response.headers.pop("Content-Encoding", "")
            body = read_body(packed, encoding, max_bytes=MAX_REPLY_BYTES, deadline=deadline.get())
            packed.close()
            response.stream = httpx2.ByteStream(body)
            if response.is_success and b'"error"' in body and (error := load_object(body).get("error")):
                response.status_code = status_inside(error)

    # The throttle bounds the connections, and a wait for the pool would count against the deadline.
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=20)
    return httpx2.Client(
        follow_redirects=False, limits=limits, event_hooks={"request": [before], "response": [after]}
    )


def _account_headers() -> list[str]:
    """Headers that the SDKs fill from the environment, and that are meant for the vendor alone."""
    custom = (os.environ.get(f"{vendor}_CUSTOM_HEADERS", "") for vendor in ("OPENAI", "ANTHROPIC"))
    names = [line.partition(":")[0].strip() for lines in custom for line in lines.splitlines()]
    return ["openai-organization", "openai-project", *names]
