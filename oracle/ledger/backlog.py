"""What the main job has written, and the parts that derive from it have yet to see.

Database triggers fill the backlog, so the main job knows nothing of its readers, and a reader
misses no row, in whatever order transactions commit.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata

_BATCH = 200

backlog = sa.Table(
    "backlog",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("reader", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Index("ix_backlog_reader_id", "reader", "id"),
)


class Reader(StrEnum):
    """Judges' track records are told of record hashes, and the others of query hashes."""

    SCORES = "scores"
    JUDGES = "judges"
    BELIEFS = "beliefs"
    LISTING = "listing"


@contextmanager
def write_alone(ledger: Ledger, reader: Reader) -> Iterator[sa.Connection]:
    """A transaction that no other writer of this reader's tables overlaps, as is always so on SQLite."""
    with ledger.write() as connection:
        if ledger.is_postgres:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(reader.encode()))))
        yield connection


def drain(ledger: Ledger, reader: Reader, handle: Callable[[sa.Connection, list[str]], None]) -> None:
    """Hand over the waiting keys in batches. Each leaves the backlog in the transaction that handles it."""
    waiting = sa.select(backlog.c.id, backlog.c.key).where(backlog.c.reader == reader).order_by(backlog.c.id)
    while ledger.rows(waiting.limit(1)):
        with write_alone(ledger, reader) as connection:
            rows = connection.execute(waiting.limit(_BATCH)).all()
            handle(connection, list(dict.fromkeys(row.key for row in rows)))
            connection.execute(backlog.delete().where(backlog.c.id.in_([row.id for row in rows])))
