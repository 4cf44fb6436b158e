"""Who vouched for which claim. Asking about a claim is no assertion."""

import datetime

import sqlalchemy as sa

from oracle.ledger.schema import Moment, metadata, upsert

assertions = sa.Table(
    "assertions",
    metadata,
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("author", sa.Text, nullable=False, index=True),
    sa.Column("query_hash", sa.Text, nullable=False, index=True),
    sa.Column("asserted_at", Moment, nullable=False),
)


def add_assertion(
    connection: sa.Connection, source: str, author: str, query_hash: str, asserted_at: datetime.datetime
) -> None:
    """`source` names the post, so that each one counts once."""
    row = {"source": source, "author": author, "query_hash": query_hash, "asserted_at": asserted_at}
    upsert(connection, assertions, row)
