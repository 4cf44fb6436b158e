"""A later round that changes a verdict puts a correction under our reply."""

import datetime
import logging

from oracle.approval.replies import store_reply
from oracle.core.ports import Chain
from oracle.ledger.held import withdraw_replies
from oracle.ledger.queue import Queue, move_to_round
from oracle.ledger.replies import Replies, ReplyState
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, set_count
from oracle.ledger.verdicts import Verdicts
from oracle.worker.composing import verdict_reply
from oracle.worker.context import ServedFeed, WorkerContext
from oracle.worker.outcomes import stored_outcome

log = logging.getLogger(__name__)

WATCHED_FOR = datetime.timedelta(days=30)
_READS_AT_A_TIME = 25


def look_for_later_rounds(context: WorkerContext, served: ServedFeed, chain: Chain) -> None:
    """Rounds that others settled are only on the chain. Ask it about recent posts, a few at a time."""
    ledger, verdicts, place = context.ledger, Verdicts(context.ledger), f"{served.name} watched up to"
    start = TimesAndCounts(ledger).count(place)
    since = now() - WATCHED_FOR
    watched = Queue(ledger).settled_since(
        served.name, chain.scope, since, offset=start, limit=_READS_AT_A_TIME
    )
    for item in watched:
        latest = chain.read(item.claim.query_hash) if item.claim else None
        if item.claim and latest and latest.round > (item.round or 0):
            verdicts.remember(chain.scope, item.claim, latest, verdicts.record_behind(chain.scope, latest))
    with ledger.write() as connection:
        set_count(connection, place, start + len(watched) if len(watched) == _READS_AT_A_TIME else 0)


def write_corrections(context: WorkerContext, served: ServedFeed, chain: Chain) -> None:
    """A reply that is still held is replaced, as there is nothing to correct."""
    ledger = context.ledger
    for item, round in Queue(ledger).superseded(served.name, chain.scope):
        post, outcome = item.post, stored_outcome(ledger, item, round)
        has_said = any(reply.state != ReplyState.WITHHELD for reply in Replies(ledger).of_item(item.key))
        correction = verdict_reply(ledger, served, post, outcome) if has_said and post and outcome else None
        with ledger.write() as connection:
            if not (move_to_round(connection, item, round, is_news=bool(correction)) and post and outcome):
                continue
            why = f"Round {round} has changed the verdict."
            withdraw_replies(connection, item.key, why, but=outcome.verdict.answer)
            if correction:
                store_reply(connection, context.policy.approval, correction, post, outcome)
                log.info("correcting", extra={"item": item.key, "round": round})
