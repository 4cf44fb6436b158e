"""Puts the votes that are ready together in one transaction, whoever they come from."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager

from oracle.core.errors import OutageError, UnaffordableError
from oracle.core.ports import Chain, PartlyReadError
from oracle.core.settlement import Settlement, Vote

_Waiting = tuple[Vote, Future[Settlement | None]]


class Settler:
    """Votes that arrive while a transaction is under way share the next one."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._changed = threading.Condition()
        self._waiting: list[_Waiting] = []
        self._expected: list[tuple[str | None, float]] = []
        self._is_sending = False

    @contextmanager
    def expecting(self, query_hash: str | None, linger_seconds: float) -> Iterator[None]:
        """A transaction lingers that long for a vote on this claim; with None, for whatever may come."""
        with self._changed:
            self._expected.append((query_hash, linger_seconds))
        try:
            yield
        finally:
            with self._changed:
                self._expected.remove((query_hash, linger_seconds))
                self._changed.notify()

    def submit(self, vote: Vote) -> Future[Settlement | None]:
        """The vote's round as read back, or None if no quorum has settled it. Safe to repeat."""
        result: Future[Settlement | None] = Future()
        with self._changed:
            self._waiting.append((vote, result))
            self._changed.notify()
            if not self._is_sending:
                self._is_sending = True
                # A daemon, so that a node that hangs cannot keep a stopped process alive.
                threading.Thread(target=self._send_all, daemon=True).start()
        return result

    def _send_all(self) -> None:
        while batch := self._next_batch():
            self._send(batch)

    def _next_batch(self) -> list[_Waiting]:
        started = time.monotonic()
        with self._changed:
            while self._waiting and (left := started + self._linger_seconds() - time.monotonic()) > 0:
                self._changed.wait(left)
            batch, self._waiting, self._is_sending = self._waiting, [], bool(self._waiting)
            # Where funds cover only some, they go to the jobs that began first, such as a file's first rows.
            places = {claim: place for place, (claim, _) in enumerate(self._expected)}
        return sorted(batch, key=lambda waiting: places.get(waiting[0].claim.query_hash, len(places)))

    def _linger_seconds(self) -> float:
        arrived = {vote.claim.query_hash for vote, _ in self._waiting}
        return max((seconds for claim, seconds in self._expected if claim not in arrived), default=0)

    def _send(self, batch: Sequence[_Waiting], outage: OutageError | None = None) -> OutageError | None:
        """The policy on failure. An outage fails every vote that is left, and is returned.

        A round that cannot be read back fails alone.
        A batch that holds a bad vote, or costs more than we have, is halved: the rest may still go through.
        """
        try:
            if outage:
                raise outage
            for (_, result), settled in zip(batch, self._chain.settle([v for v, _ in batch]), strict=True):
                result.set_result(settled)
        except PartlyReadError as partly:
            for (_, result), settled in zip(batch, partly.settled, strict=True):
                if settled:
                    result.set_result(settled)
                else:
                    result.set_exception(partly.cause)
        except BaseException as error:
            may_pass_in_part = isinstance(error, UnaffordableError) or not isinstance(error, OutageError)
            if len(batch) > 1 and may_pass_in_part and not outage:
                half = len(batch) // 2
                return self._send(batch[half:], self._send(batch[:half]))
            for _, result in batch:
                result.set_exception(error)
            return error if isinstance(error, OutageError) else None
        return None
