"""What was judged and settled, as beliefs, scores and pages read it."""

import datetime
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa

from oracle.core.consensus import Reason
from oracle.core.errors import InputError
from oracle.core.record import Record, parse_record
from oracle.ledger.database import Ledger
from oracle.ledger.verdicts import records, settlements


class SettledRound(NamedTuple):
    query_hash: str
    claim: str
    round: int
    answer: str
    confidence: int
    model_count: int
    rejected: bool
    settled_at: datetime.datetime
    record_hash: str | None


class RecordSummary(NamedTuple):
    record_hash: str
    claim: str
    reason: str | None
    judged_at: datetime.datetime


ROUNDS = sa.select(*settlements.c[SettledRound._fields]).order_by(*settlements.c["settled_at", "round"])


def rounds_of(connection: sa.Connection, query_hash: str) -> list[SettledRound]:
    """On every deployment, oldest first."""
    return [SettledRound(*row) for row in connection.execute(ROUNDS.filter_by(query_hash=query_hash))]


def records_of(connection: sa.Connection, query_hash: str) -> list[RecordSummary]:
    """Oldest first, without those of outages."""
    query = sa.select(*records.c[RecordSummary._fields]).order_by(records.c.judged_at)
    query = query.where(records.c.query_hash == query_hash, records.c.reason.is_distinct_from(Reason.OUTAGE))
    return [RecordSummary(*row) for row in connection.execute(query)]


def latest_records(ledger: Ledger, limit: int) -> list[Record]:
    """The newest first, without those that cannot be read."""
    found = []
    for data in ledger.column(sa.select(records.c.data).order_by(records.c.judged_at.desc()).limit(limit)):
        with suppress(InputError):
            found.append(parse_record(data))
    return found


def last_judged_at(ledger: Ledger) -> datetime.datetime | None:
    return ledger.scalar(sa.select(sa.func.max(records.c.judged_at)))
