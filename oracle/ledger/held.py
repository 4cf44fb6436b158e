"""How the pending list bears on the queue, the replies and the rounds."""

from typing import Any

import sqlalchemy as sa

from oracle.core.approval import Kind, Pending, Standing
from oracle.core.record import Record
from oracle.ledger.database import Ledger
from oracle.ledger.pending import IS_OPEN, IS_VERDICT, PendingList, close, is_waiting, pending
from oracle.ledger.pins import pins
from oracle.ledger.queue import State, items
from oracle.ledger.replies import ReplyState, StoredReply, replies
from oracle.ledger.verdicts import settlements

OVERTAKEN = "A correction has taken its place."
_ON_ROUND = (
    IS_VERDICT,
    *(pending.c[name] == sa.bindparam(name) for name in ("query_hash", "scope", "round")),
)
_ANY_ON_ROUND = sa.select(pending.c.id).where(*_ON_ROUND).limit(1)
_HELD_REPLIES = sa.select(pending.c.key, pending.c.round, pending.c.answer).where(
    IS_OPEN, pending.c.kind == Kind.REPLY, pending.c.item_key == sa.bindparam("item")
)
_ANY_OPEN = sa.select(pending.c.id).where(IS_OPEN, IS_VERDICT).limit(1)
_ANY_HELD = sa.select(items.c.key).where(items.c.state == State.HELD).limit(1)
_APPROVED_REPLY = (
    sa.select(sa.func.coalesce(pending.c.edited_reply, pending.c.reply))
    .where(pending.c.item_key == sa.bindparam("item"), pending.c.record_hash == sa.bindparam("record"))
    .where(pending.c.kind == Kind.VERDICT, pending.c.state == Standing.APPROVED)
    .order_by(pending.c.decided_at.desc())
    .limit(1)
)


def approved_reply(connection: sa.Connection, reply: StoredReply, record: Record) -> str | None:
    """The text that was approved for this post together with the record's verdict."""
    text: str | None = connection.scalar(
        _APPROVED_REPLY, {"item": reply.item_key, "record": record.record_hash}
    )
    return text


def end_hold(connection: sa.Connection, entry: Pending, **values: Any) -> None:
    held = replies.update().filter_by(item_key=entry.item_key, round=entry.round, state=ReplyState.HELD)
    connection.execute(held.values(values))


def withdraw_replies(connection: sa.Connection, item_key: str, why: str, *, but: str | None = None) -> None:
    """Take back the item's held replies, approved or not, except one whose answer is `but`."""
    for key, round, answer in connection.execute(_HELD_REPLIES, {"item": item_key}).all():
        if answer != but and close(connection, key, why):
            held = replies.update().filter_by(item_key=item_key, round=round, state=ReplyState.HELD)
            connection.execute(held.values(state=ReplyState.WITHHELD, reason=why))


class HeldWork:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._entries = PendingList(ledger)

    def on_round(self, scope: str, query_hash: str, round: int) -> list[Pending]:
        """The verdicts and votes that were ever held for this round, oldest first."""
        this = {"scope": scope, "query_hash": query_hash, "round": round}
        # Every claim asks, and for nearly all the prepared statement says no.
        if not self._ledger.scalar(_ANY_ON_ROUND, **this):
            return []
        return self._entries.where(IS_VERDICT, *(pending.c[name] == value for name, value in this.items()))

    def in_polls(self, scope: str) -> list[Pending]:
        return self._entries.where(IS_OPEN, pending.c.kind == Kind.VOTE, pending.c.scope == scope)

    def latest_on(self, record: Record) -> Pending:
        return self._entries.where(IS_VERDICT, pending.c.record_hash == record.record_hash)[-1]

    def any_verdicts(self) -> bool:
        return self._ledger.scalar(_ANY_OPEN) is not None

    def close_ended(self) -> None:
        """Close each held verdict that is rejected or corrected, or whose round is now settled."""
        same = [settlements.c[name] == pending.c[name] for name in ("query_hash", "scope")]
        settled = sa.select(
            pending.c.key, pending.c.round, pending.c.record_hash == settlements.c.record_hash
        )
        settled = settled.join(settlements, sa.and_(*same, settlements.c.round >= pending.c.round))
        for key, round, is_ours in self._ledger.rows(
            settled.where(IS_OPEN, IS_VERDICT).order_by(settlements.c.round)
        ):
            note = f"Round {round} is settled." if is_ours else f"Round {round} was settled without it."
            self._entries.close(key, note)
        is_corrected = sa.exists().where(
            pins.c.query_hash == pending.c.query_hash, pins.c.made_at > pending.c.held_at
        )
        for entry in self._entries.where(IS_OPEN, IS_VERDICT, is_corrected):
            self._entries.close(entry.key, OVERTAKEN)
        is_rejected = (pending.c.kind == Kind.VERDICT) & (pending.c.state == Standing.REJECTED)
        for entry in self._entries.where(IS_OPEN, is_rejected):
            self._entries.close(entry.key, "Nothing was signed.")

    def wake_items(self) -> None:
        """Queue again each held item whose entry no longer waits."""
        if not self._ledger.scalar(_ANY_HELD):
            return
        still_waits = sa.exists().where(pending.c.id == items.c.pending_id, is_waiting())
        due = (items.c.state == State.HELD, ~still_waits)
        if self._ledger.scalar(sa.select(items.c.key).where(*due).limit(1)):
            self._ledger.change(items.update().where(*due).values(state=State.WAITING, reason=None))
