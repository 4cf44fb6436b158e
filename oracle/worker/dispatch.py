"""Starts turns and deliveries on a bounded number of threads, within a run's allowance of claims."""

import contextlib
import datetime
import math
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from oracle.core.errors import OutageError
from oracle.core.job import Served
from oracle.ledger.queue import Item, Queue
from oracle.ledger.schema import now
from oracle.notify.report import Entry
from oracle.worker.context import Duty, ServedFeed, WorkerContext
from oracle.worker.delivery import Delivery
from oracle.worker.endings import Ending
from oracle.worker.lease import Lease
from oracle.worker.processing import ALONE_AFTER_INTERRUPTIONS, ItemProcessor
from oracle.worker.reporting import RunErrors
from oracle.worker.serving import entries_of

# After so many, the feed or the extractor is down, and the other posts can wait for the next run.
_MOST_UNREAD_IN_A_ROW = 5


@dataclass(eq=False)
class _FeedWork:
    """What one feed has left to do in this run."""

    delivery: Delivery
    line: deque[str] = field(default_factory=deque)
    allowance: int = 0
    unread_in_a_row: int = 0
    replies_due: bool = False
    is_delivering: bool = False

    @property
    def ready(self) -> int:
        return min(len(self.line), self.allowance)


class Dispatcher:
    """Only the loop's thread calls it. Other threads hand their results back through `collect`."""

    def __init__(
        self,
        context: WorkerContext,
        lease: Lease,
        processor: ItemProcessor,
        deliveries: Mapping[ServedFeed, Delivery],
    ) -> None:
        self._context = context
        self._lease = lease
        self._processor = processor
        self._work = {served: _FeedWork(delivery) for served, delivery in deliveries.items()}
        self._turns = deque(self._work.values())
        self._queue = Queue(context.ledger)
        self._results: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.in_hand: dict[str, Item] = {}
        self.on_duty: set[Duty] = set()
        self.served: dict[str, Entry] = {}
        # An item whose ending could not be written is still ours in the ledger.
        self.has_dropped = False
        self.errors = RunErrors()

    @property
    def is_busy(self) -> bool:
        return bool(self.in_hand or self.on_duty) or any(work.is_delivering for work in self._turns)

    @property
    def feeds_at_work(self) -> list[ServedFeed]:
        """The run goes on while there are any. Claims with no post come and go beside the runs."""
        in_hand = {item.feed for item in self.in_hand.values()}
        return [
            served
            for served, work in self._work.items()
            if work.ready or work.is_delivering or served.name in in_hand
        ]

    def line_up(self, served: ServedFeed, keys: Iterable[str], allowance: int | None = None) -> None:
        work = self._work[served]
        work.line, work.unread_in_a_row = deque(keys), 0
        if allowance is not None:
            work.allowance = allowance

    def make_replies_due(self, feeds: Iterable[ServedFeed]) -> None:
        for served in feeds:
            self._work[served].replies_due = True

    def start(self, *, due_by: datetime.datetime | None = None) -> None:
        """Fill the free places: claims in hand first, then new posts, from each feed in turn."""
        feeds = self._context.feed_names
        while self._room() and (keys := self._queue.due(feeds, self._room(), by=due_by or now())):
            # One by one, as an item that has to run alone leaves no room for the next.
            if not sum(self._start_turns([key]) for key in keys if self._room()):
                break
        while self._room() > 0 and (waiting := [work for work in self._turns if work.ready]):
            work = waiting[0]
            self._turns.rotate(-1 - self._turns.index(work))
            count = min(work.ready, math.ceil(self._room() / len(waiting)))
            count = 1 if self._queue.has_interrupted(ALONE_AFTER_INTERRUPTIONS) else count
            work.allowance -= self._start_turns([work.line.popleft() for _ in range(count)])
        for work in self._turns:
            if work.replies_due and not work.is_delivering:
                work.replies_due, work.is_delivering = False, True
                _spawn(self._deliver, work)

    def start_duty(self, duty: Duty, is_stopping: Callable[[], bool]) -> None:
        def perform() -> None:
            try:
                if served := duty.perform(is_stopping):
                    self._results.put(partial(self._note, served))
            except Exception as error:
                self._results.put(partial(self._note, Served(errors=[error])))
            self._results.put(partial(self.on_duty.remove, duty))

        self.on_duty.add(duty)
        _spawn(perform)

    def collect(self, timeout_seconds: float) -> None:
        """Wait for a result, and take in all that have come."""
        with contextlib.suppress(queue.Empty):
            self._results.get(timeout=timeout_seconds)()
            while True:
                self._results.get_nowait()()

    def wake(self) -> None:
        """Safe in a signal handler."""
        self._results.put(lambda: None)

    def _note(self, served: Served) -> None:
        self.served |= entries_of(served)
        for error in served.errors:
            self.errors.add_error(error)

    def _room(self) -> int:
        if any(item.interruptions >= ALONE_AFTER_INTERRUPTIONS for item in self.in_hand.values()):
            return 0
        return self._context.policy.concurrency - len(self.in_hand)

    def _start_turns(self, keys: Iterable[str]) -> int:
        taken = self._processor.take(key for key in keys if key not in self.in_hand)
        if taken and len(taken) + len(self.in_hand) > 1:
            self._processor.prepare()
        for item in taken:
            self.in_hand[item.key] = item
            _spawn(self._process, item, self._lease.owner)
        return len(taken)

    def _process(self, item: Item, owner: str) -> None:
        ending: Ending | Exception
        has_claim = True
        try:
            ending = self._processor.process(item, owner)
            has_claim = ending["kind"] == "settled" or bool((self._queue.get(item.key) or item).claim)
        except Exception as error:
            ending = error
        self._results.put(partial(self._processed, item, ending, has_claim))

    def _processed(self, item: Item, ending: Ending | Exception, has_claim: bool) -> None:
        del self.in_hand[item.key]
        if isinstance(ending, Exception):
            self.has_dropped = True
            self.errors.add_error(ending)
        elif ending["kind"] in ("outage", "setup", "failure", "unservable"):
            self.errors.add_ending(ending)
        elif ending["kind"] == "pending" and item.post:
            self.errors.exit_code = self.errors.exit_code or OutageError.exit_code
        if not (served := self._context.feed_named(item.feed)):
            return
        work = self._work[served]
        work.replies_due = True
        if item.claim is None and not has_claim:
            # It held no claim, or could not be read, so the next post gets its place.
            work.allowance += 1
            unread = isinstance(ending, Exception) or ending["kind"] in ("outage", "setup")
            work.unread_in_a_row = work.unread_in_a_row + 1 if unread else 0
            if work.unread_in_a_row >= _MOST_UNREAD_IN_A_ROW:
                work.line.clear()
        elif item.claim is None:
            work.unread_in_a_row = 0

    def _deliver(self, work: _FeedWork) -> None:
        try:
            errors = work.delivery.send_due()
        except Exception as error:
            errors = [error]
        self._results.put(partial(self._delivered, work, errors))

    def _delivered(self, work: _FeedWork, errors: list[Exception]) -> None:
        work.is_delivering = False
        for error in errors:
            self.errors.add_error(error)


def _spawn(work: Callable[..., None], *arguments: object) -> None:
    # A daemon thread, so that a call that hangs cannot keep a stopped worker alive.
    threading.Thread(target=work, args=arguments, daemon=True).start()
