"""Sends the stored replies, each once, within the feed's limits."""

import datetime
import logging
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from oracle.core.errors import ConfigError, OutageError
from oracle.feeds.base import (
    Account,
    Comment,
    Feed,
    PostClosedError,
    RateLimitedError,
    RefusedError,
    SuspendedError,
)
from oracle.ledger.locks import Lock, LockBusyError, LockLostError
from oracle.ledger.replies import UNSENT, Replies, ReplyState, StoredReply, update_reply
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, set_count, set_time
from oracle.net.background import BackgroundCall
from oracle.worker.alerts import Alerts
from oracle.worker.composing import DAY
from oracle.worker.context import WorkerContext
from oracle.worker.endings import describe
from oracle.worker.limits import Limits

log = logging.getLogger(__name__)

# A run waits out a cooldown, but not a day's limit.
_PATIENCE = datetime.timedelta(seconds=120)
_PUT_OFF = datetime.timedelta(minutes=5)
_TRIES = 3
# On a feed with no limits, replies go side by side once so many in a row have met no trouble.
_SMOOTH_BEFORE_SIDE_BY_SIDE = 12
_SIDE_BY_SIDE = 4


class Delivery:
    def __init__(
        self,
        context: WorkerContext,
        feed: Feed,
        alerts: Alerts,
        check_lease: Callable[[], None],
        stopping: threading.Event,
    ) -> None:
        self._ledger = context.ledger
        self._policy = context.policy
        self._feed = feed
        self._alerts = alerts
        self._check_lease = check_lease
        self._stopping = stopping
        self._replies = Replies(context.ledger)
        self._holds = TimesAndCounts(context.ledger)
        self._limits = Limits(context.ledger, feed.name)
        self._sent: list[str] = []
        self._smooth_in_a_row = 0
        self._counting = threading.Lock()
        self._is_side_by_side = False

    def collect(self) -> list[str]:
        """The keys of the items that were replied to since the last call."""
        sent, self._sent = self._sent, []
        return sent

    def send_due(self) -> list[Exception]:
        """Send what may be sent now or soon. Gives what went wrong; those replies stay stored."""
        while self._next() and not self._stopping.is_set():
            try:
                with self._ledger.lock(f"replies on {self._feed.name}", timeout_seconds=0.5) as lock:
                    return self._drain(lock)
            except LockBusyError:
                continue
        return []

    def look_for_hidden(self) -> None:
        if self._replies.posted_since(self._feed.name, now() - DAY) and (ids := self._feed.hidden_replies()):
            for post_id in self._replies.mark_hidden(self._feed.name, ids):
                advice = "If the submolt bans crypto, set feed.links = false."
                self._alerts.raise_once(
                    f"spam {post_id}", f"Our reply to post {post_id} is hidden as spam. {advice}"
                )

    def _next(self, at_once: int = 1) -> list[StoredReply]:
        most, feed = self._policy.max_failed_challenges, self._feed.name
        _, suspended_until, failed = self._limits.standing()
        if failed >= most or suspended_until:
            return []
        # A reply whose answer was lost may hide a failed challenge, until we have looked.
        doubtful = failed + self._replies.count(feed, ReplyState.UNSURE)
        states = UNSENT if doubtful < most else [ReplyState.UNSURE]
        # A crash may lose the challenge of each that is under way, and must not stop replies.
        return self._replies.next_due(feed, states, 1 if doubtful else max(1, min(at_once, most - 1)))

    def _at_once(self, account: Account) -> int:
        is_free = not (account.comment_interval or account.comments_per_day)
        return _SIDE_BY_SIDE if is_free and self._smooth_in_a_row >= _SMOOTH_BEFORE_SIDE_BY_SIDE else 1

    def _drain(self, lock: Lock) -> list[Exception]:
        account = self._policy.limits(self._feed.account())
        failed: list[tuple[StoredReply, Exception]] = []
        errors: list[Exception] = []
        goes_on = True
        while goes_on and len(failed) < 2 and (due := self._next(self._at_once(account))):
            self._is_side_by_side = len(due) > 1
            calls = [BackgroundCall(partial(self._insist, reply, account, lock)) for reply in due]
            # None may outlast the lock.
            for call in calls:
                call.ends_in_time()
            for reply, call in zip(due, calls, strict=True):
                try:
                    is_sent = call.result()
                except (LockLostError, ConfigError) as error:
                    return [*errors, error]
                except PostClosedError as error:
                    self._update(reply, state=ReplyState.WITHHELD, reason=str(error))
                except OutageError as error:
                    self._update(reply, reason=describe(error), retry_at=now() + _PUT_OFF, tried_at=now())
                    failed.append((reply, error))
                    errors.append(error)
                except Exception as error:
                    self._spend_attempt(reply, error)
                    errors.append(error)
                else:
                    goes_on &= is_sent
                    # The feed is up after all, so those failures were the replies' own.
                    while failed and is_sent and len(due) == 1:
                        self._spend_attempt(*failed.pop())
        return errors

    def _insist(self, reply: StoredReply, account: Account, lock: Lock) -> bool:
        """False if nothing more may be sent for now."""
        unsure = reply.state == ReplyState.UNSURE
        for tries_left in reversed(range(_TRIES)):
            try:
                if unsure and (found := self._feed.find_reply(reply.post_id, reply.text)):
                    self._record(reply, found, None)
                    return True
                if not self._wait_for_turn(account):
                    return False
                was_unsure, unsure = unsure, True
                try:
                    self._send(reply, account, lock)
                except (RateLimitedError, RefusedError, ConfigError):
                    # The feed has said that it did nothing.
                    unsure = was_unsure
                    self._update(reply, state=ReplyState.UNSURE if unsure else ReplyState.QUEUED)
                    raise
                return True
            except SuspendedError as error:
                self._suspend(error)
                return False
            except RateLimitedError as error:
                self._smooth_in_a_row = 0
                self._holds.hold(self._limits.next_comment, error.until)
            except OutageError as error:
                self._smooth_in_a_row = 0
                if isinstance(error, LockLostError) or not tries_left:
                    raise
        return False

    def _wait_for_turn(self, account: Account) -> bool:
        per_day = account.comments_per_day
        if per_day and len(self._replies.posted_since(self._feed.name, now() - DAY)) >= per_day:
            self._alerts.raise_once(
                "daily limit",
                f"Replies wait: {per_day} were sent within 24 hours, the limit of feed.comments_per_day. "
                "Verdicts still settle.",
            )
            return False
        wait = (self._limits.standing().next_comment_at or now()) - now()
        if wait > max(_PATIENCE, account.comment_interval):
            return False
        return not self._stopping.wait(max(0, wait.total_seconds()))

    def _send(self, reply: StoredReply, account: Account, lock: Lock) -> None:
        thread = self._replies.of_item(reply.item_key) if reply.corrects_round else []
        # Under the first reply, as the feed drops what is nested too deep.
        parent_id = next((earlier.comment_id for earlier in thread if earlier.comment_id), None)
        with self._ledger.write() as connection:
            if not update_reply(connection, reply, state=ReplyState.UNSURE, tried_at=now()):
                return
            if account.comment_interval:
                set_time(connection, self._limits.next_comment, now() + account.comment_interval)
        lock.check()
        self._check_lease()
        self._record(reply, self._feed.reply(reply.post_id, reply.text, parent_id), account.comment_interval)

    def _record(self, reply: StoredReply, comment: Comment, interval: datetime.timedelta | None) -> None:
        with self._counting if comment.failed_challenge else nullcontext():
            failed = self._store(reply, comment, interval)
        self._smooth_in_a_row = 0 if failed else self._smooth_in_a_row + 1
        self._sent.append(reply.item_key)
        log.info("replied", extra={"item": reply.item_key, "comment": comment.id})
        if failed and (why := self._limits.why_paused(self._policy.max_failed_challenges)):
            self._alerts.raise_once("challenges", f"Replies are stopped; verdicts still settle. {why}")

    def _store(self, reply: StoredReply, comment: Comment, interval: datetime.timedelta | None) -> int:
        """Gives the count of failed challenges in a row."""
        # Side by side, we cannot know that the feed saw a pass after a failure, so it ends no row.
        counts = comment.failed_challenge or not self._is_side_by_side
        before = self._limits.standing().failed_challenges if counts else 0
        failed = before + 1 if comment.failed_challenge else 0
        with self._ledger.write() as connection:
            is_new = update_reply(
                connection, reply, state=ReplyState.SENT, comment_id=comment.id, reason=None
            )
            if is_new and failed != before:
                set_count(connection, self._limits.failed_challenges, failed)
            if interval:
                # The feed counts from when the comment reached it, which is later than when it left.
                set_time(connection, self._limits.next_comment, now() + interval)
        return failed

    def _suspend(self, error: SuspendedError) -> None:
        self._holds.hold(self._limits.suspension, error.until)
        self._alerts.raise_once("suspension", f"{error} Replies wait; verdicts still settle.")

    def _spend_attempt(self, reply: StoredReply, error: Exception) -> None:
        attempts, reason = reply.attempts + 1, describe(error)
        parked = attempts >= self._policy.max_attempts
        self._update(reply, attempts=attempts, reason=reason, retry_at=now() + _PUT_OFF)
        if parked:
            self._update(reply, state=ReplyState.PARKED)
            self._alerts.raise_once(
                f"reply {reply.item_key}",
                f"A reply is parked: {reason} To try again: verifyme retry {reply.item_key}",
            )

    def _update(self, reply: StoredReply, **values: Any) -> None:
        with self._ledger.write() as connection:
            update_reply(connection, reply, **values)
