"""Search results and pages, kept for a while, and the count of queries that were really sent."""

import datetime
import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from oracle.core.errors import OutageError
from oracle.core.evidence import Passage
from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata, now, upsert
from oracle.ledger.spend import Spend, add_spend, spent_so_far

# Part of each key, so that a release never reads an entry of another format.
_FORMAT = 1

search_cache = sa.Table(
    "search_cache",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("stored_at", Moment, nullable=False, index=True),
    sa.Column("passages", sa.LargeBinary, nullable=False),
)

_IS_EXPIRED = search_cache.c.stored_at <= sa.bindparam("oldest")
_GET = sa.select(search_cache.c.passages).where(search_cache.c.key == sa.bindparam("key"), ~_IS_EXPIRED)
_PRUNE = search_cache.delete().where(_IS_EXPIRED)


@dataclass(frozen=True, slots=True)
class SearchCache:
    ledger: Ledger
    lifetime: datetime.timedelta

    def get(self, key: str) -> list[Passage] | None:
        data = self.ledger.scalar(_GET, key=_digest(key), oldest=now() - self.lifetime)
        return None if data is None else [Passage(**fields) for fields in json.loads(zlib.decompress(data))]

    def put(self, key: str, passages: Sequence[Passage]) -> None:
        """Store an entry, and drop the expired ones, so that the cache stays small with no worker too."""
        data = zlib.compress(json.dumps([asdict(passage) for passage in passages]).encode())
        entry = {"stored_at": now(), "passages": data}
        with self.ledger.write() as connection:
            connection.execute(_PRUNE, {"oldest": now() - self.lifetime})
            upsert(connection, search_cache, {"key": _digest(key), **entry}, entry)

    def prune(self) -> int:
        """Delete what has outlived the lifetime, and say how many entries that was."""
        return self.ledger.change(_PRUNE, oldest=now() - self.lifetime)


def count_search(ledger: Ledger, daily_cap: int | None) -> None:
    """Count a query that is about to be sent, or refuse it if the day's cap is spent."""
    with ledger.write() as connection:
        # Adding first locks the row, so workers cannot share the last query; the error undoes it.
        add_spend(connection, Spend.SEARCHES, 1)
        if daily_cap is not None and spent_so_far(connection, Spend.SEARCHES) > daily_cap:
            raise OutageError(
                f"Today's {daily_cap:,} searches are spent. Raise evidence.daily_searches, or wait a day."
            )


def _digest(key: str) -> str:
    return hashlib.sha256(f"{_FORMAT} {key}".encode()).hexdigest()
