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

_TODAY = (spend.c.day == sa.bindparam("today"), spend.c.kind == sa.bindparam("of_kind"))
_SPENT = sa.select(spend.c.amount).where(*_TODAY)
_ADD = spend.update().where(*_TODAY).values(amount=spend.c.amount + sa.bindparam("more"))


class Spend(StrEnum):
    TOKENS = "tokens"
    SEARCHES = "searches"
    GAS = "gas"
    # In gwei, as a day's wei would overflow the column at 9.2 ether.
    FEES_GWEI = "fees_gwei"
    # The most that work on requests which earn nothing can have cost.
    UNPAID_GWEI = "unpaid_gwei"


def add_spend(connection: sa.Connection, kind: Spend, amount: int) -> None:
    """Count inside the transaction that records the cause, so that it counts once."""
    today = now().date()
    if amount and not connection.execute(_ADD, {"today": today, "of_kind": kind, "more": amount}).rowcount:
        row = {"day": today, "kind": kind, "amount": amount}
        upsert(connection, spend, row, {"amount": spend.c.amount + amount})


def spent_today(ledger: Ledger, kind: Spend) -> int:
    with ledger.read() as connection:
        return spent_so_far(connection, kind)


def spent_in_all(ledger: Ledger) -> dict[str, int]:
    """The total of each kind, over all days."""
    totals = sa.select(spend.c.kind, sa.func.sum(spend.c.amount)).group_by(spend.c.kind)
    return {kind: int(amount) for kind, amount in ledger.rows(totals)}


def spent_so_far(connection: sa.Connection, kind: Spend) -> int:
    """Today's amount, with what this transaction has added."""
    return int(connection.scalar(_SPENT, {"today": now().date(), "of_kind": kind}) or 0)
