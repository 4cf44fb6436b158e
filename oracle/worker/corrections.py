"""A later round that changes a verdict puts a correction under our reply."""

import datetime
import logging

import sqlalchemy as sa

from oracle.core.ports import Chain
from oracle.feeds.base import Feed
from oracle.ledger.marks import Marks, set_count
from oracle.ledger.queue import Item, State, item_from, items
from oracle.ledger.replies import Replies, ReplyState, StoredReply, add_reply
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts, settlements
from oracle.worker.outcomes import stored_outcome
from oracle.worker.parts import Parts

log = logging.getLogger(__name__)

WATCHED_FOR = datetime.timedelta(days=30)
_READS_AT_A_TIME = 25


def look_for_later_rounds(parts: Parts, feed: Feed, chain: Chain) -> None:
    """Rounds that others settled are only on the chain. Ask it about recent posts, a few at a time."""
    ledger, verdicts, place = parts.ledger, Verdicts(parts.ledger), f"{feed.name} watched up to"
    start = Marks(ledger).count(place)
    recent = items.select().where(*_answered(feed, chain), items.c.queued_at > now() - WATCHED_FOR)
    with ledger.read() as connection:
        rows = connection.execute(
            recent.order_by(items.c.queued_at.desc()).offset(start).limit(_READS_AT_A_TIME)
        )
        watched = [item_from(row) for row in rows]
    for item in watched:
        latest = chain.read(item.claim.query_hash) if item.claim else None
        if item.claim and latest and latest.round > (item.round or 0):
            verdicts.remember(chain.scope, item.claim, latest, verdicts.record_behind(chain.scope, latest))
    with ledger.write() as connection:
        set_count(connection, place, start + len(watched) if len(watched) == _READS_AT_A_TIME else 0)


def write_corrections(parts: Parts, feed: Feed, chain: Chain) -> None:
    same_claim = (settlements.c.query_hash == items.c.query_hash) & (settlements.c.scope == items.c.scope)
    # Only second rounds and later can correct anything, and they are few.
    later = (settlements.c.round > 1, settlements.c.round > items.c.round)
    query = sa.select(items, settlements.c.round.label("later")).join(settlements, same_claim)
    with parts.ledger.read() as connection:
        rows = connection.execute(query.where(*_answered(feed, chain), *later).order_by(settlements.c.round))
        newest = {row.key: (item_from(row), row.later) for row in rows}
    for item, round in newest.values():
        correction = _correction(parts, feed, item, round)
        unchanged = items.update().where(items.c.key == item.key, items.c.round == item.round)
        with parts.ledger.write() as connection:
            moved = unchanged.values(round=round, is_news=True if correction else items.c.is_news)
            if connection.execute(moved).rowcount and correction:
                add_reply(connection, correction)
                log.info("correcting", extra={"item": item.key, "round": round})


def _correction(parts: Parts, feed: Feed, item: Item, round: int) -> StoredReply | None:
    said = [reply for reply in Replies(parts.ledger).of_item(item.key) if reply.state != ReplyState.WITHHELD]
    before, after = stored_outcome(parts.ledger, item), stored_outcome(parts.ledger, item, round)
    if not (said and item.post and before and after) or before.verdict.answer is after.verdict.answer:
        return None
    text = parts.writer.verdict(after, item.post, corrects=before.verdict.answer)
    return StoredReply(item.key, round, feed.name, item.post.id, text, corrects_round=said[-1].round)


def _answered(feed: Feed, chain: Chain) -> tuple[sa.ColumnElement[bool], ...]:
    return items.c.feed == feed.name, items.c.scope == chain.scope, items.c.state == State.SETTLED
