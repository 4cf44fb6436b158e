"""The worker's durable queue: posts, and claims that came with no post."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from oracle.core.claim import Claim
from oracle.core.post import Post
from oracle.ledger.database import Ledger
from oracle.ledger.locks import LockLostError
from oracle.ledger.schema import Moment, metadata, now, upsert
from oracle.ledger.verdicts import settlements


class State(StrEnum):
    WAITING = "waiting"
    PENDING = "pending"  # Our vote is cast, and waits for a quorum.
    HELD = "held"  # Its verdict waits for a person.
    SETTLED = "settled"
    REJECTED = "rejected"  # A person turned its verdict down.
    NO_CLAIM = "no_claim"
    SKIPPED = "skipped"
    PARKED = "parked"


OPEN = (State.WAITING, State.PENDING)
UNDER_WAY = (*OPEN, State.HELD)
# No more is kept of a post that was skipped.
SKIPPED_CHARACTERS = 200

# Rows stay for good: they are how a post is known to have been handled.
items = sa.Table(
    "queue",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("feed", sa.Text),
    sa.Column("post_id", sa.Text),
    sa.Column("author", sa.Text, index=True),
    sa.Column("title", sa.Text),
    sa.Column("content", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("posted_at", Moment),
    sa.Column("queued_at", Moment, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("reason", sa.Text),
    sa.Column("claim", sa.Text),
    sa.Column("claim_date", sa.Date),
    sa.Column("query_hash", sa.Text, index=True),
    sa.Column("served_at", Moment),
    # The round that answers it, and the record if one was made for it.
    sa.Column("scope", sa.Text),
    sa.Column("round", sa.Integer),
    sa.Column("record_hash", sa.Text),
    # The entry of the pending list that it waits on, or last did.
    sa.Column("pending_id", sa.Text),
    # Who works on it now, and in which workflow. A workflow with no owner was interrupted.
    sa.Column("owner", sa.Text, index=True),
    sa.Column("workflow_id", sa.Text),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("outages", sa.Integer, nullable=False),
    sa.Column("interruptions", sa.Integer, nullable=False),
    sa.Column("retry_at", Moment),
    sa.Column("is_news", sa.Boolean, nullable=False, index=True),
)

# Building a statement costs more than running it, so those that every claim needs are built once.
_KEY, _BY = sa.bindparam("item", type_=sa.Text), sa.bindparam("by", type_=Moment)
_FREE = (sa.or_(*(items.c.state == state for state in OPEN)), items.c.owner.is_(None))
_IS_DUE = items.c.retry_at.is_(None) | (items.c.retry_at <= _BY)
_GET = items.select().where(items.c.key == _KEY)
_UPDATE_HELD = items.update().where(items.c.key == _KEY, items.c.owner == sa.bindparam("holder"))
_COUNT_CLAIM = sa.select(sa.func.count()).where(items.c.query_hash == sa.bindparam("query_hash"))
_DUE = (
    sa.select(items.c.key)
    .where(*_FREE, _IS_DUE, items.c.claim.is_not(None))
    .where(items.c.feed.is_(None) | items.c.feed.in_(sa.bindparam("feeds", expanding=True)))
    .order_by(items.c.queued_at)
    .limit(sa.bindparam("limit"))
)
_TAKE = (
    items.update()
    .where(items.c.key == _KEY, *_FREE, _IS_DUE)
    .values(workflow_id=sa.func.coalesce(items.c.workflow_id, sa.bindparam("workflow")))
    .returning(items)
)
_TOLD = (
    items.update()
    .values(is_news=False)
    .where(items.c.key == _KEY, items.c.state == sa.bindparam("as_told"))
    .where(items.c.round.is_not_distinct_from(sa.bindparam("of_round")))
)


@dataclass(frozen=True, slots=True)
class Item:
    """A post has no `claim` until it is read. With no `post`, there is nobody to reply to."""

    key: str
    state: State
    post: Post | None = None
    claim: Claim | None = None
    reason: str | None = None
    scope: str | None = None
    round: int | None = None
    record_hash: str | None = None
    workflow_id: str | None = None
    attempts: int = 0
    outages: int = 0
    interruptions: int = 0
    feed: str | None = None
    pending_id: str | None = None


def post_key(feed: str, post_id: str) -> str:
    return f"{feed}/{post_id}"


def claim_fields(claim: Claim) -> dict[str, Any]:
    return {"claim": claim.text, "claim_date": claim.date, "query_hash": claim.query_hash}


def item_from(row: sa.Row[Any]) -> Item:
    post = Post(row.post_id, row.title, row.content, row.author, row.posted_at, row.url) if row.feed else None
    return Item(
        row.key,
        State(row.state),
        post,
        Claim(row.claim, row.claim_date) if row.claim else None,
        row.reason,
        row.scope,
        row.round,
        row.record_hash,
        row.workflow_id,
        row.attempts,
        row.outages,
        row.interruptions,
        row.feed,
        row.pending_id,
    )


def update_held(connection: sa.Connection, key: str, owner: str, values: dict[str, Any]) -> None:
    """Write only while the item is still `owner`'s; otherwise fail the whole transaction."""
    if not connection.execute(_UPDATE_HELD, {"item": key, "holder": owner, **values}).rowcount:
        raise LockLostError(key)


