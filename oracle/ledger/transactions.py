"""Signed transactions, stored before they are sent."""

import datetime
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict

import sqlalchemy as sa

from oracle.chain.journal import Attempt, State
from oracle.ledger.database import Ledger
from oracle.ledger.locks import Lock
from oracle.ledger.schema import Moment, metadata, now
from oracle.ledger.spend import Spend, add_spend, spent_today

_KEPT_FOR = datetime.timedelta(days=30)
_GWEI = 10**9

transactions = sa.Table(
    "transactions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("network", sa.Text, nullable=False),
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("tx_hash", sa.Text, nullable=False),
    sa.Column("series", sa.Text, nullable=False, index=True),
    sa.Column("key", sa.Text, index=True),
    sa.Column("intents", sa.JSON, nullable=False),
    sa.Column("fields", sa.JSON, nullable=False),
    sa.Column("raw", sa.LargeBinary, nullable=False),
    sa.Column("signed_at", Moment, nullable=False, index=True),
    sa.Column("state", sa.Text, nullable=False, index=True),
)
_columns = transactions.c
_is_pending = _columns.state == State.PENDING


class Transactions:
    """The ledger as the sender's `Journal`. Fees in `play_money` stay out of the day's spend."""

    def __init__(self, ledger: Ledger, network: str, sender: str, *, play_money: bool = False) -> None:
        self._ledger = ledger
        self._owner = {"network": network, "sender": sender}
        self._ours = sa.and_(_columns.network == network, _columns.sender == sender)
        self._play_money = play_money

    def lock(self) -> AbstractContextManager[Lock]:
        return self._ledger.lock(f"the nonce of {self._owner['sender']}")

    def add(self, attempt: Attempt, key: str | None = None) -> None:
        # The same call at the same nonce and fees has the hash of a series that was given up.
        given_up = sa.and_(_columns.series == attempt.tx_hash, ~_is_pending)
        old = sa.and_(_columns.signed_at < now() - _KEPT_FOR, ~_is_pending)
        with self._ledger.write() as connection:
            connection.execute(transactions.delete().where(self._ours, sa.or_(given_up, old)))
            connection.execute(transactions.insert(), asdict(attempt) | self._owner | {"key": key})

    def pending(self) -> Sequence[Sequence[Attempt]]:
        grouped: dict[str, list[Attempt]] = {}
        for attempt in self._attempts(_is_pending):
            grouped.setdefault(attempt.series, []).append(attempt)
        return sorted(grouped.values(), key=lambda attempts: attempts[0].nonce)

    def mined(self, most: int) -> Sequence[Attempt]:
        latest = sa.select(_columns.id).where(self._ours, _columns.state == State.MINED)
        return self._attempts(_columns.id.in_(latest.order_by(_columns.id.desc()).limit(most)))

    def series(self, series: str) -> Sequence[Attempt]:
        return self._attempts(_columns.series == series)

    def series_for(self, key: str) -> str | None:
        found = self._attempts(_columns.key == key)
        return found[-1].series if found else None

    def forget(self, series: str) -> None:
        self._ledger.change(self._update(_columns.series == series).values(key=None))

    def mark_mined(self, attempt: Attempt, gas_used: int, fee_wei: int) -> None:
        in_series = _columns.series == attempt.series
        winner = self._update(in_series, _columns.tx_hash == attempt.tx_hash, _columns.state != State.MINED)
        with self._ledger.write() as connection:
            if connection.execute(winner.values(state=State.MINED)).rowcount:
                add_spend(connection, Spend.GAS, gas_used)
                add_spend(connection, Spend.FEES_GWEI, 0 if self._play_money else -(-fee_wei // _GWEI))
            connection.execute(self._update(in_series, _is_pending).values(state=State.LOST))

    def mark_lost(self, series: str) -> None:
        self._ledger.change(self._update(_columns.series == series, _is_pending).values(state=State.LOST))

    def reopen(self, series: str) -> None:
        self._ledger.change(self._update(_columns.series == series).values(state=State.PENDING))

    def fees_today_wei(self) -> int:
        return spent_today(self._ledger, Spend.FEES_GWEI) * _GWEI

    def _update(self, *conditions: sa.ColumnElement[bool]) -> sa.Update:
        return transactions.update().where(self._ours, *conditions)

    def _attempts(self, condition: sa.ColumnElement[bool]) -> list[Attempt]:
        query = sa.select(transactions).where(self._ours, condition).order_by(_columns.id)
        return [
            Attempt(
                row.tx_hash,
                row.series,
                tuple(row.intents),
                row.fields,
                row.raw,
                row.signed_at,
                State(row.state),
            )
            for row in self._ledger.rows(query)
        ]
