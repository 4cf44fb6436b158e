"""Who vouched for which claim. Asking about a claim is no assertion."""

import datetime
from collections import defaultdict
from typing import NamedTuple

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


class StoredAssertion(NamedTuple):
    source: str
    author: str
    query_hash: str
    asserted_at: datetime.datetime


def add_assertion(
    connection: sa.Connection, source: str, author: str, query_hash: str, asserted_at: datetime.datetime
) -> None:
    """`source` names the post, so that each one counts once."""
    row = {"source": source, "author": author, "query_hash": query_hash, "asserted_at": asserted_at}
    upsert(connection, assertions, row)


def assertions_of(connection: sa.Connection, query_hashes: list[str]) -> dict[str, list[StoredAssertion]]:
    """Of each of these claims that anyone asserted, oldest first."""
    found = defaultdict(list)
    query = assertions.select().where(assertions.c.query_hash.in_(query_hashes))
    for row in connection.execute(query.order_by(assertions.c.asserted_at, assertions.c.source)):
        found[row.query_hash].append(StoredAssertion(*row))
    return found
