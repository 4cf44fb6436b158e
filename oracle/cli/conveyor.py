"""Takes many jobs through the pipeline: several are judged at once, and their votes share transactions.

A judged claim waits for its transaction as an open vote in the ledger, just as a crash would leave
it. So a stop at any moment loses only the calls that were under way.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import islice
from queue import SimpleQueue
from typing import Generic, Self, TypeVar

from oracle.cli.checking import MAX_OUTAGES_IN_A_ROW
from oracle.core.errors import InputError, OutageError
from oracle.core.job import Job, Judgement, Outcome
from oracle.core.ports import Chain
from oracle.core.settlement import Settlement
from oracle.pipeline import Pipeline

Row = TypeVar("Row")
Ending = Outcome | InputError | None
"""What came of a job: an error that concerns it alone, or None if it was not tried."""

ROWS_PER_TRANSACTION = 50
_LINGER_SECONDS = 1.0
_STOPPING_SECONDS = 3.0


class _Held(Exception):
    """The job has come as far as its vote."""

    def __init__(self, judgement: Judgement, *, reused: bool) -> None:
        self.judgement, self.reused = judgement, reused


class _Holding(Pipeline):
    def settle(self, chain: Chain, judgement: Judgement, *, reused: bool) -> Outcome:
        raise _Held(judgement, reused=reused)


@dataclass(frozen=True, slots=True)
class _Place(Generic[Row]):
    """A job has no `work` if its claim is on the conveyor already. It is then checked in its turn."""

    row: Row
    job: Job | None
    work: Future[Ending | _Held] | None = None

    @property
    def held(self) -> _Held | None:
        found = self.work.result() if self.work and not self.work.exception() else None
        return found if isinstance(found, _Held) else None


class Conveyor:
    """Judges up to `width` claims at once. At a width of one, all happens in turn on the caller's thread."""

    def __init__(self, pipeline: Pipeline, width: int) -> None:
        self._pipeline, self._holding = pipeline, _Holding(**vars(pipeline))
        self._queue: SimpleQueue[tuple[Job, Future[Ending | _Held]] | None] = SimpleQueue()
        self._outages_in_a_row = 0
        self._stopped = False
        # A pool's threads would hold the process's exit while a server hangs.
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(width * (width > 1))]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Start no more, and give the ballots that are paid for a moment to arrive and be stored."""
        self._stopped = True
        for _thread in self._threads:
            self._queue.put(None)
        deadline = time.monotonic() + _STOPPING_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def run(self, jobs: Iterable[tuple[Row, Job | None]]) -> Iterator[tuple[Row, Ending]]:
        """Give each row its ending, in order. A row with no job only keeps its place."""
        jobs, window, claims = iter(jobs), deque[_Place[Row]](), Counter[str]()
        # While one transaction is under way, the rows of the next are judged.
        length = 2 * max(ROWS_PER_TRANSACTION, len(self._threads))
        while True:
            for row, job in islice(jobs, length - len(window)):
                work: Future[Ending | _Held] | None = None
                if job and self._threads and job.claim.text not in claims:
                    self._queue.put((job, work := Future()))
                claims.update([job.claim.text] if job else [])
                window.append(_Place(row, job, work))
            if not window:
                return
            ready = _take_ready(window)
            for place, settlement in zip(ready, self._settle(ready), strict=True):
                yield place.row, self._finish(place, settlement)
            claims -= Counter(place.job.claim.text for place in ready if place.job)

    def _work(self) -> None:
        while task := self._queue.get():
            job, work = task
            try:
                work.set_result(None if self._stopped else self._check(self._holding, job))
            except _Held as held:
                self._outages_in_a_row *= held.reused
                work.set_result(held.with_traceback(None))
            except BaseException as error:
                self._stopped = True
                work.set_exception(error)

    def _check(self, pipeline: Pipeline, job: Job) -> Ending:
        try:
            outcome = pipeline.check(job)
        except InputError as error:
            return error
        self._outages_in_a_row = self._outages_in_a_row + 1 if outcome.is_outage else 0
        if self._outages_in_a_row >= MAX_OUTAGES_IN_A_ROW:
            self._stopped = True
        return outcome

    def _settle(self, ready: list[_Place[Row]]) -> list[Settlement | None]:
        votes = [held.judgement.vote for place in ready if (held := place.held)]
        try:
            settled = iter(self._pipeline.chain.settle(votes) if votes and self._pipeline.chain else ())
        except OutageError:
            if len(votes) == 1:
                raise
            # A wallet or a daily cap that cannot cover them all may still cover them one by one.
            return [None] * len(ready)
        return [next(settled) if place.held else None for place in ready]

    def _finish(self, place: _Place[Row], settlement: Settlement | None) -> Ending:
        pipeline, job = self._pipeline, place.job
        if job is None or (place.work is None and self._stopped):
            return None
        ending = place.work.result() if place.work else self._check(pipeline, job)
        if not isinstance(ending, _Held):
            return ending
        if ending.reused or pipeline.chain is None:
            # The vote was stored earlier, and may not answer this job. The pipeline knows how to go on.
            return self._check(pipeline, job)
        if settlement is None:
            return pipeline.settle(pipeline.chain, ending.judgement, reused=False)
        return pipeline.settled(pipeline.chain, job.claim, settlement, reused=False)


def _take_ready(window: deque[_Place[Row]]) -> list[_Place[Row]]:
    """The first row. If it has a vote, also those behind it that are judged within a moment."""
    ready = [window.popleft()]
    if ready[0].held:
        deadline = time.monotonic() + _LINGER_SECONDS
        while window and len(ready) < ROWS_PER_TRANSACTION:
            if (work := window[0].work) and wait([work], max(0, deadline - time.monotonic())).not_done:
                break
            ready.append(window.popleft())
    return ready
