"""Running outside calls side by side, under one deadline."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from oracle.core.errors import OutageError
from oracle.net.background import BackgroundCall

Result = TypeVar("Result")


def in_parallel(calls: Sequence[Callable[[], Result]], seconds: float) -> list[Result | OutageError]:
    """Each call's result, or its outage. Any other error is raised."""
    started = [BackgroundCall(call, seconds, grace_seconds=1) for call in calls]
    return [_outcome(call, seconds) for call in started]


def _outcome(call: BackgroundCall[Result], seconds: float) -> Result | OutageError:
    if not call.ends_in_time():
        return OutageError(f"No answer came in {seconds:g} seconds. Try again later.")
    try:
        return call.result()
    except OutageError as error:
        return error
