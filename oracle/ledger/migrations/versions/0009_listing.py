"""The list of standing verdicts, its full-text index, and the triggers that keep both up to date."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_NOTE = "INSERT INTO backlog (reader, key) VALUES ('listing', NEW.query_hash);"


def upgrade() -> None:
    op.create_table(
        "listing",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("query_hash", sa.Text, nullable=False, index=True, unique=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("claim", "answer", "quote", "origin")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("confidence", "round")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("rejected", "is_public", "is_trial")),
        sa.Column("settled_at", sa.DateTime, nullable=False),
        *(sa.Index(f"ix_listing_{name}_id", name, "id") for name in ("answer", "is_public", "is_trial")),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE TABLE listing_fts (rowid BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL)")
        op.execute("CREATE INDEX ix_listing_fts_terms ON listing_fts USING GIN (terms)")
        body = f"$$ BEGIN {_NOTE} RETURN NULL; END $$"
        op.execute(f"CREATE FUNCTION note_for_listing() RETURNS trigger LANGUAGE plpgsql AS {body}")
        action, differs = "EXECUTE FUNCTION note_for_listing()", "IS DISTINCT FROM"
    else:
        op.execute("CREATE VIRTUAL TABLE listing_fts USING fts5(terms, tokenize = 'porter unicode61')")
        action, differs = f"BEGIN {_NOTE} END", "IS NOT"

    columns = ("answer", "confidence", "rejected", "settled_at", "record_hash")
    changed = " OR ".join(f"OLD.{column} {differs} NEW.{column}" for column in columns)
    for name, event in {
        "private_record": "INSERT ON records FOR EACH ROW WHEN (NOT NEW.is_public)",
        "new_round": "INSERT ON settlements FOR EACH ROW",
        "changed_round": f"UPDATE ON settlements FOR EACH ROW WHEN ({changed})",
    }.items():
        op.execute(f"CREATE TRIGGER listing_{name} AFTER {event} {action}")
    op.execute("INSERT INTO backlog (reader, key) SELECT DISTINCT 'listing', query_hash FROM settlements")
