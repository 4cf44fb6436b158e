"""A later round that changes a verdict puts a correction under our reply."""

import datetime
import logging

from oracle.core.ports import Chain
from oracle.ledger.queue import Item, Queue, move_to_round
from oracle.ledger.replies import Replies, ReplyState, StoredReply, add_reply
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
    for item, round in Queue(context.ledger).superseded(served.name, chain.scope):
        correction = _correction(context, served, item, round)
        with context.ledger.write() as connection:
            if move_to_round(connection, item, round, is_news=bool(correction)) and correction:
                add_reply(connection, correction)
                log.info("correcting", extra={"item": item.key, "round": round})


def _correction(context: WorkerContext, served: ServedFeed, item: Item, round: int) -> StoredReply | None:
    has_said = any(reply.state != ReplyState.WITHHELD for reply in Replies(context.ledger).of_item(item.key))
    outcome = stored_outcome(context.ledger, item, round)
    if not (has_said and item.post and outcome):
        return None
    return verdict_reply(context.ledger, served, item.post, outcome)
