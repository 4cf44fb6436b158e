"""The list of what waits for a person. Rows stay for good, as the record of who decided what."""

import datetime
import secrets
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from oracle.core.approval import Kind, Pending, Proposal, Standing
from oracle.core.text import storable
from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata, now, upsert

# Ids are random, so that a slip of one digit, or a button from another ledger's days, decides nothing.
pending = sa.Table(
    "pending",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, index=True, unique=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "effect", "state")),
    *(sa.Column(name, sa.Text) for name in ("claim", "answer", "reply", "feed", "scope")),
    *(sa.Column(name, sa.Text, index=True) for name in ("query_hash", "record_hash", "item_key")),
    *(sa.Column(name, sa.JSON, nullable=False) for name in ("details", "data")),
    sa.Column("round", sa.Integer),
    sa.Column("held_at", Moment, nullable=False),
    sa.Column("deadline", Moment),
    *(sa.Column(name, sa.Text) for name in ("decided_by", "edited_reply", "note")),
    sa.Column("decided_at", Moment),
    sa.Column("closed_at", Moment, index=True),
    # The Telegram message that still shows it as waiting.
    sa.Column("message_id", sa.BigInteger, index=True),
)

_ID_BYTES = 5
_ENTRIES = sa.select(*(pending.c[field.name] for field in fields(Pending))).order_by(
    pending.c.held_at, pending.c.key
)
IS_OPEN = pending.c.closed_at.is_(None)
IS_VERDICT = (pending.c.kind == Kind.VERDICT) | (pending.c.kind == Kind.VOTE)


def is_waiting() -> sa.ColumnElement[bool]:
    in_time = pending.c.deadline.is_(None) | (pending.c.deadline > now())
    return IS_OPEN & (pending.c.state == Standing.WAITING) & in_time


def propose(connection: sa.Connection, proposal: Proposal) -> bool:
    """False if its key is on the list already, in whatever state."""
    row = {field.name: getattr(proposal, field.name) for field in fields(Proposal)}
    row |= {name: storable(value) for name, value in row.items() if type(value) is str}
    row["details"] = {label: storable(text) for label, text in proposal.details.items()}
    start = {"id": secrets.token_hex(_ID_BYTES), "state": Standing.WAITING, "held_at": now()}
    return upsert(connection, pending, row | start)


def close(connection: sa.Connection, key: str, note: str, *, lapsed: bool = False) -> bool:
    """End an entry, in the transaction that carries it out. True for the one caller who does.

    A decision stays as it was made. An entry with none has lapsed, or is withdrawn.
    """
    state = sa.case(
        (pending.c.state != Standing.WAITING, pending.c.state),
        (is_waiting() & sa.literal(not lapsed), Standing.WITHDRAWN.value),
        else_=Standing.LAPSED.value,
    )
    closing = pending.update().where(pending.c.key == key, IS_OPEN)
    return bool(
        connection.execute(closing.values(state=state, closed_at=now(), note=storable(note))).rowcount
    )


class PendingList:
    """Lists give the oldest first, except that what waits goes by its deadline."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def add(self, proposal: Proposal) -> Pending:
        """The entry with this key as it stands, which is new only the first time."""
        with self._ledger.write() as connection:
            propose(connection, proposal)
        return self.where(pending.c.key == proposal.key)[0]

    def get(self, id: str) -> Pending | None:
        return next(iter(self.where(pending.c.id == storable(id))), None)

    def find(self, key: str) -> Pending | None:
        return next(iter(self.where(pending.c.key == key)), None)

    def waiting(self, *kinds: Kind, limit: int | None = None) -> list[Pending]:
        return self.most_urgent(is_waiting(), _of(kinds), limit=limit)

    def count_waiting(self) -> dict[Kind, int]:
        query = sa.select(pending.c.kind, sa.func.count()).where(is_waiting()).group_by(pending.c.kind)
        return {Kind(kind): count for kind, count in self._ledger.rows(query.order_by(pending.c.kind))}

    def held_since(self, start: datetime.datetime, *kinds: Kind) -> list[Pending]:
        return self.where(pending.c.held_at > start, _of(kinds))

    def unclosed(self, *kinds: Kind) -> list[Pending]:
        return self.where(IS_OPEN, _of(kinds))

    def to_carry_out(self, *kinds: Kind) -> list[Pending]:
        """Those that are approved, rejected or lapsed, and that nobody has closed yet."""
        return self.where(IS_OPEN, ~is_waiting(), _of(kinds))

    def past(self, limit: int | None = None) -> list[Pending]:
        """Those that no longer wait, the latest first."""
        ended = sa.func.coalesce(pending.c.decided_at, pending.c.closed_at, pending.c.deadline)
        query = _ENTRIES.where(~is_waiting()).order_by(None).order_by(ended.desc()).limit(limit)
        return [_entry(row) for row in self._ledger.rows(query)]

    def decide(self, id: str, state: Standing, by: str, edited_reply: str | None = None) -> bool:
        """True for the one decision that counts: the first, and in time."""
        decision = {"state": state, "decided_by": storable(by), "edited_reply": edited_reply}
        deciding = pending.update().where(pending.c.id == id, is_waiting())
        return bool(self._ledger.change(deciding.values(**decision, decided_at=now())))

    def close(self, key: str, note: str, *, lapsed: bool = False) -> bool:
        with self._ledger.write() as connection:
            return close(connection, key, note, lapsed=lapsed)

    def where(self, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Pending]:
        """For the other modules of this package."""
        return [_entry(row) for row in self._ledger.rows(_ENTRIES.where(*conditions).limit(limit))]

    def most_urgent(self, *conditions: sa.ColumnElement[bool], limit: int | None) -> list[Pending]:
        order = (pending.c.deadline.nulls_last(), pending.c.held_at)
        query = _ENTRIES.where(*conditions).order_by(None).order_by(*order).limit(limit)
        return [_entry(row) for row in self._ledger.rows(query)]


def _of(kinds: tuple[Kind, ...]) -> sa.ColumnElement[bool]:
    return pending.c.kind.in_(kinds) if kinds else sa.true()


def _entry(row: sa.Row[Any]) -> Pending:
    has_lapsed = row.state == Standing.WAITING and row.deadline and row.deadline <= now()
    state = Standing.LAPSED if has_lapsed else Standing(row.state)
    return Pending(**{**row._asdict(), "kind": Kind(row.kind), "state": state})
