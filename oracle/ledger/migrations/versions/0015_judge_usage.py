"""Each judge's tokens by day. They are counted with the track records, so those are counted again."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "judge_usage",
        sa.Column("day", sa.Date, primary_key=True),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("judge", "provider", "model")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("input_tokens", "output_tokens")),
    )
    op.execute("DELETE FROM judge_tallies")
    op.execute("DELETE FROM backlog WHERE reader = 'judges'")
    op.execute("INSERT INTO backlog (reader, key) SELECT 'judges', record_hash FROM records")
