"""Beliefs, their sources and links, and what is kept to find contradictions quickly."""

import sqlalchemy as sa

from oracle.ledger.schema import Moment, metadata


def _belief(name: str, *, index: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey("beliefs.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, reference, primary_key=True, index=index)


# `key_hash` is shared by statements that differ only in case, and `stem_hash` by negations too.
beliefs = sa.Table(
    "beliefs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("query_hash", sa.Text, nullable=False, index=True, unique=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("context", sa.Text, index=True),
    sa.Column("key_hash", sa.BigInteger, nullable=False, index=True),
    sa.Column("stem_hash", sa.BigInteger, nullable=False),
    sa.Column("is_negated", sa.Boolean, nullable=False),
    sa.Column("changed_at", Moment, nullable=False, index=True),
    sa.Index("ix_beliefs_stem_hash_is_negated", "stem_hash", "is_negated"),
)

belief_sources = sa.Table(
    "belief_sources",
    metadata,
    _belief("belief"),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("citation", sa.Text, nullable=False),
    sa.Column("url", sa.Text),
    sa.Column("stance", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("weight", sa.Double, nullable=False),
    sa.Column("independence", sa.Double, nullable=False),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("origins", sa.JSON, nullable=False),
    sa.Column("is_derivative", sa.Boolean, nullable=False),
    sa.Column("is_checked", sa.Boolean, nullable=False),
    # How many rounds of the claim were settled when the source came. Clocks on chain drift from ours.
    sa.Column("rounds_before", sa.Integer, nullable=False),
)

belief_links = sa.Table(
    "belief_links",
    metadata,
    _belief("belief"),
    _belief("premise", index=True),
    sa.Column("inference", sa.Text, nullable=False),
)

belief_words = sa.Table(
    "belief_words", metadata, sa.Column("word", sa.Text, primary_key=True), _belief("belief", index=True)
)

belief_vectors = sa.Table(
    "belief_vectors",
    metadata,
    _belief("belief"),
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)

# What a judge said of two beliefs, stored under each of them.
belief_pairs = sa.Table(
    "belief_pairs",
    metadata,
    _belief("belief"),
    _belief("other", index=True),
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("contradicts", sa.Boolean, nullable=False),
)
