"""What waits for a person, and each decision."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "pending",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, index=True, unique=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "effect", "state")),
        *(sa.Column(name, sa.Text) for name in ("claim", "answer", "reply", "feed", "scope")),
        *(sa.Column(name, sa.Text, index=True) for name in ("query_hash", "record_hash", "item_key")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("details", "data")),
        sa.Column("round", sa.Integer),
        sa.Column("held_at", sa.DateTime, nullable=False),
        sa.Column("deadline", sa.DateTime),
        *(sa.Column(name, sa.Text) for name in ("decided_by", "edited_reply", "note")),
        sa.Column("decided_at", sa.DateTime),
        sa.Column("closed_at", sa.DateTime, index=True),
        sa.Column("message_id", sa.BigInteger, index=True),
    )
