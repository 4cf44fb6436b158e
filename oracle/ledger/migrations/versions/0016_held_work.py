"""The entry that a held item waits on, and each reply's answer, which an edited text may not state."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("queue", sa.Column("pending_id", sa.Text))
    op.add_column("replies", sa.Column("answer", sa.Text))
    replies = sa.table("replies", sa.column("text", sa.Text), sa.column("answer", sa.Text))
    for answer in ("TRUE", "FALSE", "UNVERIFIABLE"):
        says_it = replies.c.text.startswith(f"VerifyMe verdict: {answer}")
        op.execute(replies.update().where(says_it).values(answer=answer))
