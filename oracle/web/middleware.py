"""What holds for every request: a bound on its size, and the headers of its answer."""

import time
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 * 1024

_HEADERS = {
    # The site has no script at all, so one that slipped into a page would not run.
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # An answer depends on who asks, and a public claim can turn private.
    "Cache-Control": "no-store",
}


class SiteMiddleware:
    """The site is under the path `root`. `observe` is told each request's route, status and seconds.

    `refuse` answers a request that has more bytes than `most_bytes` allows.
    """

    def __init__(
        self,
        app: ASGIApp,
        root: str,
        observe: Callable[[str, int, float], None],
        most_bytes: Callable[[Request], int],
        refuse: Callable[[Request, int], Response],
    ) -> None:
        self._app = app
        self._root = root
        self._observe = observe
        self._most_bytes = most_bytes
        self._refuse = refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 500
        # The server leaves out the body; link checkers and feed readers ask this way.
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        # A proxy may pass the root on, or strip it.
        is_under = f"{scope['path']}/".startswith(f"{self._root}/")
        below = scope["path"].removeprefix(self._root if is_under else "") or "/"
        scope = {**scope, "method": method, "root_path": self._root, "path": self._root + below}

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        try:
            limit = self._most_bytes(Request(scope))
            if (whole := await _read(scope, receive, limit)) is None:
                await self._refuse(Request(scope), limit)(scope, receive, send_with_headers)
            elif whole["type"] == "http.request":
                unread = [whole]
                await self._app(scope, replay, send_with_headers)
            else:
                status = 499  # The client left.
        finally:
            self._observe(getattr(scope.get("route"), "path", "other"), status, time.perf_counter() - started)


async def _read(scope: Scope, receive: Receive, limit: int) -> Message | None:
    """The whole body as one message, or None as soon as it is known to be too large."""
    if int(Headers(scope=scope).get("content-length") or 0) > limit:
        return None
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > limit:
            return None
        if not message.get("more_body"):
            return {"type": "http.request", "body": bytes(body)}
    return message
