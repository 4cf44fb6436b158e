"""Beliefs, with their sources, links, words, vectors and judged pairs."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _belief(name: str, *, index: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey("beliefs.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, reference, primary_key=True, index=index)


def upgrade() -> None:
    op.create_table(
        "beliefs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("query_hash", sa.Text, nullable=False, index=True, unique=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("context", sa.Text, index=True),
        sa.Column("key_hash", sa.BigInteger, nullable=False, index=True),
        sa.Column("stem_hash", sa.BigInteger, nullable=False),
        sa.Column("is_negated", sa.Boolean, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False, index=True),
        sa.Index("ix_beliefs_stem_hash_is_negated", "stem_hash", "is_negated"),
    )
    op.create_table(
        "belief_sources",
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
        sa.Column("rounds_before", sa.Integer, nullable=False),
    )
    op.create_table(
        "belief_links",
        _belief("belief"),
        _belief("premise", index=True),
        sa.Column("inference", sa.Text, nullable=False),
    )
    op.create_table(
        "belief_words", sa.Column("word", sa.Text, primary_key=True), _belief("belief", index=True)
    )
    op.create_table(
        "belief_vectors",
        _belief("belief"),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "belief_pairs",
        _belief("belief"),
        _belief("other", index=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("contradicts", sa.Boolean, nullable=False),
    )
