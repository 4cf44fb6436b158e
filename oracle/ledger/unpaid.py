"""What work on strangers' requests has cost today, and which requests a worker need not read again."""

from dataclasses import asdict, dataclass

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata, upsert
from oracle.ledger.spend import Spend, add_spend, spent_so_far, spent_today

sleeping_requests = sa.Table(
    "sleeping_requests",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("block_number", sa.BigInteger, nullable=False),
    sa.Column("block_hash", sa.Text, nullable=False),
    sa.Column("wake_times", sa.JSON, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Sleeping:
    """Each request's id and chain time to wake, which hold under these `terms` while this block stands."""

    terms: str
    block_number: int
    block_hash: str
    wake_times: dict[int, int]


class UnpaidWork:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def spent_today(self, kind: Spend) -> int:
        return spent_today(self._ledger, kind)

    def charge(self, gwei: int, limit_gwei: int) -> bool:
        """Count this against the day's allowance, unless it would pass the limit."""
        with self._ledger.write() as connection:
            # Adding first locks the row, so that workers who share the ledger cannot overshoot together.
            add_spend(connection, Spend.UNPAID_GWEI, gwei)
            fits = spent_so_far(connection, Spend.UNPAID_GWEI) <= limit_gwei
            if not fits:
                add_spend(connection, Spend.UNPAID_GWEI, -gwei)
        return fits

    def sleeping(self, scope: str) -> Sleeping | None:
        if (row := self._ledger.first(sleeping_requests.select().filter_by(scope=scope))) is None:
            return None
        wake_times = {int(number): time for number, time in row.wake_times.items()}
        return Sleeping(row.terms, row.block_number, row.block_hash, wake_times)

    def save_sleeping(self, scope: str, sleeping: Sleeping) -> None:
        with self._ledger.write() as connection:
            upsert(connection, sleeping_requests, asdict(sleeping) | {"scope": scope}, asdict(sleeping))
