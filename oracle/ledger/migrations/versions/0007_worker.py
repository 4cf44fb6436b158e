"""The worker's queue, replies, marks, runs and notices."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "queue",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("feed", sa.Text),
        sa.Column("post_id", sa.Text),
        sa.Column("author", sa.Text, index=True),
        sa.Column("title", sa.Text),
        sa.Column("content", sa.Text),
        sa.Column("url", sa.Text),
        sa.Column("posted_at", sa.DateTime),
        sa.Column("queued_at", sa.DateTime, nullable=False),
        sa.Column("state", sa.Text, nullable=False, index=True),
        sa.Column("reason", sa.Text),
        sa.Column("claim", sa.Text),
        sa.Column("claim_date", sa.Date),
        sa.Column("query_hash", sa.Text, index=True),
        sa.Column("served_at", sa.DateTime),
        sa.Column("scope", sa.Text),
        sa.Column("round", sa.Integer),
        sa.Column("record_hash", sa.Text),
        sa.Column("owner", sa.Text, index=True),
        sa.Column("workflow_id", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("outages", sa.Integer, nullable=False),
        sa.Column("interruptions", sa.Integer, nullable=False),
        sa.Column("retry_at", sa.DateTime),
        sa.Column("is_news", sa.Boolean, nullable=False, index=True),
    )
    op.create_table(
        "replies",
        sa.Column("item_key", sa.Text, sa.ForeignKey("queue.key"), primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("feed", sa.Text, nullable=False),
        sa.Column("post_id", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("corrects_round", sa.Integer),
        sa.Column("state", sa.Text, nullable=False, index=True),
        sa.Column("reason", sa.Text),
        sa.Column("comment_id", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("written_at", sa.DateTime, nullable=False, index=True),
        sa.Column("tried_at", sa.DateTime, index=True),
        sa.Column("retry_at", sa.DateTime),
    )
    op.create_table(
        "marks",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime),
        sa.Column("count", sa.Integer),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("worker", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False, index=True),
        sa.Column("finished_at", sa.DateTime),
        sa.Column("status", sa.Text, nullable=False, index=True),
        sa.Column("summary", sa.Text, nullable=False),
    )
    op.create_table(
        "notices",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
