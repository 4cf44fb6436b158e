"""Votes in polls, each round's tally, and the requests that jobs wait for."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("votes", sa.Column("poll", sa.Integer, nullable=False, server_default="0"))
    op.add_column("votes", sa.Column("lapse", sa.Text))
    op.add_column("settlements", sa.Column("tally", sa.JSON))
    op.create_table(
        "asks",
        sa.Column("query_hash", sa.Text, primary_key=True),
        sa.Column("scope", sa.Text, primary_key=True),
        sa.Column("job_key", sa.Text, primary_key=True),
        sa.Column("grounds", sa.Text, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("request_id", sa.BigInteger),
    )
