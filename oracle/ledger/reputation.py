"""Authors' and agents' outcomes and running totals, and judges' track records."""

import sqlalchemy as sa

from oracle.ledger.schema import Moment, metadata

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

judge_tallies = sa.Table(
    "judge_tallies",
    metadata,
    sa.Column("judge", sa.Text, primary_key=True),
    sa.Column("ballots", sa.Integer, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("outages", sa.Integer, nullable=False),
    sa.Column("compared", sa.Integer, nullable=False),
    sa.Column("agreed", sa.Integer, nullable=False),
    sa.Column("quotes", sa.Integer, nullable=False),
    sa.Column("invented_quotes", sa.Integer, nullable=False),
)
