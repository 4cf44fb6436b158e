"""The list says which verdicts were overturned, and which a person ruled on."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("listing", sa.Column("earlier", sa.Text))
    op.add_column("listing", sa.Column("is_ruling", sa.Boolean, nullable=False, server_default=sa.false()))
    overturned = sa.text("earlier IS NOT NULL")
    op.create_index(
        "ix_listing_overturned", "listing", ["id"], sqlite_where=overturned, postgresql_where=overturned
    )
    # This also lists the claims that a private check or a damaged record had hidden.
    op.execute("INSERT INTO backlog (reader, key) SELECT DISTINCT 'listing', query_hash FROM settlements")
