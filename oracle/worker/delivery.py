"""Sends the stored replies, each once, within the feed's limits."""

import datetime
import logging
import math
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple, cast

from oracle.core.errors import ConfigError, OutageError
from oracle.feeds.base import (
    Account,
    Comment,
    PostClosedError,
    RateLimitedError,
    RefusedError,
    SuspendedError,
)
from oracle.ledger.locks import Lock, LockBusyError, LockLostError
from oracle.ledger.queue import Queue
from oracle.ledger.replies import UNSENT, Replies, ReplyState, StoredReply, update_reply
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, set_count, set_time
from oracle.net.background import BackgroundCall
from oracle.worker.alerts import Alerts
from oracle.worker.composing import DAY
from oracle.worker.context import ServedFeed, WorkerContext
from oracle.worker.endings import describe
from oracle.worker.limits import Limits
from oracle.worker.manners import why_unwelcome

log = logging.getLogger(__name__)

# A run waits out a cooldown, but not a day's limit.
_PATIENCE = datetime.timedelta(seconds=120)
_PUT_OFF = datetime.timedelta(minutes=5)
_TRIES = 3
# On a feed with no limits, replies go side by side once so many in a row have met no rate limit.
_ACCEPTED_BEFORE_SIDE_BY_SIDE = 12
_SIDE_BY_SIDE = 4
_FAILED_CHALLENGE = "It failed its verification challenge, so the feed may not show it."


class _Try(NamedTuple):
    """`result` is whether the reply was sent, or why it failed. Times are on `time.monotonic`."""

    reply: StoredReply
    result: bool | Exception
    started: float
    ended: float


