"""Who holds the operator's token: programs send it, and browsers keep a cookie that is signed with it."""

import hmac
import ipaddress
import secrets
import time

from starlette.requests import Request

COOKIE = "verifyme_session"
SESSION_SECONDS = 7 * 86400
_INVITATION_SECONDS = 600
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


class Access:
    """Nothing is stored, so a new token ends every session."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._invitations: dict[str, float] = {}

    def is_token(self, text: str) -> bool:
        return _same(text.strip(), self._token)

    def has_bearer(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.is_token(token)

    def is_operator(self, request: Request) -> bool:
        return self.has_bearer(request) or self._is_session(request.cookies.get(COOKIE, ""))

    def new_session(self) -> str:
        ends = str(int(time.time()) + SESSION_SECONDS)
        return f"{ends}.{self._sign(f'session {ends}')}"

    def form_key(self, request: Request) -> str:
        """Goes into our own forms. Another site can make a browser send its cookie, but cannot read this."""
        return self._sign(f"form {request.cookies.get(COOKIE, '')}")

    def is_form_key(self, request: Request, key: str) -> bool:
        return _same(key, self.form_key(request))

    def invite(self) -> str:
        """A code that signs a browser in once, for a link that must not hold the token itself."""
        code = secrets.token_urlsafe(16)
        self._invitations[code] = time.monotonic() + _INVITATION_SECONDS
        return code

    def redeem(self, code: str) -> bool:
        return self._invitations.pop(code, float("-inf")) > time.monotonic()

    def _is_session(self, cookie: str) -> bool:
        ends, _, signature = cookie.partition(".")
        return _same(signature, self._sign(f"session {ends}")) and int(ends) > time.time()

    def _sign(self, text: str) -> str:
        return hmac.new(self._token.encode(), _bytes(text), "sha256").hexdigest()


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_from_this_machine(request: Request) -> bool:
    """A proxy on this machine speaks for strangers, and so does a browser that was given another name."""
    if any(name in request.headers for name in _PROXY_HEADERS):
        return False
    return is_loopback(request.client and request.client.host) and is_loopback(request.url.hostname)


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(wanted))


def _bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
