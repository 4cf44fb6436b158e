"""Outside calls that run side by side, and are abandoned when their time is up."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

_current: ContextVar["BackgroundCall[Any] | None"] = ContextVar("background call", default=None)


class BackgroundCall(Generic[Result]):
    """Runs on a daemon thread. A pool's threads would hold the process's exit while a server hangs."""

    def __init__(self, work: Callable[[], Result], seconds: float = math.inf, grace_seconds: float = 0):
        """A call's own report of a timeout says more than ours, so it gets `grace_seconds` to arrive."""
        self.deadline = time.monotonic() + seconds
        self._grace_seconds = grace_seconds
        self._future: Future[Result] = Future()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def ends_in_time(self) -> bool:
        while not self._future.done():
            if (left := self.deadline + self._grace_seconds - time.monotonic()) <= 0:
                return False
            with suppress(TimeoutError):
                # The deadline may move meanwhile.
                self._future.exception(min(left, 1))
        return True

    def result(self) -> Result:
        return self._future.result()

    def _run(self, work: Callable[[], Result]) -> None:
        _current.set(self)
        try:
            self._future.set_result(work())
        except BaseException as error:
            self._future.set_exception(error)


@contextmanager
def clock_stopped() -> Iterator[None]:
    """For our own work within a call, such as waiting for the ledger: that is no fault of the service."""
    left = call.deadline - time.monotonic() if (call := _current.get()) else math.inf
    move_deadline(math.inf)
    try:
        yield
    finally:
        move_deadline(time.monotonic() + left)


def move_deadline(to: float) -> None:
    """Tell whoever waits for this thread's call when it must now end, on `time.monotonic`."""
    if call := _current.get():
        call.deadline = to