class Delivery:
    def __init__(
        self,
        context: WorkerContext,
        served: ServedFeed,
        alerts: Alerts,
        check_lease: Callable[[], None],
        stopping: threading.Event,
    ) -> None:
        self._ledger = context.ledger
        self._served = served
        self._policy = served.policy
        self._max_attempts = context.policy.max_attempts
        self._feed = served.feed
        self._alerts = alerts
        self._check_lease = check_lease
        self._stopping = stopping
        self._replies = Replies(context.ledger)
        self._holds = TimesAndCounts(context.ledger)
        self._limits = Limits(context.ledger, served.name)
        self._sent: list[str] = []
        self._accepted_in_a_row = 0
        self._counting = threading.Lock()
        # When we learnt of each failed challenge in the present row.
        self._failed_at: list[float] = []
        self._passed_after = -math.inf
        self._put_off_at: dict[str, float] = {}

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

    def _next(self, under_way: Collection[str] = (), at_once: int = 1) -> StoredReply | None:
        """The reply to start now, beside those to the items `under_way`."""
        most, feed = self._policy.max_failed_challenges, self._feed.name
        # A reply whose answer was lost may hide a failed challenge, until we have looked or one has passed.
        outdated = {key for key, at in self._put_off_at.items() if at < self._passed_after}
        doubtful = {*self._replies.unsure_items(feed)} - outdated | {*under_way}
        _, suspended_until, failed = self._limits.standing()
        if failed >= most or suspended_until:
            return None
        # A crash may lose the challenge of each that is under way, and must not stop replies.
        if under_way and (len(under_way) >= at_once or failed + len(doubtful) + 1 >= most):
            return None
        states = UNSENT if failed + len(doubtful) < most else [ReplyState.UNSURE]
        due = self._replies.next_due(feed, states, len(under_way) + 1)
        return next((reply for reply in due if reply.item_key not in under_way), None)

    def _at_once(self, account: Account) -> int:
        is_free = not (account.comment_interval or account.comments_per_day)
        return _SIDE_BY_SIDE if is_free and self._accepted_in_a_row >= _ACCEPTED_BEFORE_SIDE_BY_SIDE else 1

    def _drain(self, lock: Lock) -> list[Exception]:
        account = self._policy.limits(self._feed.account())
        ended: SimpleQueue[_Try] = SimpleQueue()
        under_way: set[str] = set()
        failed: list[_Try] = []
        errors: list[Exception] = []
        goes_on = True

        def send(reply: StoredReply) -> None:
            started = time.monotonic()
            try:
                result: bool | Exception = self._insist(reply, account, lock)
            except Exception as error:
                result = error
            ended.put(_Try(reply, result, started, time.monotonic()))

        try:
            while True:
                while goes_on and len(failed) < 2 and (due := self._next(under_way, self._at_once(account))):
                    under_way.add(due.item_key)
                    BackgroundCall(partial(send, due))
                if not under_way:
                    return errors
                tried = ended.get()
                under_way.remove(tried.reply.item_key)
                goes_on &= self._conclude(tried, failed, errors)
        finally:
            # None may outlast the lock.
            for _ in under_way:
                ended.get()

    def _conclude(self, tried: _Try, failed: list[_Try], errors: list[Exception]) -> bool:
        """False if nothing more may be sent for now. `failed` has the outages since the last success."""
        reply = tried.reply
        self._put_off_at.pop(reply.item_key, None)
        match tried.result:
            case LockLostError() | ConfigError() as error:
                errors.append(error)
                return False
            case PostClosedError() as error:
                self._update(reply, state=ReplyState.WITHHELD, reason=str(error))
            case OutageError() as error:
                self._update(reply, reason=describe(error), retry_at=now() + _PUT_OFF, tried_at=now())
                self._put_off_at[reply.item_key] = tried.ended
                failed.append(tried)
                errors.append(error)
            case Exception() as error:
                self._spend_attempt(reply, error)
                errors.append(error)
            case False:
                return False
            case True:
                # The feed is up after all, so the failures before this try were the replies' own.
                for earlier in [earlier for earlier in failed if earlier.ended < tried.started]:
                    failed.remove(earlier)
                    self._spend_attempt(earlier.reply, cast(Exception, earlier.result))
        return True

    def _insist(self, reply: StoredReply, account: Account, lock: Lock) -> bool:
        """False if nothing more may be sent for now."""
        unsure, started = reply.state == ReplyState.UNSURE, time.monotonic()
        for tries_left in reversed(range(_TRIES)):
            try:
                if unsure and (found := self._feed.find_reply(reply.post_id, reply.text)):
                    self._record(reply, found, None, left_at=started)
                    return True
                if not self._wait_for_turn(account):
                    return False
                self._ensure_welcome(reply)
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
                self._accepted_in_a_row = 0
                self._holds.hold(self._limits.next_comment, error.until)
            except OutageError as error:
                if isinstance(error, LockLostError) or not tries_left:
                    raise
        return False

    def _ensure_welcome(self, reply: StoredReply) -> None:
        item = Queue(self._ledger).get(reply.item_key)
        if item and item.post and (reason := why_unwelcome(self._ledger, self._served, item.post)):
            raise PostClosedError(reason)

    def _wait_for_turn(self, account: Account) -> bool:
        per_day = account.comments_per_day
        if per_day and len(self._replies.posted_since(self._feed.name, now() - DAY)) >= per_day:
            self._alerts.raise_once(
                f"daily limit on {self._feed.name}",
                f"Replies wait: {per_day} were sent on {self._feed.name} within 24 hours, the limit of "
                "feed.comments_per_day. Verdicts still settle.",
            )
            return False
        until = self._limits.standing().next_comment_at or now()
        if (wait := until - now()) > max(_PATIENCE, account.comment_interval):
            self._alerts.raise_once(
                f"next comment on {self._feed.name}",
                f"Replies wait until {until:%Y-%m-%d %H:%M} UTC, as {self._feed.name} asks. "
                "Verdicts still settle.",
            )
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
        left_at = time.monotonic()
        comment = self._feed.reply(reply.post_id, reply.text, parent_id)
        self._record(reply, comment, account.comment_interval, left_at=left_at)

    def _record(
        self, reply: StoredReply, comment: Comment, interval: datetime.timedelta | None, *, left_at: float
    ) -> None:
        with self._counting:
            failed = self._store(reply, comment, interval, left_at)
            self._accepted_in_a_row += 1
        about = {"item": reply.item_key, "comment": comment.id}
        if not comment.failed_challenge:
            self._sent.append(reply.item_key)
            log.info("replied", extra=about)
            return
        log.warning("replied, but failed the challenge", extra=about | {"in_a_row": failed})
        if why := self._limits.why_paused(self._policy.max_failed_challenges):
            self._alerts.raise_once("challenges", f"Replies are stopped; verdicts still settle. {why}")

    def _store(
        self, reply: StoredReply, comment: Comment, interval: datetime.timedelta | None, left_at: float
    ) -> int:
        """Gives the count of failed challenges in a row."""
        before = self._limits.standing().failed_challenges
        if comment.failed_challenge:
            self._failed_at.append(time.monotonic())
            failed, result = before + 1, {"state": ReplyState.HIDDEN, "reason": _FAILED_CHALLENGE}
        else:
            # Side by side, the feed is only sure to have seen a pass after the failures known when it left.
            self._failed_at = [at for at in self._failed_at if at > left_at]
            self._passed_after = max(self._passed_after, left_at)
            failed, result = len(self._failed_at), {"state": ReplyState.SENT}
        with self._ledger.write() as connection:
            is_new = update_reply(connection, reply, **{"comment_id": comment.id, "reason": None, **result})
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
        parked = attempts >= self._max_attempts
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
