"""Our replies: each text is stored before it is sent, and sent byte for byte on every try."""

import datetime
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from functools import cache
from typing import Any

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.queue import items
from oracle.ledger.schema import Moment, metadata, now, upsert

# The round of a reply that explains why a post has no claim.
NO_ROUND = 0


class ReplyState(StrEnum):
    HELD = "held"  # It waits for a person.
    QUEUED = "queued"
    UNSURE = "unsure"  # A request left, and its answer did not come back.
    SENT = "sent"
    HIDDEN = "hidden"
    WITHHELD = "withheld"
    PARKED = "parked"


UNSENT = (ReplyState.QUEUED, ReplyState.UNSURE)

replies = sa.Table(
    "replies",
    metadata,
    sa.Column("item_key", sa.Text, sa.ForeignKey("queue.key"), primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True),
    sa.Column("feed", sa.Text, nullable=False),
    sa.Column("post_id", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("answer", sa.Text),
    sa.Column("corrects_round", sa.Integer),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("reason", sa.Text),
    sa.Column("comment_id", sa.Text),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("written_at", Moment, nullable=False, index=True),
    sa.Column("tried_at", Moment, index=True),
    sa.Column("retry_at", Moment),
)


@dataclass(frozen=True, slots=True)
class StoredReply:
    item_key: str
    round: int
    feed: str
    post_id: str
    text: str
    corrects_round: int | None = None
    state: str = ReplyState.QUEUED
    reason: str | None = None
    comment_id: str | None = None
    attempts: int = 0
    answer: str | None = None


def _is_in(column: sa.ColumnElement[str], states: Collection[ReplyState]) -> sa.ColumnElement[bool]:
    """As `in_`, which SQLAlchemy would write out anew each time that a statement runs."""
    return sa.or_(*(column == state for state in states))


_ITEM, _FEED = sa.bindparam("item", type_=sa.Text), sa.bindparam("feed", type_=sa.Text)
_REPLIES = sa.select(*(replies.c[field.name] for field in fields(StoredReply)))
_OF_ITEM = _REPLIES.where(replies.c.item_key == _ITEM).order_by(replies.c.round)
_UNSURE = sa.select(replies.c.item_key).where(replies.c.feed == _FEED, replies.c.state == ReplyState.UNSURE)
_UPDATE_UNSENT = replies.update().where(
    replies.c.item_key == _ITEM, replies.c.round == sa.bindparam("of_round"), _is_in(replies.c.state, UNSENT)
)


def add_reply(connection: sa.Connection, reply: StoredReply) -> bool:
    """The first text for a post and a round stands. False if this is not it."""
    return upsert(connection, replies, asdict(reply) | {"written_at": now()})


def update_reply(connection: sa.Connection, reply: StoredReply, **values: Any) -> bool:
    """False if it has been sent meanwhile."""
    this = {"item": reply.item_key, "of_round": reply.round}
    return bool(connection.execute(_UPDATE_UNSENT, this | values).rowcount)


@cache
def _next_due(states: tuple[ReplyState, ...], most: int) -> sa.Select[*tuple[Any, ...]]:
    original = replies.alias()
    corrects_unsent = sa.exists().where(
        original.c.item_key == replies.c.item_key,
        original.c.round == replies.c.corrects_round,
        _is_in(original.c.state, (*UNSENT, ReplyState.PARKED)),
    )
    is_due = replies.c.retry_at.is_(None) | (replies.c.retry_at <= sa.bindparam("now"))
    query = _REPLIES.where(replies.c.feed == _FEED, _is_in(replies.c.state, states), is_due, ~corrects_unsent)
    failed_at = sa.case((replies.c.retry_at.is_not(None), replies.c.tried_at))
    return query.order_by(failed_at.nulls_first(), replies.c.round == NO_ROUND, replies.c.written_at).limit(
        most
    )


class Replies:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def of_item(self, key: str) -> list[StoredReply]:
        """Oldest round first."""
        return self._select(_OF_ITEM, item=key)

    def in_state(self, *states: ReplyState) -> list[StoredReply]:
        return self._select(_REPLIES.where(replies.c.state.in_(states)).order_by(replies.c.written_at))

    def unsure_items(self, feed: str) -> list[str]:
        return self._ledger.column(_UNSURE, feed=feed)

    def counts(self) -> dict[ReplyState, int]:
        return dict.fromkeys(ReplyState, 0) | self._ledger.count_by(replies.c.state)

    def put_off(self, limit: int) -> list[tuple[str, str]]:
        """The item's key of each reply that waits for a reason, and the reason."""
        query = sa.select(replies.c.item_key, replies.c.reason).limit(limit)
        query = query.where(replies.c.state.in_(UNSENT), replies.c.reason.is_not(None))
        return [(key, reason) for key, reason in self._ledger.rows(query)]

    def next_due(self, feed: str, states: Collection[ReplyState], most: int) -> list[StoredReply]:
        """Verdicts go before explanations, and what has failed goes last, so that it blocks nothing."""
        return self._select(_next_due(tuple(states), most), feed=feed, now=now())

    def make_due(self, *, but: Collection[str] = ()) -> None:
        put_off = (replies.c.state.in_(UNSENT), replies.c.retry_at > now(), replies.c.feed.not_in(but))
        self._ledger.change(replies.update().where(*put_off).values(retry_at=now()))

    def posted_since(self, feed: str, since: datetime.datetime) -> list[datetime.datetime]:
        """When each comment that the feed may have counted was made, oldest first."""
        counted = replies.c.state.in_((ReplyState.UNSURE, ReplyState.SENT, ReplyState.HIDDEN))
        query = sa.select(replies.c.tried_at).where(
            replies.c.tried_at > since, replies.c.feed == feed, counted
        )
        return self._ledger.column(query.order_by(replies.c.tried_at))

    def comments_since(self, feed: str, since: datetime.datetime) -> dict[str, str]:
        """The post's id for each of our comments' ids, newest first."""
        query = sa.select(replies.c.comment_id, replies.c.post_id).order_by(replies.c.tried_at.desc())
        sent = replies.c.feed == feed, replies.c.tried_at > since, replies.c.comment_id.is_not(None)
        return dict(self._ledger.rows(query.where(*sent)))

    def explanations(self, feed: str) -> list[tuple[str, datetime.datetime]]:
        """The text and time of each comment on a post with no claim."""
        query = sa.select(replies.c.text, replies.c.written_at).where(
            replies.c.feed == feed, replies.c.round == NO_ROUND, replies.c.state != ReplyState.WITHHELD
        )
        return [(text, at) for text, at in self._ledger.rows(query)]

    def count_on_claim(self, feed: str, query_hash: str, since: datetime.datetime) -> int:
        query = sa.select(sa.func.count()).select_from(replies.join(items))
        query = query.where(items.c.query_hash == query_hash, replies.c.feed == feed)
        recent = (replies.c.written_at > since, replies.c.state != ReplyState.WITHHELD)
        return self._ledger.scalar(query.where(*recent)) or 0

    def mark_hidden(self, feed: str, comment_ids: Collection[str]) -> list[str]:
        """Give the ids of the posts whose replies were not known to be hidden."""
        sent = (
            replies.c.feed == feed,
            replies.c.state == ReplyState.SENT,
            replies.c.comment_id.in_(comment_ids),
        )
        hiding = replies.update().where(*sent).values(state=ReplyState.HIDDEN, reason="It is hidden as spam.")
        with self._ledger.write() as connection:
            return list(connection.scalars(hiding.returning(replies.c.post_id)))

    def unpark(self, name: str | None = None) -> int:
        """Queue parked replies again. They may have arrived after all, so they are looked for first."""
        parked = replies.update().where(replies.c.state == ReplyState.PARKED)
        if name is not None:
            parked = parked.where((replies.c.item_key == name) | (replies.c.post_id == name))
        return self._ledger.change(parked.values(state=ReplyState.UNSURE, attempts=0, retry_at=None))

    def _select(self, query: sa.Select[*tuple[Any, ...]], **values: object) -> list[StoredReply]:
        return [StoredReply(*row) for row in self._ledger.rows(query, **values)]
