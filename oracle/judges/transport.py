"""The HTTP client under all three SDKs: one deadline, a size limit, and no redirects."""

import math
import os
import time
from collections.abc import Iterator
from contextvars import ContextVar

import httpx2

from oracle.core.errors import OutageError
from oracle.net.bodies import ACCEPTED_ENCODING, OversizeError, read_body

MAX_REPLY_BYTES = 2**21

deadline: ContextVar[float] = ContextVar("deadline")
"""When this thread's request must end, on `time.monotonic`."""


class OversizeReplyError(Exception):
    """The server sends far more than any ballot needs."""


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
        if isinstance(response.stream, httpx2.SyncByteStream):
            encoding = response.headers.pop("Content-Encoding", "")
            response.stream = _BoundedStream(response.stream, encoding, deadline.get())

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


class _BoundedStream(httpx2.SyncByteStream):
    """A read timeout starts again with each byte, so alone it never stops a server that trickles."""

    def __init__(self, stream: httpx2.SyncByteStream, encoding: str, until: float) -> None:
        self._encoding = encoding
        self._stream = stream
        self._until = until

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield read_body(self._in_time(), self._encoding, max_bytes=MAX_REPLY_BYTES, deadline=math.inf)
        except OversizeError:
            raise OversizeReplyError from None
        except OutageError as error:
            raise httpx2.DecodingError(str(error)) from None

    def _in_time(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._until:
                raise httpx2.ReadTimeout("the deadline passed")
            yield chunk

    def close(self) -> None:
        self._stream.close()
