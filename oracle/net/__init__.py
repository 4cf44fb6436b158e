"""What every client of an outside service shares: its name, and when it tries again."""

import datetime
import functools
import math
import ssl
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import TypeVar

import tenacity

from oracle import __version__
from oracle.core.errors import OutageError

USER_AGENT = f"VerifyMe/{__version__}"

Result = TypeVar("Result")

_backoff = tenacity.wait_exponential(multiplier=0.25, max=8) + tenacity.wait_random(0, 0.1)


class TransientError(OutageError):
    """A rate limit, server error or lost connection: the same call may work in a moment."""

    def __init__(self, message: str, retry_after_seconds: float | None = None) -> None:
        super().__init__(message)
        self.retry_after_seconds = retry_after_seconds


class TooManyRequestsError(TransientError):
    """The service asks us to slow down."""


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Shared, as loading the certificates takes longer than most requests."""
    import httpx

    return httpx.create_ssl_context()


def retry_after_seconds(header: str | None) -> float | None:
    """Read a `Retry-After` header, which gives seconds or a date."""
    if not header:
        return None
    try:
        seconds = float(header)
    except ValueError:
        try:
            seconds = (parsedate_to_datetime(header) - datetime.datetime.now(datetime.UTC)).total_seconds()
        except (ValueError, TypeError):
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None


def with_retries(
    call: Callable[[], Result], *, deadline: float | Callable[[], float], attempts: int = 4
) -> Result:
    """Repeat `call` after a `TransientError`, unless the wait would pass `deadline` (`time.monotonic`)."""

    def wait(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after_seconds if isinstance(error, TransientError) else None
        return _backoff(state) if asked is None else asked

    def stop(state: tenacity.RetryCallState) -> bool:
        latest = deadline() if callable(deadline) else deadline
        return state.attempt_number >= attempts or time.monotonic() + state.upcoming_sleep >= latest

    retry = tenacity.retry_if_exception_type(TransientError)
    return tenacity.Retrying(retry=retry, wait=wait, stop=stop, reraise=True)(call)
