"""Starts turns and deliveries on a bounded number of threads, within a run's allowance of claims."""

import contextlib
import datetime
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from oracle.core.errors import OutageError
from oracle.core.job import Served
from oracle.ledger.queue import Item, Queue
from oracle.ledger.schema import now
from oracle.notify.report import Entry
from oracle.worker.context import Duty, WorkerContext
from oracle.worker.delivery import Delivery
from oracle.worker.endings import Ending
from oracle.worker.lease import Lease
from oracle.worker.processing import ALONE_AFTER_INTERRUPTIONS, ItemProcessor
from oracle.worker.reporting import RunErrors
from oracle.worker.serving import entries_of

# After so many, the feed or the extractor is down, and the other posts can wait for the next run.
_MOST_UNREAD_IN_A_ROW = 5


class Dispatcher:
    """Only the loop's thread calls it. Other threads hand their results back through `collect`."""

    def __init__(
        self, context: WorkerContext, lease: Lease, processor: ItemProcessor, delivery: Delivery | None
    ) -> None:
        self._context = context
        self._lease = lease
        self._processor = processor
        self._delivery = delivery
        self._queue = Queue(context.ledger)
        self._results: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._line: deque[str] = deque()
        self._allowance = 0
        self._unread_in_a_row = 0
        self._delivering = False
        self.in_hand: dict[str, Item] = {}
        self.on_duty: set[Duty] = set()
        self.served: dict[str, Entry] = {}
        self.replies_due = False
        # An item whose ending could not be written is still ours in the ledger.
        self.has_dropped = False
        self.errors = RunErrors()

    @property
    def is_busy(self) -> bool:
        return bool(self.in_hand or self.on_duty) or self._delivering

    @property
    def has_posts_in_hand(self) -> bool:
        """Whether the run goes on. Claims with no post come and go beside the runs."""
        lined_up = bool(self._line and self._allowance)
        return lined_up or self._delivering or any(item.post for item in self.in_hand.values())

    def line_up(self, keys: Iterable[str], allowance: int | None = None) -> None:
        self._line, self._unread_in_a_row = deque(keys), 0
        if allowance is not None:
            self._allowance = allowance

    def start(self, *, due_by: datetime.datetime | None = None) -> None:
        """Fill the free places: claims in hand first, then new posts."""
        feed = self._context.feed.name if self._context.feed else None
        while self._room() and (keys := self._queue.due(feed, self._room(), by=due_by or now())):
            # One by one, as an item that has to run alone leaves no room for the next.
            if not sum(self._start_turns([key]) for key in keys if self._room()):
                break
        while count := min(len(self._line), self._allowance, self._room()):
            count = 1 if self._queue.has_interrupted(ALONE_AFTER_INTERRUPTIONS) else count
            self._allowance -= self._start_turns([self._line.popleft() for _ in range(count)])
        if self._delivery and self.replies_due and not self._delivering:
            self.replies_due, self._delivering = False, True
            _spawn(self._deliver, self._delivery)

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
        self.replies_due = True
        if isinstance(ending, Exception):
            self.has_dropped = True
            self.errors.add_error(ending)
        elif ending["kind"] in ("outage", "setup", "failure", "unservable"):
            self.errors.add_ending(ending)
        elif ending["kind"] == "pending" and item.post:
            self.errors.exit_code = self.errors.exit_code or OutageError.exit_code
        if item.claim is None and not has_claim:
            # It held no claim, or could not be read, so the next post gets its place.
            self._allowance += 1
            unread = isinstance(ending, Exception) or ending["kind"] in ("outage", "setup")
            self._unread_in_a_row = self._unread_in_a_row + 1 if unread else 0
            if self._unread_in_a_row >= _MOST_UNREAD_IN_A_ROW:
                self._line.clear()
        elif item.claim is None:
            self._unread_in_a_row = 0

    def _deliver(self, delivery: Delivery) -> None:
        try:
            errors = delivery.send_due()
        except Exception as error:
            errors = [error]
        self._results.put(partial(self._delivered, errors))

    def _delivered(self, errors: list[Exception]) -> None:
        self._delivering = False
        for error in errors:
            self.errors.add_error(error)


def _spawn(work: Callable[..., None], *arguments: object) -> None:
    # A daemon thread, so that a call that hangs cannot keep a stopped worker alive.
    threading.Thread(target=work, args=arguments, daemon=True).start()
