"""What the operator has used each UTC day, for the daily caps."""

from enum import StrEnum

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata, now, upsert

spend = sa.Table(
    "spend",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("amount", sa.BigInteger, nullable=False),
)


class Spend(StrEnum):
    TOKENS = "tokens"
    SEARCHES = "searches"
    GAS = "gas"
    # In gwei, as a day's wei would overflow the column at 9.2 ether.
    FEES_GWEI = "fees_gwei"


def add_spend(connection: sa.Connection, kind: Spend, amount: int) -> None:
    """Count inside the transaction that records the cause, so that it counts once."""
    if amount:
        row = {"day": now().date(), "kind": kind, "amount": amount}
        upsert(connection, spend, row, {"amount": spend.c.amount + amount})


def spent_today(ledger: Ledger, kind: Spend) -> int:
    with ledger.read() as connection:
        query = sa.select(spend.c.amount).where(spend.c.day == now().date(), spend.c.kind == kind)
        return int(connection.scalar(query) or 0)
