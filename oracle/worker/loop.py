"""The worker's schedule: a run whenever a feed is due, and between runs whatever else is queued."""

import datetime
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from oracle.core.errors import ConfigError, InputError, OutageError
from oracle.core.job import Served
from oracle.feeds.base import RateLimitedError, RefusedError, SuspendedError
from oracle.ledger.locks import LockLostError
from oracle.ledger.queue import Queue, post_key
from oracle.ledger.replies import Replies
from oracle.ledger.runs import Runs
from oracle.ledger.schema import now
from oracle.logs import disk_failure
from oracle.markets.reality.watching import QuestionWatcher
from oracle.net import TransientError
from oracle.notify.report import RunReport
from oracle.worker import clock, corrections, intake, listening, renaming, reorganisations
from oracle.worker.alerts import Alerts, LedgerAlarm
from oracle.worker.context import Duty, ServedFeed, WorkerChain, WorkerContext
from oracle.worker.decisions import Decisions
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
_DECISION_SECONDS = 1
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
        self._deliveries = {
            served: Delivery(context, served, self._alerts, self._lease.check, self._stopping)
            for served in context.feeds
        }
        self._dispatcher = Dispatcher(context, self._lease, self._processor, self._deliveries)
        self._decisions = Decisions(context, chain, self._alerts)
        attending = Duty(datetime.timedelta(seconds=2), lambda _: self._decisions.attend_chat())
        self._chat_duties = [attending] if context.telegram else []
        self._duties = list(context.duties)
        if context.questions:
            self._duties.append(Duty(context.policy.chain_poll, partial(self._watch, context.questions)))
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
                    self._dispatcher = Dispatcher(
                        self._context, self._lease, self._processor, self._deliveries
                    )
                    self._run, self._next_at = None, {}
                    if self._stopping.wait(_REJOIN_SECONDS):
                        return 0
        finally:
            try:
                self._processor.workflows.close()
            except Exception as error:
                log.warning("the workflow store did not close", extra={"reason": describe(error)})

    def _serve(self, once: bool) -> int:
        dispatcher, feeds = self._dispatcher, self._context.feeds
        paces = [served.policy.every for served in feeds]
        every_seconds = min(paces, default=self._context.policy.every).total_seconds()
        if once:
            self._decisions.listen()
        else:
            self._processor.prepare()
        while not self._stopping.is_set():
            self._lease.check()
            self._tend(once)
            if self._run is None:
                due = self._due(feeds)
                if due or (not feeds and self._is_time("run", every_seconds)):
                    self._run = self._begin(due)
            elif not once:
                self._read(self._due(self._overtaking()))
            # With `once`, each item gets one turn: what this run has put off stays put off.
            dispatcher.start(due_by=self._run.lined_up_at if once and self._run else None)
            if self._run and not (dispatcher.feeds_at_work or (once and dispatcher.is_busy)):
                exit_code = self._finish(self._run).exit_code
                if once:
                    self._decisions.tidy()
                    self._decisions.show()
                    return exit_code
            dispatcher.collect(min(_TICK_SECONDS, every_seconds))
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
            self._dispatcher.make_replies_due(self._context.feeds)
        if self._is_time("decisions", math.inf if once else _DECISION_SECONDS):
            with self._noting_errors():
                if self._decisions.carry_out():
                    self._dispatcher.make_replies_due(self._context.feeds)
        for duty in (*self._duties, *(() if once else self._chat_duties)):
            every_seconds = math.inf if once else duty.every.total_seconds()
            if duty not in self._dispatcher.on_duty and self._is_time(duty, every_seconds):
                self._dispatcher.start_duty(duty, self._stopping.is_set)

    def _watch(self, questions: QuestionWatcher, is_stopping: Callable[[], bool]) -> Served:
        errors = questions.serve(self._alerts.raise_once, is_stopping)
        # A question has a deadline, so its alert does not wait for the run's report.
        self._reporter.notify()
        return Served(errors=errors)

    def _new_run(self) -> _Run:
        return _Run(Runs(self._context.ledger).start(self._lease.owner), time.monotonic(), now())

    def _due(self, feeds: Sequence[ServedFeed]) -> list[ServedFeed]:
        return [served for served in feeds if self._is_time(served, served.policy.every.total_seconds())]

    def _overtaking(self) -> list[ServedFeed]:
        """The feeds that may be read again within this run, so as not to wait for a slower one."""
        at_work = self._dispatcher.feeds_at_work
        slowest = max((served.policy.every for served in at_work), default=datetime.timedelta(0))
        return [
            served
            for served in self._context.feeds
            if served not in at_work and served.policy.every < slowest
        ]

    def _begin(self, due: Sequence[ServedFeed]) -> _Run:
        run = self._new_run()
        self._mend()
        resting = [served.name for served in self._context.feeds if served not in due]
        self._queue.make_due(but=resting)
        Replies(self._context.ledger).make_due(but=resting)
        self._read(due)
        return replace(run, lined_up_at=now())

    def _read(self, feeds: Sequence[ServedFeed]) -> None:
        context = self._context
        for served in feeds:
            self._listen(served)
            with self._noting_errors():
                looks_back = self._is_time(("look back", served), _LOOK_SECONDS)
                listing = intake.poll(
                    served.feed, context.ledger, served.policy.max_age, looks_back=looks_back
                )
                self._dispatcher.errors.add_listing(listing)
            with self._noting_errors():
                if self._is_time(("watch", served), _WATCH_SECONDS):
                    corrections.look_for_later_rounds(context, served, self._chain)
            with self._noting_errors():
                corrections.write_corrections(context, served, self._chain)
            self._line_up(served, served.policy.max_claims_per_run)
        self._dispatcher.make_replies_due(feeds)

    def _listen(self, served: ServedFeed) -> None:
        """What a failure leaves unread is read at a later look, so it is only logged."""
        if self._is_time(("listen", served), _WATCH_SECONDS if served.feed.reads_each_thread else 0):
            with self._noting_errors():
                try:
                    listening.listen(self._context, served)
                except (TransientError, RateLimitedError, RefusedError) as error:
                    log.warning("answers to our replies were not read", extra={"reason": describe(error)})

    def _mend(self) -> None:
        """Set the ledger right after what has changed around it: a feed's file, the clock, the chain."""
        context = self._context
        for served in context.feeds:
            with self._noting_errors():
                if news := renaming.follow_rename(served.feed, context.ledger, context.feed_names):
                    self._alerts.raise_once(f"renamed {served.feed.source}", news)
        with self._noting_errors():
            if self._is_time("stranded", _CHORE_SECONDS):
                renaming.warn_of_stranded(context.feed_names, context.ledger, self._alerts, self._lease.owner)
        with self._noting_errors():
            clock.mend_times(context, self._chain, self._alerts)
        with self._noting_errors():
            if self._is_time("reorganisations", _LOOK_SECONDS):
                reorganisations.undo_lost_rounds(context, self._chain, self._alerts)

    def _finish(self, run: _Run) -> RunReport:
        for feed in self._context.feeds:
            self._dispatcher.line_up(feed, (), 0)
        if not self._stopping.is_set() and self._is_time("look around", _LOOK_SECONDS):
            self._look_around()
        errors, self._dispatcher.errors = self._dispatcher.errors, RunErrors()
        served, self._dispatcher.served = self._dispatcher.served, {}
        replied = [key for delivery in self._deliveries.values() for key in delivery.collect()]
        report = self._reporter.close_run(
            run.id, run.started, errors, self._alerts.collect(), served, replied
        )
        self._run = None
        self._publish(report)
        return report

    def _look_around(self) -> None:
        """None of this is part of the run's work, so its failure is only logged."""
        tasks: list[Callable[[], object]] = [lambda: self._alerts.about_balance(self._chain)]
        tasks += (delivery.look_for_hidden for delivery in self._deliveries.values())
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

    def _line_up(self, served: ServedFeed, allowance: int | None = None) -> None:
        posts = intake.in_turns(self._queue.unread(served.name), self._queue.last_served(served.name))
        self._dispatcher.line_up(served, (post_key(served.name, post.id) for post in posts), allowance)

    def _take_over(self) -> None:
        freed = self._lease.take_over()
        if self._dispatcher.has_dropped:
            freed += self._queue.free(self._lease.owner, but=self._dispatcher.in_hand)
            self._dispatcher.has_dropped = False
        for served in self._context.feeds if freed and self._run else ():
            self._line_up(served)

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
