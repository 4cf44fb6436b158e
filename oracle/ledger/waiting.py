"""What the worker has yet to finish, for an operator to read."""

import datetime
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.queue import UNDER_WAY, Item, State, item_from, items
from oracle.ledger.replies import UNSENT, ReplyState, replies

UNFINISHED = (State.PARKED, *UNDER_WAY)
UNDELIVERED = (ReplyState.PARKED, *UNSENT)


@dataclass(frozen=True, slots=True)
class QueuedItem:
    """`owner` is the worker that has it in hand."""

    item: Item
    queued_at: datetime.datetime
    owner: str | None
    retry_at: datetime.datetime | None


@dataclass(frozen=True, slots=True)
class UnsentReply:
    key: str
    state: str
    text: str
    reason: str | None


def queued_item(ledger: Ledger, key: str) -> QueuedItem | None:
    row = ledger.first(items.select().filter_by(key=key))
    return _queued(row) if row else None


def unfinished_items(ledger: Ledger, limit: int, offset: int = 0) -> list[QueuedItem]:
    """The parked ones first, and then the oldest."""
    query = items.select().where(items.c.state.in_(UNFINISHED))
    query = query.order_by(items.c.state != State.PARKED, items.c.queued_at, items.c.key)
    return [_queued(row) for row in ledger.rows(query.limit(limit).offset(offset))]


def open_key(ledger: Ledger, query_hash: str, key_prefix: str) -> str | None:
    """The key of an item with this claim that is still under way."""
    query = sa.select(items.c.key).where(items.c.query_hash == query_hash, items.c.state.in_(UNDER_WAY))
    return ledger.scalar(query.where(items.c.key.startswith(key_prefix)).limit(1))


def put_off_reasons(ledger: Ledger) -> list[tuple[str, int]]:
    """Each reason for which a turn failed and will be tried again, with its items. The commonest is first."""
    query = sa.select(items.c.reason, sa.func.count()).group_by(items.c.reason)
    query = query.where(items.c.state == State.WAITING, items.c.reason.is_not(None))
    return [(reason, count) for reason, count in ledger.rows(query.order_by(sa.func.count().desc()))]


def unsent_replies(ledger: Ledger, limit: int, offset: int = 0) -> list[UnsentReply]:
    """The parked ones first, and then the oldest."""
    query = sa.select(*replies.c["item_key", "state", "text", "reason"])
    query = query.where(replies.c.state.in_(UNDELIVERED))
    query = query.order_by(
        replies.c.state != ReplyState.PARKED, *replies.c["written_at", "item_key", "round"]
    )
    return [UnsentReply(*row) for row in ledger.rows(query.limit(limit).offset(offset))]


def _queued(row: sa.Row[Any]) -> QueuedItem:
    return QueuedItem(item_from(row), row.queued_at, row.owner, row.retry_at)
