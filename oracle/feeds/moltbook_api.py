"""Calls to Moltbook's API: its rate limits, and what its errors mean."""

import datetime
import re
import threading
import time
from typing import Any

import httpx

from oracle.core.errors import ConfigError, VerifyMeError
from oracle.core.nesting import load_object
from oracle.core.text import one_line, storable
from oracle.feeds.base import Holds, PostClosedError, RateLimitedError, RefusedError, SuspendedError
from oracle.feeds.posts import parse_moment
from oracle.net import USER_AGENT, TransientError, retry_after_seconds, with_retries
from oracle.net.bodies import bounded_answers, cause_of
from oracle.redaction import host_of, redact

Json = dict[str, Any]

# The limits are counted by the minute, so a longer wait is no passing thing.
PATIENCE_SECONDS = 75
# Each has a rate limit of its own.
_READS, _WRITES = "moltbook reads", "moltbook writes"
_CALLS_AT_ONCE = 4
_LONGEST_WAIT_SECONDS = 86_400
_UNTIL = re.compile(r"until (\d{4}-\d\d-\d\dT[\d:.]+Z?)")
_ENDS_IN = re.compile(r"in (\d{1,4}) (minute|hour|day|week)")


class MoltbookApi:
    def __init__(
        self,
        base_url: str,
        api_key: str | None,
        *,
        timeout_seconds: float,
        holds: Holds | None = None,
        key_name: str = "MOLTBOOK_API_KEY",
    ) -> None:
        self._host = host_of(base_url)
        self._key_name = key_name
        self._timeout_seconds = timeout_seconds
        self._holds = holds
        self._turns = {limit: threading.BoundedSemaphore(_CALLS_AT_ONCE) for limit in (_READS, _WRITES)}
        headers = {"User-Agent": USER_AGENT}
        if api_key:
            if not (api_key.isascii() and api_key.isprintable()):
                raise ConfigError(f"{key_name} holds characters that no key has. Copy it again.")
            headers["Authorization"] = f"Bearer {api_key}"
        self._client = httpx.Client(
            base_url=base_url, headers=headers, timeout=timeout_seconds, event_hooks=bounded_answers()
        )

    def close(self) -> None:
        self._client.close()

    def get(self, path: str, **query: str | int | None) -> Json:
        given = {name: value for name, value in query.items() if value is not None}
        return self.insist("GET", path, params=given)

    def insist(self, method: str, path: str, **request: Any) -> Json:
        """Make a call that is safe to repeat, riding out short failures and rate limits."""

        def attempt() -> Json:
            try:
                return self.call(method, path, **request)
            except SuspendedError:
                raise
            except RateLimitedError as error:
                raise TransientError(str(error), max(0, error.until.timestamp() - time.time())) from None

        return with_retries(attempt, deadline=time.monotonic() + PATIENCE_SECONDS + self._timeout_seconds)

    def call(self, method: str, path: str, **request: Any) -> Json:
        """Make one call, unless the last answer said that there is no room for it."""
        limit = _READS if method == "GET" else _WRITES
        with self._turns[limit]:
            # A challenge left unanswered counts as failed, so its answer is never held back.
            if self._holds and path != "/verify" and (until := self._holds.held_until(limit)):
                raise RateLimitedError("Moltbook's rate limit is used up for the moment.", until)
            try:
                response = self._client.request(method, path, **request)
            except httpx.HTTPError as error:
                raise TransientError(
                    f"Moltbook at {self._host} did not answer ({cause_of(error)})."
                ) from None
            body = load_object(response.content)
            if self._holds and (until := _limit_resets(response, body)):
                self._holds.hold(limit, until)
        if response.is_success and body and body.get("success") is not False:
            return body
        raise self._error(response, body)

    def _error(self, response: httpx.Response, body: Json) -> VerifyMeError:
        status = response.status_code
        said = " ".join(
            text for key in ("message", "error", "hint") if isinstance(text := body.get(key), str)
        )
        shown = one_line(redact(storable(said)), 200).rstrip(".") or "no reason given"
        if status in (401, 403) and "suspended" in said.lower():
            return SuspendedError(f"Moltbook has suspended the agent: {shown}.", _suspension_ends(said))
        if status == 429:
            return RateLimitedError(
                f"Moltbook asks us to wait: {shown}.", _after(_wait_seconds(response, body))
            )
        if status == 401:
            return ConfigError(
                f"Moltbook did not accept {self._key_name} ({shown}). "
                "Check the key, and that the agent has been claimed."
            )
        if 300 <= status < 400:
            return ConfigError(
                f"{self._host} redirects, which would lose the key. "
                "Set feed.base_url to https://www.moltbook.com/api/v1."
            )
        if status >= 500 or status == 408 or not body:
            return TransientError(
                f"Moltbook at {self._host} answered {status}: {shown}.",
                retry_after_seconds(response.headers.get("Retry-After")),
            )
        if status in (404, 410):
            return PostClosedError("The post is deleted.")
        if re.search(r"\blocked\b", said.lower()):
            return PostClosedError("The post is locked.")
        return RefusedError(f"Moltbook refused with {status}: {shown}.")


def _limit_resets(response: httpx.Response, body: Json) -> datetime.datetime | None:
    """When to go on, if the limit is spent or the calls under way could spend it."""
    if response.status_code == 429:
        return _after(_wait_seconds(response, body))
    try:
        remaining, reset = (int(response.headers[f"X-RateLimit-{name}"]) for name in ("Remaining", "Reset"))
    except (KeyError, ValueError):
        return None
    return _after(min(reset - time.time(), 61)) if remaining < _CALLS_AT_ONCE else None


def _wait_seconds(response: httpx.Response, body: Json) -> float:
    asked = (response.headers.get("Retry-After"), str(body.get("retry_after_seconds") or ""))
    waits = [seconds for text in asked if (seconds := retry_after_seconds(text)) is not None]
    return min(max(waits, default=60), _LONGEST_WAIT_SECONDS)


def _suspension_ends(said: str) -> datetime.datetime:
    if (match := _UNTIL.search(said)) and (until := parse_moment(match[1])):
        return max(until, _after(1))
    if match := _ENDS_IN.search(said):
        return _after(datetime.timedelta(**{match[2] + "s": int(match[1])}).total_seconds())
    return _after(_LONGEST_WAIT_SECONDS)


def _after(seconds: float) -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=max(0, seconds))
