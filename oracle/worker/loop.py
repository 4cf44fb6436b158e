"""The worker's schedule: a run `every` so often, and between runs whatever else is queued."""

import datetime
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from oracle.core.errors import ConfigError, InputError, OutageError
from oracle.feeds.base import Feed, SuspendedError
from oracle.ledger.locks import LockLostError
from oracle.ledger.queue import Queue, post_key
from oracle.ledger.replies import Replies
from oracle.ledger.runs import Runs
from oracle.ledger.schema import now
from oracle.logs import disk_failure
from oracle.notify.report import RunReport
from oracle.worker import clock, corrections, intake, renaming, reorganisations
from oracle.worker.alerts import Alerts, LedgerAlarm
from oracle.worker.context import WorkerChain, WorkerContext
from oracle.worker.delivery import Delivery
from oracle.worker.dispatch import Dispatcher
from oracle.worker.endings import describe
from oracle.worker.lease import AlreadyRunningError, Lease
from oracle.worker.processing import ItemProcessor
from oracle.worker.reporting import Reporter, RunErrors

log = logging.getLogger(__name__)

STOP_GRACE_SECONDS = 30
_TICK_SECONDS = 0.5
_REJOIN_SECONDS = 2
_TAKE_OVER_SECONDS = 5
# Where runs follow closely, each would read the same pages again.
_LOOK_SECONDS = 15
_REPLY_SECONDS = 60
_WATCH_SECONDS = 300
_CHORE_SECONDS = 3600
_KEEP_RUNS = datetime.timedelta(days=90)


@dataclass(frozen=True, slots=True)
class _Run:
    id: int
    started: float
    lined_up_at: datetime.datetime


