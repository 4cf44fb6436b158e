"""How many calls one provider has from us at once."""

import itertools
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

from oracle.core.errors import OutageError
from oracle.net import TooManyRequestsError, with_retries
from oracle.net.background import move_deadline

Result = TypeVar("Result")

_FIRST_LIMIT = 8
_FIRST_HOLD_SECONDS = 0.25
_LONGEST_HOLD_SECONDS = 900
# A server that queues calls never says 429: its answers only get slower.
_QUICK_SHARE_OF_TIME = 0.25


@dataclass(slots=True)
class _Call:
    number: int
    seconds: float
    deadline: float
    earlier_refusals: int
    refusals: int = 0
    sent_at: float | None = None


class Throttle:
    """The limit stays under `ceiling`. A 429 halves it and holds all calls, and quick answers raise it.

    Our own queue is no outage: a call gives up only when the provider answers neither it nor any other.
    """

    def __init__(self, host: str, ceiling: int) -> None:
        self._host = host
        self._ceiling = ceiling
        self._limit = float(min(ceiling, _FIRST_LIMIT))
        self._changed = threading.Condition()
        self._numbers = itertools.count()
        self._line: set[int] = set()
        self._open = 0
        self._lowered_at = self._answered_at = self._held_until = -math.inf
        self._refusals = self._refusals_at_answer = 0
        self._refusal = ""

    def call(self, send: Callable[[float], Result], *, deadline: float, attempts: int = 4) -> Result:
        """Like `with_retries`. `send` gets the deadline, which a wait for our turn may have moved."""
        call = _Call(next(self._numbers), deadline - time.monotonic(), deadline, self._refusals)

        def attempt() -> Result:
            while True:
                self._wait_for_turn(call, attempts)
                try:
                    result = send(call.deadline)
                except BaseException as error:
                    self._leave(call, error)
                    if not isinstance(error, TooManyRequestsError):
                        raise
                else:
                    self._leave(call, None)
                    return result

        return with_retries(attempt, deadline=lambda: call.deadline, attempts=attempts)

    def _wait_for_turn(self, call: _Call, attempts: int) -> None:
        move_deadline(math.inf)
        with self._changed:
            self._line.add(call.number)
            try:
                while seconds := self._seconds_to_wait(call, attempts):
                    self._changed.wait(seconds)
            finally:
                self._line.remove(call.number)
                self._changed.notify_all()
            self._open += 1
            if call.sent_at is None:
                call.deadline = time.monotonic() + call.seconds
            call.sent_at = time.monotonic()
        move_deadline(call.deadline)

    def _seconds_to_wait(self, call: _Call, attempts: int) -> float:
        """Zero when it is this call's turn. The oldest goes first, so that none is refused for ever."""
        now = time.monotonic()
        call.deadline = max(call.deadline, self._answered_at + call.seconds)
        in_a_row = self._refusals - max(call.earlier_refusals, self._refusals_at_answer)
        # One call may be refused for its own size, so the others give up only after a second one has.
        if call.refusals >= attempts or in_a_row >= 2 * attempts or self._held_until >= call.deadline:
            raise OutageError(self._refusal)
        if now >= self._held_until and self._open < int(self._limit) and call.number == min(self._line):
            return 0
        if now >= call.deadline:
            raise OutageError(f"{self._host} is not answering our earlier calls. Try again later.")
        return (self._held_until if now < self._held_until else call.deadline) - now

    def _leave(self, call: _Call, error: BaseException | None) -> None:
        with self._changed:
            now, sent_at = time.monotonic(), call.sent_at or 0
            is_full = bool(self._line) or self._open >= int(self._limit)
            self._open -= 1
            if error is None:
                self._answered_at, self._refusals_at_answer = now, self._refusals
                if is_full and now - sent_at < _QUICK_SHARE_OF_TIME * call.seconds:
                    # It doubles with each round of answers at first, and then creeps up by one.
                    step = 1 if self._lowered_at == -math.inf else 1 / self._limit
                    self._limit = min(self._ceiling, self._limit + step)
            elif isinstance(error, TooManyRequestsError):
                self._hold(error, now)
                # While others are open, it may only mean that we sent too many.
                if self._open == 0:
                    self._refusals, call.refusals = self._refusals + 1, call.refusals + 1
                # It keeps its place in the line.
                self._line.add(call.number)
            # Calls that were sent together are refused, or time out, together: that counts once.
            is_crowded = isinstance(error, TooManyRequestsError) or (error and now >= call.deadline)
            if is_crowded and sent_at > self._lowered_at:
                self._limit, self._lowered_at = max(1, self._limit / 2), now
            self._changed.notify_all()

    def _hold(self, error: TooManyRequestsError, now: float) -> None:
        seconds = error.retry_after_seconds
        if seconds is None:
            seconds = _FIRST_HOLD_SECONDS * 2 ** min(self._refusals - self._refusals_at_answer, 3)
        self._held_until = max(self._held_until, now + min(seconds, _LONGEST_HOLD_SECONDS))
        self._refusal = str(error)


_shared: WeakValueDictionary[Hashable, Throttle] = WeakValueDictionary()
_sharing = threading.Lock()


def throttle_for(host: str, ceiling: int, *service: str) -> Throttle:
    """The one that all of this process's clients of a service share."""
    with _sharing:
        return _shared.setdefault((host, ceiling, service), Throttle(host, ceiling))
