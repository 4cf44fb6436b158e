"""The steps that take one item to its end. Each is safe to repeat, and leaves its result in the ledger."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, TypedDict

from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.core.job import Job, Outcome
from oracle.core.post import Extraction, Post
from oracle.core.record import Record
from oracle.core.text import one_line, storable
from oracle.feeds.base import PostClosedError
from oracle.ledger.assertions import add_assertion
from oracle.ledger.queue import Item, Queue, claim_fields, update_held
from oracle.ledger.replies import add_reply
from oracle.ledger.schema import now
from oracle.ledger.spend import Spend, add_spend, spent_today
from oracle.net import with_retries
from oracle.redaction import redact
from oracle.worker import composing
from oracle.worker.alerts import Alerts
from oracle.worker.intake import why_too_old
from oracle.worker.lease import Lease
from oracle.worker.parts import Parts, WorkerChain

log = logging.getLogger(__name__)

_INSIST_SECONDS = 120


class Ending(TypedDict):
    """How a turn ended. An `outage` or a `setup` fault spends no attempt; a `failure` spends one."""

    kind: Literal["settled", "no_claim", "skipped", "pending", "parked", "outage", "setup", "failure"]
    reason: str | None


Step = Callable[[str], Ending | None]


def ending_of(error: Exception) -> Ending:
    """The one place that decides what a failure means."""
    if isinstance(error, PostClosedError):
        return Ending(kind="skipped", reason=str(error))
    reason = describe(error)
    if isinstance(error, OutageError):
        return Ending(kind="outage", reason=reason)
    return Ending(kind="setup" if isinstance(error, ConfigError) else "failure", reason=reason)


def describe(error: Exception) -> str:
    """One line without secrets. A bug also goes to the log in full."""
    if not isinstance(error, VerifyMeError):
        log.error("unexpected error", exc_info=error)
    text = str(error) if isinstance(error, VerifyMeError) else f"{type(error).__name__}: {error}"
    return one_line(storable(redact(text)), 500)


def ensure_tokens(parts: Parts) -> None:
    if (spent := spent_today(parts.ledger, Spend.TOKENS)) >= parts.policy.daily_tokens:
        raise OutageError(
            f"Models have used {spent:,} tokens today, which reaches worker.daily_tokens. "
            "Raise it, or wait for midnight UTC."
        )


def extract(parts: Parts, post: Post) -> Extraction:
    if parts.extractor.host:
        ensure_tokens(parts)
    extraction = parts.extractor.extract(post)
    if extraction.tokens:
        with parts.ledger.write() as connection:
            add_spend(connection, Spend.TOKENS, extraction.tokens)
    # Nobody could look up "They funded it.", so it is worth no panel and no transaction.
    return extraction if extraction.self_contained else replace(extraction, claim=None)


class Steps:
    def __init__(
        self, parts: Parts, chain: WorkerChain, lease: Lease, alerts: Alerts, ready: Callable[[], None]
    ) -> None:
        """`ready` raises whatever would stop a settlement."""
        self._parts = parts
        self._chain = chain
        self._lease = lease
        self._alerts = alerts
        self._ready = ready
        self._queue = Queue(parts.ledger)

    def in_order(self) -> list[tuple[str, Step]]:
        """Each step gives None to go on. No step raises, so that DBOS stores no unmasked error."""
        steps = {"read": self._read, "settle": self._settle}
        return [(name, self._guarded(step)) for name, step in steps.items()]

    def _guarded(self, step: Callable[[Item, str], Ending | None]) -> Step:
        def guarded(key: str) -> Ending | None:
            try:
                owner = self._lease.owner
                self._lease.check()
                item = self._queue.get(key)
                return step(item, owner) if item else Ending(kind="skipped", reason="It has left the queue.")
            except Exception as error:
                return ending_of(error)

        return guarded

    def _read(self, item: Item, owner: str) -> Ending | None:
        parts, feed = self._parts, self._parts.feed
        if item.claim or not item.post or not feed:
            return None
        if reason := why_too_old(item.post, parts.policy.max_age):
            return Ending(kind="skipped", reason=reason)
        post = feed.read(item.post)
        if feed.account().wrote(post):
            return Ending(kind="skipped", reason="It is our own post.")
        extraction = extract(parts, post)
        read: dict[str, Any] = {"title": post.title, "content": post.content, "author": post.author}
        if extraction.claim is None:
            # One at a time, as each explanation is compared with all before it.
            with parts.ledger.lock("explanations"):
                reply = composing.explanation(parts, feed, post, extraction)
                with parts.ledger.write() as connection:
                    update_held(connection, item.key, owner, read)
                    add_reply(connection, reply)
            return Ending(kind="no_claim", reason=storable(extraction.reason))
        with parts.ledger.write() as connection:
            progress = {"served_at": now(), "interruptions": 0}
            update_held(connection, item.key, owner, read | claim_fields(extraction.claim) | progress)
            if post.author and not extraction.asked:
                add_assertion(
                    connection, item.key, post.author, extraction.claim.query_hash, post.created_at or now()
                )
        log.info("checking", extra={"item": item.key, "claim": one_line(extraction.claim.text, 120)})
        return None

    def _settle(self, item: Item, owner: str) -> Ending:
        """The round and the reply's text are stored together."""
        if item.round is not None:
            return Ending(kind="settled", reason=None)
        tries: list[None] = []

        def check() -> Outcome:
            tries.append(None)
            return self._check(item)

        # A lost answer from the chain need not cost the post a whole run.
        outcome = with_retries(check, deadline=time.monotonic() + _INSIST_SECONDS, attempts=3)
        had_a_break = len(tries) > 1 or item.interruptions or item.outages
        if outcome.record and not outcome.reused:
            self._alerts.about_judges(outcome.record)
        found: dict[str, Any] = {}
        if outcome.record and not outcome.reused:
            found["record_hash"] = outcome.record.record_hash
        elif outcome.record and had_a_break:
            # After a break the verdict counts as reused, though it may have been made for this item.
            is_own = item.started_at and item.started_at <= outcome.record.judged_at
            found["record_hash"] = outcome.record.record_hash if is_own else None
        reply, feed = None, self._parts.feed
        if outcome.settlement:
            reply = feed and item.post and composing.verdict_reply(self._parts, feed, item.post, outcome)
            found |= {"scope": self._chain.scope, "round": outcome.settlement.round, "interruptions": 0}
        if found:
            with self._parts.ledger.write() as connection:
                update_held(connection, item.key, owner, found)
                if reply:
                    add_reply(connection, reply)
        if (request := outcome.request) and outcome.has_lapsed:
            reason = f"Request {request.id} ended with no verdict: {request.cause} ({request.tally})."
            return Ending(kind="parked", reason=reason)
        if outcome.pending:
            return Ending(kind="pending", reason="It waits for a quorum.")
        if not outcome.settlement:
            return Ending(kind="outage", reason=what_was_down(outcome.record))
        return Ending(kind="settled", reason=None)

    def _check(self, item: Item) -> Outcome:
        parts = self._parts
        if item.claim is None:
            raise ConfigError("The post's feed is no longer configured. Put [feed] back.")
        job = Job(item.claim, key=item.key, post=item.post)
        try:
            self._ready()
            if any(judge.host for judge in parts.pipeline.panel.judges):
                ensure_tokens(parts)
        except VerifyMeError:
            if self._may_need_judges(job, item.key):
                raise
        return parts.pipeline.check(job)

    def _may_need_judges(self, job: Job, key: str) -> bool:
        """A stored vote, or a verdict that only has to be collected, needs no budget."""
        store, chain = self._parts.pipeline.store, self._chain
        if store.judgement_for(key):
            return False
        asked = store.asks.find(chain.scope, job)
        request = asked and asked.request_id and chain.requests.request(asked.request_id)
        return not request or not (request.status.is_final or store.vote_in(chain.scope, request))


def what_was_down(record: Record | None) -> str:
    down = [(ballot.judge, ballot.error) for ballot in record.ballots if ballot.down] if record else []
    if record and record.evidence.every_search_failed:
        down = [(search.provider, search.error) for search in record.evidence.searches]
    names_by_error: dict[str, list[str]] = {}
    for name, error in dict.fromkeys(down):
        names_by_error.setdefault(str(error).rstrip("."), []).append(name)
    causes = (f"{', '.join(names)}: {error}." for error, names in names_by_error.items())
    return one_line(" ".join(["Judges or searches were down.", *causes]), 500)
