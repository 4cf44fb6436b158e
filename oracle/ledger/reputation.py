"""What came of authors' and agents' statements, and their running totals."""

import datetime
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.hook_totals import TOTALS_COLUMNS, StoredTotals
from oracle.ledger.schema import Moment, metadata, upsert

# Hooks read a row by key with the standard `sqlite3`, so `as_of` is in plain Unix seconds.
subjects = sa.Table(
    "subjects",
    metadata,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, index=True),
    sa.Column("credit", sa.Double, nullable=False),
    sa.Column("easy_credit", sa.Double, nullable=False),
    sa.Column("debit", sa.Double, nullable=False),
    sa.Column("verified", sa.Integer, nullable=False),
    sa.Column("contradicted", sa.Integer, nullable=False),
    sa.Column("as_of", sa.Double, nullable=False),
    sa.Column("reset_at", Moment),
)

outcomes = sa.Table(
    "outcomes",
    metadata,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("weight", sa.Double, nullable=False),
    sa.Column("at", Moment, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("is_easy", sa.Boolean, nullable=False),
    sa.Column("query_hash", sa.Text),
    sa.Index("ix_outcomes_subject_at", "subject", "at"),
)


class Status(StrEnum):
    VERIFIED = "verified"
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"


@dataclass(frozen=True, slots=True)
class ScoredStatement:
    """What came of one statement. `source` names the statement, so that it counts once."""

    subject: str
    source: str
    status: Status
    weight: float
    at: datetime.datetime
    text: str = ""
    is_easy: bool = False
    query_hash: str | None = None


def totals_of(
    connection: sa.Connection, subject: str
) -> tuple[StoredTotals | tuple[()], datetime.datetime | None]:
    """The subject's totals, which are empty for a stranger, and when it was last reset."""
    query = sa.select(*subjects.c[TOTALS_COLUMNS], subjects.c.reset_at).filter_by(subject=subject)
    row: Any = connection.execute(query).first()
    return (row[:-1], row.reset_at) if row else ((), None)


def all_totals(ledger: Ledger, name: str | None) -> dict[str, StoredTotals]:
    """Of each subject, or of those with this name."""
    query = sa.select(subjects.c.subject, *subjects.c[TOTALS_COLUMNS])
    rows: Any = ledger.rows(query if name is None else query.filter_by(name=name))
    return {row[0]: row[1:] for row in rows}


def save_totals(
    connection: sa.Connection,
    subject: str,
    name: str,
    totals: StoredTotals,
    reset_at: datetime.datetime | None,
) -> None:
    values = dict(zip(TOTALS_COLUMNS, totals, strict=True), reset_at=reset_at)
    upsert(connection, subjects, {"subject": subject, "name": name, **values}, values)


def statements_of(
    connection: sa.Connection, subject: str, source: str | None = None
) -> list[ScoredStatement]:
    """All the subject's, oldest first, or only the one from `source`."""
    query = outcomes.select().filter_by(subject=subject)
    query = query.order_by(*outcomes.c["at", "source"]) if source is None else query.filter_by(source=source)
    rows = connection.execute(query)
    return [ScoredStatement(**{**row._asdict(), "status": Status(row.status)}) for row in rows]


def replace_statement(connection: sa.Connection, statement: ScoredStatement) -> None:
    """Store it in place of its source's earlier one. An unverified one only removes that."""
    connection.execute(outcomes.delete().filter_by(subject=statement.subject, source=statement.source))
    if statement.status is not Status.UNVERIFIED:
        connection.execute(outcomes.insert(), asdict(statement))


def was_verified(connection: sa.Connection, statement: ScoredStatement, within: datetime.timedelta) -> bool:
    """Whether the subject earned full credit for the same text, from another source near in time."""
    same = sa.select(outcomes.c.source).filter_by(
        subject=statement.subject, status=Status.VERIFIED, text=statement.text, is_easy=False
    )
    near = outcomes.c.at.between(statement.at - within, statement.at + within)
    return connection.scalar(same.where(near, outcomes.c.source != statement.source).limit(1)) is not None
