"""The cache of search results and pages."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "search_cache",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("stored_at", sa.DateTime, nullable=False, index=True),
        sa.Column("passages", sa.LargeBinary, nullable=False),
    )