class Worker:
    def __init__(
        self, context: WorkerContext, chain: WorkerChain, publish: Callable[[RunReport], None]
    ) -> None:
        self._context = context
        self._chain = chain
        self._publish = publish
        self._stopping = threading.Event()
        self._lease = Lease(context.ledger)
        self._alerts = Alerts(context)
        self._reporter = Reporter(context)
        self._queue = Queue(context.ledger)
        self._processor = ItemProcessor(context, chain, self._lease, self._alerts)
        feed = context.feed
        self._delivery = (
            Delivery(context, feed, self._alerts, self._lease.check, self._stopping) if feed else None
        )
        self._dispatcher = Dispatcher(context, self._lease, self._processor, self._delivery)
        self._next_at: dict[object, float] = {}
        self._run: _Run | None = None
        chain.guard = self._lease.check

    def stop(self) -> None:
        """Take nothing new, and end once what is in hand is done. Safe in a signal handler."""
        self._stopping.set()
        self._dispatcher.wake()

    def work(self, *, once: bool) -> int:
        """Run until stopped, or just once. Gives the exit code."""
        alarm = LedgerAlarm(self._context.telegram)
        try:
            while True:
                try:
                    with self._lease.held():
                        return self._serve(once)
                except Exception as error:
                    is_outage = isinstance(error, OutageError) or disk_failure(error)
                    if isinstance(error, AlreadyRunningError) or not is_outage:
                        raise
                    if not isinstance(error, LockLostError):
                        alarm.sound(describe(error))
                        if once:
                            raise OutageError(describe(error)) from None
                    log.warning("lost the ledger; joining again", extra={"reason": describe(error)})
                    # What is in hand can no longer act, and ends by itself.
                    self._wait_for_turns(STOP_GRACE_SECONDS)
                    self._dispatcher = Dispatcher(self._context, self._lease, self._processor, self._delivery)
                    self._run, self._next_at = None, {}
                    if self._stopping.wait(_REJOIN_SECONDS):
                        return 0
        finally:
            try:
                self._processor.workflows.close()
            except Exception as error:
                log.warning("the workflow store did not close", extra={"reason": describe(error)})

    def _serve(self, once: bool) -> int:
        dispatcher = self._dispatcher
        if not once:
            self._processor.prepare()
        while not self._stopping.is_set():
            self._lease.check()
            self._tend(once)
            if self._run is None and self._is_time("run", self._context.policy.every.total_seconds()):
                self._run = self._begin()
            # With `once`, each item gets one turn: what this run has put off stays put off.
            dispatcher.start(due_by=self._run.lined_up_at if once and self._run else None)
            if self._run and not (dispatcher.has_posts_in_hand or (once and dispatcher.is_busy)):
                exit_code = self._finish(self._run).exit_code
                if once:
                    return exit_code
            dispatcher.collect(min(_TICK_SECONDS, self._context.policy.every.total_seconds()))
        log.info("stopping", extra={"in_hand": len(dispatcher.in_hand)})
        self._wait_for_turns(STOP_GRACE_SECONDS)
        if self._run or dispatcher.served:
            self._finish(self._run or self._new_run())
        return 0

    def _tend(self, once: bool) -> None:
        """What has its own clock, within runs and between them."""
        if self._is_time(
            "take over", min(self._context.policy.lease.total_seconds() / 2, _TAKE_OVER_SECONDS)
        ):
            self._take_over()
        if self._is_time("replies", _REPLY_SECONDS):
            self._dispatcher.replies_due = True
        for duty in self._context.duties:
            every_seconds = math.inf if once else duty.every.total_seconds()
            if duty not in self._dispatcher.on_duty and self._is_time(duty, every_seconds):
                self._dispatcher.start_duty(duty, self._stopping.is_set)

    def _new_run(self) -> _Run:
        return _Run(Runs(self._context.ledger).start(self._lease.owner), time.monotonic(), now())

    def _begin(self) -> _Run:
        context, run = self._context, self._new_run()
        self._mend()
        self._queue.make_due()
        Replies(context.ledger).make_due()
        if feed := context.feed:
            with self._noting_errors():
                looks_back = self._is_time("look back", _LOOK_SECONDS)
                listing = intake.poll(feed, context.ledger, context.policy.max_age, looks_back=looks_back)
                self._dispatcher.errors.add_listing(listing)
            with self._noting_errors():
                if self._is_time("watch", _WATCH_SECONDS):
                    corrections.look_for_later_rounds(context, feed, self._chain)
            with self._noting_errors():
                corrections.write_corrections(context, feed, self._chain)
            self._line_up(feed, context.policy.max_claims_per_run)
        self._dispatcher.replies_due = True
        return replace(run, lined_up_at=now())

    def _mend(self) -> None:
        """Set the ledger right after what has changed around it: the feed's file, the clock, the chain."""
        context, feed = self._context, self._context.feed
        with self._noting_errors():
            if feed and (news := renaming.follow_rename(feed, context.ledger)):
                self._alerts.raise_once(f"renamed {feed.source}", news)
            if self._is_time("stranded", _CHORE_SECONDS):
                renaming.warn_of_stranded(feed, context.ledger, self._alerts, self._lease.owner)
        with self._noting_errors():
            clock.mend_times(context, self._chain, self._alerts)
        with self._noting_errors():
            if self._is_time("reorganisations", _LOOK_SECONDS):
                reorganisations.undo_lost_rounds(context, self._chain, self._alerts)

    def _finish(self, run: _Run) -> RunReport:
        self._dispatcher.line_up((), 0)
        if not self._stopping.is_set() and self._is_time("look around", _LOOK_SECONDS):
            self._look_around()
        errors, self._dispatcher.errors = self._dispatcher.errors, RunErrors()
        served, self._dispatcher.served = self._dispatcher.served, {}
        replied = self._delivery.collect() if self._delivery else ()
        report = self._reporter.close_run(
            run.id, run.started, errors, self._alerts.collect(), served, replied
        )
        self._run = None
        self._publish(report)
        return report

    def _look_around(self) -> None:
        """None of this is part of the run's work, so its failure is only logged."""
        tasks: list[Callable[[], object]] = [lambda: self._alerts.about_balance(self._chain)]
        if self._delivery:
            tasks.append(self._delivery.look_for_hidden)
        if self._is_time("chores", _CHORE_SECONDS):
            tasks += [
                self._processor.workflows.prune,
                lambda: Runs(self._context.ledger).prune(now() - _KEEP_RUNS),
            ]
            tasks += self._context.chores
        for task in tasks:
            try:
                task()
            except Exception as error:
                log.info("a routine check failed", extra={"reason": describe(error)})

    def _line_up(self, feed: Feed, allowance: int | None = None) -> None:
        posts = intake.in_turns(self._queue.unread(feed.name), self._queue.last_served(feed.name))
        self._dispatcher.line_up((post_key(feed.name, post.id) for post in posts), allowance)

    def _take_over(self) -> None:
        freed = self._lease.take_over()
        if self._dispatcher.has_dropped:
            freed += self._queue.free(self._lease.owner, but=self._dispatcher.in_hand)
            self._dispatcher.has_dropped = False
        if freed and self._run and self._context.feed:
            self._line_up(self._context.feed)

    def _wait_for_turns(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._dispatcher.is_busy and time.monotonic() < deadline:
            self._dispatcher.collect(_TICK_SECONDS)

    def _is_time(self, what: object, every_seconds: float) -> bool:
        if time.monotonic() < self._next_at.get(what, -math.inf):
            return False
        self._next_at[what] = time.monotonic() + every_seconds
        return True

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        """A service that fails spoils its own part of the run, and no other."""
        try:
            yield
        except LockLostError:
            raise
        except SuspendedError as error:
            self._alerts.raise_once("suspension", str(error))
            self._dispatcher.errors.add_error(error)
        except InputError as error:
            self._dispatcher.errors.add(describe(error), ConfigError.exit_code)
        except Exception as error:
            self._dispatcher.errors.add_error(error)
