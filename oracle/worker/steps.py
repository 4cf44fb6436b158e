"""The steps that take one item to its end. Each is safe to repeat, and leaves its result in the ledger."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from oracle.approval.replies import store_reply
from oracle.approval.wording import standing_of
from oracle.core.approval import Standing
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError
from oracle.core.job import Job, Outcome, OutcomeKind
from oracle.core.post import Post
from oracle.core.text import one_line, storable
from oracle.ledger.assertions import add_assertion
from oracle.ledger.held import HeldWork
from oracle.ledger.pending import PendingList
from oracle.ledger.queue import Item, Queue, claim_fields, update_held
from oracle.ledger.reorganisations import AGAIN_PREFIX
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts
from oracle.net import TransientError
from oracle.worker import composing
from oracle.worker.alerts import Alerts
from oracle.worker.budget import ensure_tokens_for_judges
from oracle.worker.context import ServedFeed, WorkerChain, WorkerContext
from oracle.worker.endings import Ending, describe, what_was_down
from oracle.worker.intake import why_too_old
from oracle.worker.lease import Lease
from oracle.worker.probes import Probes
from oracle.worker.reading import read_claim
from oracle.worker.workflows import Step

log = logging.getLogger(__name__)

Value = TypeVar("Value")


class Steps:
    def __init__(self, context: WorkerContext, chain: WorkerChain, lease: Lease, alerts: Alerts) -> None:
        self._context = context
        self._chain = chain
        self._lease = lease
        self._alerts = alerts
        self._queue = Queue(context.ledger)
        self._probes = Probes(context)
        # Claims that start together share one look at the wallet, and one at the quorum.
        self._ensure_ready = _remembered(chain.ensure_ready, seconds=5)
        self._pipeline = replace(context.pipeline, before_spending=self._ensure_means)
        if rounds := self._pipeline.rounds:
            rounds.needs_quorum = _remembered(rounds.needs_quorum, seconds=1)

    def in_order(self) -> list[Step]:
        # A lost answer from the chain need not cost the post a whole run.
        return [
            Step("read", partial(self._on, self._read)),
            Step("settle", partial(self._on, self._settle), 3),
        ]

    def _on(self, step: Callable[[Item, str], Ending | None], key: str) -> Ending | None:
        owner = self._lease.owner
        self._lease.check()
        item = self._queue.get(key)
        return step(item, owner) if item else Ending(kind="skipped", reason="It has left the queue.")

    def _ensure_means(self) -> None:
        self._ensure_ready()
        ensure_tokens_for_judges(self._context)

    def _is_overdue(self, item: Item) -> bool:
        """Whether outages have put the item off so often that it may be their cause."""
        return item.outages + 1 >= self._context.policy.max_attempts

    def _read(self, item: Item, owner: str) -> Ending | None:
        if item.claim or not item.post or not (served := self._context.feed_named(item.feed)):
            return None
        try:
            return self._read_once(served, item.key, item.post, owner)
        except TransientError:
            if not (self._is_overdue(item) and self._probes.can_read_others(served.feed)):
                raise
        # The outage may have ended just before the probe.
        try:
            return self._read_once(served, item.key, item.post, owner)
        except TransientError as error:
            return _unservable(describe(error))

    def _read_once(self, served: ServedFeed, key: str, listed: Post, owner: str) -> Ending | None:
        context = self._context
        if reason := why_too_old(listed, served.policy.max_age):
            return Ending(kind="skipped", reason=reason)
        post, extraction = read_claim(context, served, listed)
        read = {name: getattr(post, name) for name in ("title", "content", "author")}
        read["url"] = post.url or listed.url
        if extraction.claim is None:
            # One at a time, as each explanation is compared with all before it.
            with context.ledger.lock("explanations"):
                reply = composing.explanation(context.ledger, served, post, extraction)
                with context.ledger.write() as connection:
                    update_held(connection, key, owner, read)
                    store_reply(connection, context.policy.approval, reply, post)
            return Ending(kind="no_claim", reason=storable(extraction.reason))
        with context.ledger.write() as connection:
            progress = {"served_at": now(), "interruptions": 0}
            update_held(connection, key, owner, read | claim_fields(extraction.claim) | progress)
            if post.author and not extraction.asked:
                add_assertion(
                    connection, key, post.author, extraction.claim.query_hash, post.created_at or now()
                )
        log.info("checking", extra={"item": key, "claim": one_line(extraction.claim.text, 120)})
        return None

    def _settle(self, item: Item, owner: str) -> Ending:
        """The round and the reply's text are stored together."""
        if item.round is not None:
            return Ending(kind="settled", reason=None)
        if item.claim is None:
            raise ConfigError("The post's feed is no longer configured. Put [feed] back.")
        awaited = PendingList(self._context.ledger).get(item.pending_id) if item.pending_id else None
        if awaited and awaited.state is Standing.REJECTED:
            return Ending(kind="rejected", reason=standing_of(awaited))
        job = self._job(item, item.claim)
        outcome = self._pipeline.check(job)
        failed = outcome.record if outcome.kind is OutcomeKind.OUTAGE else None
        if failed and self._is_overdue(item) and self._probes.can_judge_others(failed):
            outcome = self._pipeline.check(job)
            if outcome.kind is OutcomeKind.OUTAGE and what_was_down(outcome.record) == what_was_down(failed):
                return _unservable(what_was_down(failed))
        if outcome.record and not outcome.reused:
            self._alerts.about_judges(outcome.record)
        if outcome.settlement:
            ledger, served = self._context.ledger, self._context.feed_named(item.feed)
            reply = served and item.post and composing.verdict_reply(ledger, served, item.post, outcome)
            answered = {"scope": self._chain.scope, "round": outcome.settlement.round, "interruptions": 0}
            with ledger.write() as connection:
                update_held(connection, item.key, owner, answered)
                if reply and item.post:
                    store_reply(connection, self._context.policy.approval, reply, item.post, outcome)
            return Ending(kind="settled", reason=None)
        if outcome.kind is OutcomeKind.HELD:
            return self._hold(item, owner, outcome)
        if outcome.kind is OutcomeKind.LAPSED and (request := outcome.request):
            reason = f"Request {request.id} ended with no verdict: {request.cause} ({request.tally})."
            return Ending(kind="parked", reason=reason)
        if outcome.kind is OutcomeKind.PENDING:
            return Ending(kind="pending", reason="It waits for a quorum.")
        return Ending(kind="outage", reason=what_was_down(outcome.record))

    def _hold(self, item: Item, owner: str, outcome: Outcome) -> Ending:
        assert outcome.record, "Only what we judged is held."
        entry = HeldWork(self._context.ledger).latest_on(outcome.record)
        if entry.state is Standing.LAPSED:
            return Ending(kind="pending", reason="Our vote has lapsed, and its poll is about to end.")
        own = {"record_hash": entry.record_hash} if entry.item_key == item.key else {}
        with self._context.ledger.write() as connection:
            update_held(connection, item.key, owner, {"pending_id": entry.id, **own})
        if entry.state is Standing.REJECTED:
            return Ending(kind="rejected", reason=standing_of(entry))
        until = f", until {entry.deadline:%Y-%m-%d %H:%M} UTC" if entry.deadline else ""
        return Ending(kind="held", reason=f"The {entry.kind} {entry.id} waits for a decision{until}.")

    def _job(self, item: Item, claim: Claim) -> Job:
        if not item.key.startswith(AGAIN_PREFIX) or not item.record_hash:
            return Job(claim, key=item.key, post=item.post)
        record = Verdicts(self._context.ledger).record(item.record_hash)
        assert record, "Records are never pruned."
        # It is judged again if the vote is too old, and its first search may have been kept off the web.
        return Job(record.claim, tuple(record.evidence.passages), again=True, key=item.key)


def _unservable(why: str) -> Ending:
    return Ending(kind="unservable", reason=f"It keeps failing, while others pass. {why}")


def _remembered(ask: Callable[[], Value], *, seconds: float) -> Callable[[], Value]:
    """Callers share the last answer for that long. A failure is not remembered."""
    asking, latest = threading.Lock(), list[tuple[float, Value]]()

    def recent() -> Value:
        with asking:
            if not latest or time.monotonic() >= latest[0][0]:
                answer = ask()
                latest[:] = [(time.monotonic() + seconds, answer)]
            return latest[0][1]

    return recent
