"""Agents' sessions, and their claims about their own work."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "agent_sessions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("host_id", sa.Text, nullable=False, index=True),
        sa.Column("subject", sa.Text, nullable=False, index=True),
        sa.Column("last_at", sa.DateTime, nullable=False, index=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("verified", "contradicted", "unverified")),
    )
    op.create_table(
        "work_claims",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("session", sa.Text, sa.ForeignKey("agent_sessions.id"), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("type", "text", "status", "reason")),
        sa.Column("target", sa.Text),
        sa.Column("line", sa.Integer),
        sa.Column("receipts", sa.JSON, nullable=False),
        sa.Column("asked", sa.Boolean, nullable=False),
        sa.Index("ix_work_claims_session_position", "session", "position"),
    )
