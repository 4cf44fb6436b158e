"""How a scored statement enters its subject's running totals."""

from oracle.ledger import Connection
from oracle.ledger.reputation import (
    ScoredStatement,
    Status,
    replace_statement,
    save_totals,
    statements_of,
    totals_of,
)
from oracle.reputation.score import Totals
from oracle.reputation.subjects import split_subject


def added(totals: Totals, statement: ScoredStatement, count: int = 1) -> Totals:
    verified, time = statement.status is Status.VERIFIED, statement.at.timestamp()
    return totals.plus(verified, statement.weight, time, easy=statement.is_easy, count=count)


def apply_statement(connection: Connection, statement: ScoredStatement) -> None:
    """Count it in place of its source's earlier one. An unverified one only withdraws that."""
    subject = statement.subject
    earlier = statements_of(connection, subject, statement.source)
    later = [] if statement.status is Status.UNVERIFIED else [statement]
    if earlier == later:
        return
    stored, reset_at = totals_of(connection, subject)
    totals = Totals(*stored)
    for changes, count in ((earlier, -1), (later, 1)):
        if changes and not (reset_at and changes[0].at <= reset_at):
            totals = added(totals, changes[0], count)
    replace_statement(connection, statement)
    save_totals(connection, subject, split_subject(subject)[1], totals, reset_at)
