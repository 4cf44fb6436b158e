"""Calls to a Bluesky server: logging in, its rate limits, and what its errors mean."""

import datetime
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from oracle.core.errors import ConfigError, VerifyMeError
from oracle.core.nesting import load_object
from oracle.core.text import one_line, storable
from oracle.feeds.base import Holds, RateLimitedError, RefusedError, SuspendedError
from oracle.feeds.bluesky_session import RETRY_PASSWORD_MINUTES, Session, SessionFile
from oracle.net import USER_AGENT, TransientError, retry_after_seconds, tls_context, with_retries
from oracle.net.bodies import bounded_answers, cause_of
from oracle.redaction import host_of, redact

Json = dict[str, Any]

_PATIENCE_SECONDS = 10
_LONGEST_WAIT_SECONDS = 86_400
_SUSPENSION_SECONDS = 3600
# Each has a rate limit of its own.
_READS, _WRITES, _LOGINS = "bluesky reads", "bluesky writes", "bluesky logins"
_STALE_TOKEN = ("ExpiredToken", "InvalidToken")
_SUSPENDED = ("AccountTakedown", "AccountDeactivated")


class NamedError(RefusedError):
    """A refusal, with the server's `name` for it, such as RecordNotFound."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


class _UnauthorizedError(ConfigError):
    """The server takes neither this token nor this password."""


class BlueskyApi:
    def __init__(
        self,
        base_url: str,
        handle: str,
        password: str,
        session_path: Path,
        *,
        timeout_seconds: float,
        holds: Holds | None = None,
        key_name: str = "BLUESKY_APP_PASSWORD",
    ) -> None:
        self._host = host_of(base_url)
        self._handle = handle
        self._password = password
        self._key_name = key_name
        self._timeout_seconds = timeout_seconds
        self._holds = holds
        self._file = SessionFile(session_path, base_url, handle)
        self._session: Session | None = None
        self._client = httpx.Client(
            base_url=f"{base_url.rstrip('/').removesuffix('/xrpc')}/xrpc",
            headers={"User-Agent": USER_AGENT},
            timeout=timeout_seconds,
            verify=tls_context(),
            event_hooks=bounded_answers(),
        )

    def close(self) -> None:
        self._client.close()

    @property
    def session(self) -> Session:
        return self._session or with_retries(lambda: self._renew(None), deadline=self._deadline())

    def get(self, method: str, **query: str | int | list[str] | None) -> Json:
        """Rides out short failures and rate limits."""
        given = {name: value for name, value in query.items() if value is not None}
        deadline = self._deadline()

        def attempt() -> Json:
            try:
                return self._as_us(_READS, method, params=given)
            except RateLimitedError as error:
                wait = error.until.timestamp() - time.time()
                if wait > _PATIENCE_SECONDS:
                    raise
                raise TransientError(str(error), max(0, wait)) from None

        return with_retries(attempt, deadline=deadline)

    def post(self, method: str, body: Json) -> Json:
        """Tries once."""
        return self._as_us(_WRITES, method, json=body)

    def _deadline(self) -> float:
        return time.monotonic() + _PATIENCE_SECONDS + self._timeout_seconds

    def _as_us(self, limit: str, method: str, **request: Any) -> Json:
        session = self.session
        try:
            return self._call(limit, method, session.access, **request)
        except _UnauthorizedError:
            return self._call(limit, method, self._renew(session).access, **request)

    def _renew(self, stale: Session | None) -> Session:
        with self._file.locked():
            session = self._file.session()
            # Any other than the stale one was stored by an earlier run, or renewed while we waited.
            if session is None or session == stale:
                session = self._refreshed(session) or self._log_in()
                self._file.keep(session)
            self._session = session
            return session

    def _refreshed(self, session: Session | None) -> Session | None:
        if session:
            with suppress(_UnauthorizedError, NamedError):
                return _session_in(self._call(_READS, "com.atproto.server.refreshSession", session.refresh))
        return None

    def _log_in(self) -> Session:
        if not self._file.was_just_refused(self._password):
            body = {"identifier": self._handle, "password": self._password}
            with suppress(_UnauthorizedError, NamedError):
                return _session_in(self._call(_LOGINS, "com.atproto.server.createSession", None, json=body))
            self._file.note_refusal(self._password)
        raise ConfigError(
            f"{self._host} did not accept {self._key_name} for {self._handle}. Check feed.handle, and make "
            "an app password in Bluesky's settings. To avoid a lockout, the same one is tried only every "
            f"{RETRY_PASSWORD_MINUTES} minutes."
        )

    def _call(self, limit: str, method: str, token: str | None, **request: Any) -> Json:
        if self._holds and (until := self._holds.held_until(limit)):
            raise _rate_limited(until)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            verb = "GET" if "params" in request else "POST"
            response = self._client.request(verb, method, headers=headers, **request)
        except httpx.HTTPError as error:
            raise TransientError(f"Bluesky at {self._host} did not answer ({cause_of(error)}).") from None
        is_spent = response.status_code == 429 or response.headers.get("RateLimit-Remaining") == "0"
        if self._holds and is_spent:
            self._holds.hold(limit, _limit_resets(response))
        body = load_object(response.content)
        if response.is_success and body:
            return body
        raise self._error(response, body)

    def _error(self, response: httpx.Response, body: Json) -> VerifyMeError:
        status, name = response.status_code, str(body.get("error"))
        said = body.get("message") or body.get("error") or "no reason given"
        shown = one_line(redact(storable(str(said))), 200).rstrip(".")
        if status == 429:
            return _rate_limited(_limit_resets(response))
        # The same names come with a 400 when we look up someone else's account.
        if name in _SUSPENDED and status == 401:
            return SuspendedError(
                f"Bluesky has suspended or deactivated {self._handle}: {shown}.", _after(_SUSPENSION_SECONDS)
            )
        if status == 401 or name in _STALE_TOKEN:
            return _UnauthorizedError(
                f"{self._host} did not accept our session ({shown}). Check {self._key_name}."
            )
        if 300 <= status < 400 or status in (404, 405):
            return ConfigError(
                f"There is no Bluesky server at {self._host}. Set feed.base_url to the account's own server, "
                "which is https://bsky.social for most."
            )
        if status >= 500 or status == 408 or not body:
            return TransientError(
                f"Bluesky at {self._host} answered {status}: {shown}.",
                retry_after_seconds(response.headers.get("Retry-After")),
            )
        return NamedError(f"Bluesky refused with {status}: {shown}.", name)


def _session_in(answer: Json) -> Session:
    parts = [answer.get(key) for key in ("did", "handle", "accessJwt", "refreshJwt")]
    if not all(isinstance(part, str) and part.isascii() and part.isprintable() for part in parts):
        raise TransientError("Bluesky answered without a session.")
    return Session(*map(str, parts))


def _rate_limited(until: datetime.datetime) -> RateLimitedError:
    return RateLimitedError(f"Bluesky's rate limit is used up until {until:%Y-%m-%d %H:%M} UTC.", until)


def _limit_resets(response: httpx.Response) -> datetime.datetime:
    """RateLimit-Reset is a moment on the server's clock, in Unix seconds."""
    if reset := retry_after_seconds(response.headers.get("RateLimit-Reset")):
        return _after(reset - time.time())
    return _after(retry_after_seconds(response.headers.get("Retry-After")) or 60)


def _after(seconds: float) -> datetime.datetime:
    wait = min(max(1, seconds), _LONGEST_WAIT_SECONDS)
    return datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=wait)
