"""Takes many jobs through the pipeline, several at once, and gives their outcomes in order.

A judged claim waits for its transaction as an open vote in the ledger, just as a crash would leave
it. So a stop at any moment loses only the calls that were under way.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import Self, TypeVar

from oracle.core.errors import InputError
from oracle.core.job import Job, Outcome, OutcomeKind
from oracle.pipeline.checking import Pipeline
from oracle.pipeline.rounds import Unsigned

Row = TypeVar("Row")
Checked = Outcome | InputError | None
"""What came of a job: its outcome, an error that concerns it alone, or None if it was not tried."""

# More would outrun the chain, and make a stop or an outage waste more calls.
MAX_CLAIMS_AT_ONCE = 16
# After so many, the other jobs are left for the next run.
MAX_OUTAGES_IN_A_ROW = 10
# While one transaction is under way, the jobs of the next are judged.
JOBS_AHEAD = 100
LINGER_SECONDS = 1.0
_STOPPING_SECONDS = 3.0


class BatchRunner:
    def __init__(self, pipeline: Pipeline, max_concurrency: int) -> None:
        self._pipeline = pipeline
        self._queue: SimpleQueue[tuple[Job, Future[Checked]] | None] = SimpleQueue()
        self._outages_in_a_row = 0
        self._is_stopped = False
        # A local judge keeps every core busy with one claim, so then all happens on the caller's thread.
        is_parallel = max_concurrency > 1 and all(judge.host for judge in pipeline.panel.judges)
        width = min(max_concurrency, MAX_CLAIMS_AT_ONCE) if is_parallel else 0
        # A pool's threads would hold the process's exit while a server hangs.
        self._threads = [threading.Thread(target=self._judge_queued, daemon=True) for _ in range(width)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Start no more, and give the ballots that are paid for a moment to arrive and be stored."""
        self._is_stopped = True
        for _thread in self._threads:
            self._queue.put(None)
        deadline = time.monotonic() + _STOPPING_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def run(self, jobs: Iterable[tuple[Row, Job | None]]) -> Iterator[tuple[Row, Checked]]:
        """A row with no job only keeps its place. A claim that is in hand already is checked in its turn."""
        jobs, in_hand = iter(jobs), Counter[str]()
        window: deque[tuple[Row, Job | None, Future[Checked] | None]] = deque()
        while True:
            for row, job in islice(jobs, JOBS_AHEAD - len(window)):
                is_new = job and job.claim.text not in in_hand
                window.append((row, job, self._start(job) if job and is_new and self._threads else None))
                in_hand.update([job.claim.text] if job else [])
            if not window:
                return
            row, job, started = window.popleft()
            if started:
                yield row, started.result()
            else:
                yield row, self._settle(self._judge(job)) if job else None
            in_hand -= Counter([job.claim.text] if job else [])

    def _start(self, job: Job) -> Future[Checked]:
        result, expected = Future[Checked](), ExitStack()
        expected.enter_context(self._pipeline.expecting(job, LINGER_SECONDS))
        result.add_done_callback(lambda _: expected.close())
        self._queue.put((job, result))
        return result

    def _judge_queued(self) -> None:
        while task := self._queue.get():
            job, result = task
            with self._failing(result):
                # The wait for the chain takes no judging thread.
                arguments = (self._judge(job), result)
                threading.Thread(target=self._settle_into, args=arguments, daemon=True).start()

    def _settle_into(self, judged: Unsigned | Checked, result: Future[Checked]) -> None:
        with self._failing(result):
            result.set_result(self._settle(judged))

    @contextmanager
    def _failing(self, result: Future[Checked]) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._is_stopped = True
            result.set_exception(error)

    def _judge(self, job: Job) -> Unsigned | Checked:
        if self._is_stopped:
            return None
        try:
            judged = self._pipeline.judge(job)
        except InputError as error:
            return error
        is_outage = isinstance(judged, Outcome) and judged.kind is OutcomeKind.OUTAGE
        self._outages_in_a_row = self._outages_in_a_row + 1 if is_outage else 0
        if self._outages_in_a_row >= MAX_OUTAGES_IN_A_ROW:
            self._is_stopped = True
        return judged

    def _settle(self, judged: Unsigned | Checked) -> Checked:
        return self._pipeline.settle(judged) if isinstance(judged, Unsigned) else judged
