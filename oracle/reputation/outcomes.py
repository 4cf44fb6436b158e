"""One outcome, and how it enters its subject's running totals."""

import datetime
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from oracle.ledger.reputation import outcomes, subjects
from oracle.ledger.schema import upsert
from oracle.reputation.score import Totals
from oracle.reputation.subjects import split_subject


class Status(StrEnum):
    VERIFIED = "verified"
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of one statement. `source` names the statement, so that it counts once."""

    subject: str
    source: str
    status: Status
    weight: float
    at: datetime.datetime
    text: str = ""
    is_easy: bool = False
    query_hash: str | None = None

    def added_to(self, totals: Totals, count: int = 1) -> Totals:
        verified = self.status is Status.VERIFIED
        return totals.plus(verified, self.weight, self.at.timestamp(), easy=self.is_easy, count=count)


def outcome_from(row: sa.Row[Any]) -> Outcome:
    return Outcome(**{**row._asdict(), "status": Status(row.status)})


def totals_from(row: sa.Row[Any] | None) -> Totals:
    return Totals(*(getattr(row, name) for name in Totals._fields)) if row else Totals()


def subject_row(connection: sa.Connection, subject: str) -> sa.Row[Any] | None:
    return connection.execute(sa.select(subjects).where(subjects.c.subject == subject)).first()


def stored_outcome(connection: sa.Connection, subject: str, source: str) -> Outcome | None:
    row = connection.execute(sa.select(outcomes).filter_by(subject=subject, source=source)).first()
    return outcome_from(row) if row else None


def apply_outcome(connection: sa.Connection, outcome: Outcome) -> None:
    """Store the outcome in place of its source's earlier one. An unverified one only withdraws that."""
    earlier = stored_outcome(connection, outcome.subject, outcome.source)
    later = None if outcome.status is Status.UNVERIFIED else outcome
    if earlier == later:
        return
    row = subject_row(connection, outcome.subject)
    totals = totals_from(row)
    for change, count in ((earlier, -1), (later, 1)):
        if change and not (row and row.reset_at and change.at <= row.reset_at):
            totals = change.added_to(totals, count)

    connection.execute(outcomes.delete().filter_by(subject=outcome.subject, source=outcome.source))
    if later:
        connection.execute(outcomes.insert(), asdict(later))
    save_totals(connection, outcome.subject, totals)


def save_totals(connection: sa.Connection, subject: str, totals: Totals, **more: object) -> None:
    values = totals._asdict() | more
    upsert(connection, subjects, {"subject": subject, "name": split_subject(subject)[1], **values}, values)
