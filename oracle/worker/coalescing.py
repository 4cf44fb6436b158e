"""Puts the verdicts that are ready together in one transaction."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from oracle.core.errors import OutageError
from oracle.core.ports import Chain, Requests
from oracle.core.settlement import Settlement, Vote

_Waiting = tuple[Sequence[Vote], Future[list[Settlement | None]]]
_QUORUM_KNOWN_FOR_SECONDS = 1


class _SharedRequests:
    """Claims that start together share one look at the quorum. It is read again before anything is signed."""

    def __init__(self, requests: Requests) -> None:
        self._requests = requests
        self._asking = threading.Lock()
        self._known_until = -math.inf
        self._needs_quorum = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._requests, name)

    def needs_quorum(self) -> bool:
        with self._asking:
            if time.monotonic() >= self._known_until:
                self._needs_quorum = self._requests.needs_quorum()
                self._known_until = time.monotonic() + _QUORUM_KNOWN_FOR_SECONDS
            return self._needs_quorum


class CoalescingChain:
    """Callers who arrive while a transaction is under way share the next one."""

    def __init__(self, chain: Chain, linger_seconds: float = 0.3) -> None:
        self._chain = chain
        self._linger_seconds = linger_seconds
        self._changed = threading.Condition()
        self._waiting: list[_Waiting] = []
        self._expected = 0
        self._sending = False

    def __getattr__(self, name: str) -> Any:
        """The rest is the chain's own."""
        return getattr(self._chain, name)

    @cached_property
    def requests(self) -> Requests:
        return _SharedRequests(self._chain.requests)

    @contextmanager
    def expecting(self) -> Iterator[None]:
        """Mark work that may soon settle. A transaction lingers a moment for it, and for nothing else."""
        with self._changed:
            self._expected += 1
        try:
            yield
        finally:
            with self._changed:
                self._expected -= 1
                self._changed.notify_all()

    def settle(self, votes: Sequence[Vote]) -> list[Settlement | None]:
        result: Future[list[Settlement | None]] = Future()
        with self._changed:
            self._waiting.append((votes, result))
            self._changed.notify_all()
            self._changed.wait_for(lambda: result.done() or not self._sending)
            if result.done():
                return result.result()
            self._sending = True
            self._changed.wait_for(lambda: len(self._waiting) >= self._expected, self._linger_seconds)
            batch, self._waiting = self._waiting, []
        try:
            self._send(batch)
        finally:
            with self._changed:
                self._sending = False
                self._changed.notify_all()
        return result.result()

    def _send(self, batch: list[_Waiting]) -> None:
        try:
            settled = iter(self._chain.settle([vote for votes, _ in batch for vote in votes]))
        except Exception as error:
            for waiting in batch:
                if len(batch) == 1 or isinstance(error, OutageError):
                    waiting[1].set_exception(error)
                else:
                    # One bad vote must not fail the others.
                    self._send([waiting])
        else:
            for votes, result in batch:
                result.set_result([next(settled) for _ in votes])