def mark_told(connection: sa.Connection, told: Sequence[Item]) -> None:
    """An item that has changed since it was read stays news."""
    if told:
        states = [{"item": item.key, "as_told": item.state, "of_round": item.round} for item in told]
        connection.execute(_TOLD, states)


def move_to_round(connection: sa.Connection, item: Item, round: int, *, is_news: bool) -> bool:
    """False if another has moved the item since it was read."""
    unchanged = items.update().where(items.c.key == item.key, items.c.round == item.round)
    return bool(
        connection.execute(unchanged.values(round=round, is_news=is_news or items.c.is_news)).rowcount
    )


def forget_skipped(
    connection: sa.Connection, feed: str, why: str, *, posted_after: datetime.datetime
) -> None:
    """The posts whose reason ends so are new again when they are next listed."""
    skipped = items.delete().filter_by(feed=feed, state=State.SKIPPED)
    connection.execute(skipped.where(items.c.reason.endswith(why), items.c.posted_at > posted_after))


class Queue:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def submit(self, key: str, claim: Claim) -> bool:
        """Queue a claim that has no post. False if `key` is known."""
        with self._ledger.write() as connection:
            return insert_item(connection, key, **claim_fields(claim))

    def add_posts(self, feed: str, posts: Sequence[tuple[Post, str | None]]) -> None:
        """Each post comes with the reason to skip it, or None."""
        with self._ledger.write() as connection:
            for post, skip in posts:
                fields = {
                    "title": post.title,
                    "content": post.content[:SKIPPED_CHARACTERS] if skip else post.content,
                }
                fields |= {"feed": feed, "post_id": post.id}
                ending = {"state": State.SKIPPED, "reason": skip, "is_news": True} if skip else {}
                key = post_key(feed, post.id)
                insert_item(
                    connection,
                    key,
                    author=post.author,
                    url=post.url,
                    posted_at=post.created_at,
                    **fields,
                    **ending,
                )

    def states(self, keys: Sequence[str]) -> dict[str, State]:
        """The state of each key that is known."""
        found: dict[str, State] = {}
        for start in range(0, len(keys), 500):
            query = sa.select(items.c.key, items.c.state).where(items.c.key.in_(keys[start : start + 500]))
            found |= {key: State(state) for key, state in self._ledger.rows(query)}
        return found

    def get(self, key: str) -> Item | None:
        row = self._ledger.first(_GET, item=key)
        return item_from(row) if row else None

    def in_state(self, *states: State, limit: int | None = None) -> list[Item]:
        query = items.select().where(items.c.state.in_(states)).order_by(items.c.queued_at).limit(limit)
        return [item_from(row) for row in self._ledger.rows(query)]

    def news(self, *, with_claims: bool) -> tuple[list[Item], int, set[str]]:
        """The items that no report has told yet, how many are open, and the query hashes of both kinds."""
        is_open = items.c.state.in_(OPEN)
        claims = sa.select(items.c.query_hash).where(items.c.is_news | items.c.state.in_(UNDER_WAY))
        with self._ledger.read() as connection:
            rows = connection.execute(items.select().where(items.c.is_news).order_by(items.c.queued_at))
            return (
                [item_from(row) for row in rows],
                connection.scalar(sa.select(sa.func.count()).where(is_open)) or 0,
                set(connection.scalars(claims)) if with_claims else set(),
            )

    def put_off(self, limit: int) -> list[tuple[str, str]]:
        """The key of each item that waits for a reason, and the reason."""
        query = sa.select(items.c.key, items.c.reason).limit(limit)
        query = query.where(items.c.state == State.WAITING, items.c.reason.is_not(None))
        return [(key, reason) for key, reason in self._ledger.rows(query)]

    def settled_since(
        self, feed: str, scope: str, since: datetime.datetime, *, offset: int, limit: int
    ) -> list[Item]:
        """The settled posts that were queued after `since`, newest first."""
        query = items.select().where(*_settled_on(feed, scope), items.c.queued_at > since)
        rows = self._ledger.rows(query.order_by(items.c.queued_at.desc()).offset(offset).limit(limit))
        return [item_from(row) for row in rows]

    def superseded(self, feed: str, scope: str) -> list[tuple[Item, int]]:
        """Each settled post whose claim has a later round than the one that answered it, and the latest."""
        same_claim = (settlements.c.query_hash == items.c.query_hash) & (settlements.c.scope == items.c.scope)
        # Only second rounds and later can correct anything, and they are few.
        later = (settlements.c.round > 1, settlements.c.round > items.c.round)
        query = sa.select(items, settlements.c.round.label("later")).join(settlements, same_claim)
        query = query.where(*_settled_on(feed, scope), *later).order_by(settlements.c.round)
        return list({row.key: (item_from(row), row.later) for row in self._ledger.rows(query)}.values())

    def counts(self) -> dict[State, int]:
        return dict.fromkeys(State, 0) | self._ledger.count_by(items.c.state)

    def count_claim(self, query_hash: str) -> int:
        return self._ledger.scalar(_COUNT_CLAIM, query_hash=query_hash) or 0

    def unread(self, feed: str) -> list[Post]:
        """The posts that wait to be looked at for a claim, without their text."""
        query = sa.select(
            items.c.post_id, items.c.author, sa.func.coalesce(items.c.posted_at, items.c.queued_at)
        )
        query = query.where(*_FREE, items.c.feed == feed, items.c.claim.is_(None)).order_by(items.c.queued_at)
        return [
            Post(post_id, author=author, created_at=at) for post_id, author, at in self._ledger.rows(query)
        ]

    def last_served(self, feed: str) -> dict[str | None, datetime.datetime]:
        """When each author with a waiting post last had a claim taken. Posts with none share one turn."""
        waiting = sa.select(items.c.author).where(items.c.state == State.WAITING)
        has_waiting = items.c.author.in_(waiting) | items.c.author.is_(None)
        query = sa.select(items.c.author, sa.func.max(items.c.served_at)).group_by(items.c.author)
        query = query.where(items.c.feed == feed, has_waiting, items.c.served_at.is_not(None))
        return dict(self._ledger.rows(query))

    def last_read(self, feed: str) -> Post | None:
        """The newest post that could be read whole."""
        was_read = items.c.claim.is_not(None) | (items.c.state == State.NO_CLAIM)
        query = items.select().where(items.c.feed == feed, was_read).order_by(items.c.queued_at.desc())
        row = self._ledger.first(query.limit(1))
        return item_from(row).post if row else None

    def due(self, feeds: Sequence[str], limit: int, *, by: datetime.datetime) -> list[str]:
        """Claims to work on, with those that were put off to a time no later than `by`."""
        return self._ledger.column(_DUE, feeds=feeds, by=by, limit=limit)

    def make_due(self, *, but: Collection[str] = ()) -> None:
        """End every wait, as each run tries everything once, `but` on the feeds that it does not read."""
        put_off = items.update().where(*_FREE, items.c.retry_at.is_not(None))
        put_off = put_off.where(items.c.feed.is_(None) | items.c.feed.not_in(but))
        self._ledger.change(put_off.values(retry_at=None))

    def take(self, workflow_ids: Mapping[str, str], owner: str) -> list[Item]:
        """Give `owner` those of these items that are still free. An interrupted one keeps its workflow."""
        with self._ledger.write() as connection:
            rows = [
                connection.execute(
                    _TAKE, {"item": key, "by": now(), "owner": owner, "workflow": workflow}
                ).first()
                for key, workflow in sorted(workflow_ids.items())
            ]
        taken = {row.key: item_from(row) for row in rows if row}
        return [taken[key] for key in workflow_ids if key in taken]

    def has_interrupted(self, times: int) -> bool:
        """Whether a free item was interrupted so many times in a row."""
        query = sa.select(items.c.key).where(*_FREE, items.c.interruptions >= times).limit(1)
        return self._ledger.scalar(query) is not None

    def owners(self) -> list[str]:
        return self._ledger.column(sa.select(items.c.owner).where(items.c.owner.is_not(None)).distinct())

    def free(self, owner: str, *, but: Collection[str] = ()) -> int:
        """Take away what `owner` holds, for others to go on with."""
        held = items.update().where(items.c.owner == owner, items.c.key.not_in(but))
        return self._ledger.change(held.values(owner=None, interruptions=items.c.interruptions + 1))

    def unpark(self, name: str | None = None) -> int:
        """Queue a parked item again, by its key or its post's id; with no name, all of them."""
        parked = items.update().where(items.c.state == State.PARKED)
        if name is not None:
            parked = parked.where((items.c.key == name) | (items.c.post_id == name))
        fresh = {"state": State.WAITING, "attempts": 0, "outages": 0, "interruptions": 0, "retry_at": None}
        return self._ledger.change(parked.values(fresh))


def _settled_on(feed: str, scope: str) -> tuple[sa.ColumnElement[bool], ...]:
    return items.c.feed == feed, items.c.scope == scope, items.c.state == State.SETTLED


def insert_item(connection: sa.Connection, key: str, **fields: Any) -> bool:
    row = dict.fromkeys(("attempts", "outages", "interruptions"), 0)
    start = {"key": key, "state": State.WAITING, "queued_at": now(), "is_news": False}
    return upsert(connection, items, row | start | fields)
