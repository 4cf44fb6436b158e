"""Records, votes, settlements, assertions, batches and spend."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "records",
        sa.Column("record_hash", sa.Text, primary_key=True),
        sa.Column("query_hash", sa.Text, nullable=False, index=True),
        sa.Column("claim", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("confidence", sa.Integer, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("is_public", sa.Boolean, nullable=False),
        sa.Column("judged_at", sa.DateTime, nullable=False, index=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "votes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("query_hash", sa.Text, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("record_hash", sa.Text, sa.ForeignKey("records.record_hash"), nullable=False),
        sa.Column("is_open", sa.Boolean, nullable=False, index=True),
        sa.Index("ix_votes_query_hash_scope_round", "query_hash", "scope", "round"),
    )
    op.create_table(
        "settlements",
        sa.Column("query_hash", sa.Text, primary_key=True),
        sa.Column("scope", sa.Text, primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("claim", sa.Text, nullable=False),
        sa.Column("chain_id", sa.BigInteger, nullable=False),
        sa.Column("consumer", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("confidence", sa.Integer, nullable=False),
        sa.Column("model_count", sa.Integer, nullable=False),
        sa.Column("rejected", sa.Boolean, nullable=False),
        sa.Column("settled_at", sa.DateTime, nullable=False, index=True),
        sa.Column("block_number", sa.BigInteger, nullable=False),
        sa.Column("tx_hash", sa.Text, nullable=False),
        sa.Column("votes", sa.JSON, nullable=False),
        sa.Column("record_hash", sa.Text, sa.ForeignKey("records.record_hash"), index=True),
    )
    op.create_table(
        "jobs",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("record_hash", sa.Text, sa.ForeignKey("records.record_hash"), nullable=False),
        sa.Column("round", sa.Integer),
    )
    op.create_table(
        "batches",
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("finished_passes", sa.Integer, nullable=False),
    )
    op.create_table(
        "assertions",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("author", sa.Text, nullable=False, index=True),
        sa.Column("query_hash", sa.Text, nullable=False, index=True),
        sa.Column("asserted_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "spend",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("amount", sa.BigInteger, nullable=False),
    )
