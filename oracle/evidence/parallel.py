"""Running outside calls side by side, under one deadline."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from oracle.core.errors import OutageError

Result = TypeVar("Result")


def in_parallel(calls: Sequence[Callable[[], Result]], seconds: float) -> list[Result | OutageError]:
    """Each call's result, or its outage. Any other error is raised."""
    futures: list[Future[Result]] = [Future() for _ in calls]
    deadline = time.monotonic() + seconds
    for call, future in zip(calls, futures, strict=True):
        # An executor's threads are joined at exit, so one stuck in a DNS look-up would hold the process.
        threading.Thread(target=_run, args=(call, future), daemon=True).start()
    wait(futures, timeout=deadline - time.monotonic())
    return [_outcome(future, seconds) for future in futures]


def _run(call: Callable[[], Result], future: Future[Result]) -> None:
    try:
        future.set_result(call())
    except Exception as error:
        future.set_exception(error)


def _outcome(future: Future[Result], seconds: float) -> Result | OutageError:
    if not future.done():
        return OutageError(f"No answer came in {seconds:g} seconds. Try again later.")
    try:
        return future.result()
    except OutageError as error:
        return error
