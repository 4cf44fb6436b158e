"""Reputation, judges' track records, and the backlog that triggers fill for them and for beliefs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Table: each reader of its new rows, with the column that the reader is told.
_READERS = {
    "records": {"judges": "record_hash", "beliefs": "query_hash"},
    "settlements": {"scores": "query_hash", "beliefs": "query_hash"},
    "assertions": {"scores": "query_hash"},
}


def upgrade() -> None:
    op.create_table(
        "subjects",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, index=True),
        sa.Column("credit", sa.Double, nullable=False),
        sa.Column("easy_credit", sa.Double, nullable=False),
        sa.Column("debit", sa.Double, nullable=False),
        sa.Column("verified", sa.Integer, nullable=False),
        sa.Column("contradicted", sa.Integer, nullable=False),
        sa.Column("as_of", sa.Double, nullable=False),
        sa.Column("reset_at", sa.DateTime),
    )
    op.create_table(
        "outcomes",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("weight", sa.Double, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("is_easy", sa.Boolean, nullable=False),
        sa.Column("query_hash", sa.Text),
        sa.Index("ix_outcomes_subject_at", "subject", "at"),
    )
    counts = ("ballots", "failures", "outages", "compared", "agreed", "quotes", "invented_quotes")
    op.create_table(
        "judge_tallies",
        sa.Column("judge", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
    )
    op.create_table(
        "backlog",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("reader", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Index("ix_backlog_reader_id", "reader", "id"),
    )
    for table, readers in _READERS.items():
        for reader, column in readers.items():
            op.execute(f"INSERT INTO backlog (reader, key) SELECT '{reader}', {column} FROM {table}")
        _create_triggers(table, readers)


def _create_triggers(table: str, readers: dict[str, str]) -> None:
    rows = ", ".join(f"('{reader}', NEW.{column})" for reader, column in readers.items())
    insert = f"INSERT INTO backlog (reader, key) VALUES {rows};"
    if op.get_bind().dialect.name == "postgresql":
        body = f"$$ BEGIN {insert} RETURN NULL; END $$"
        op.execute(f"CREATE FUNCTION {table}_to_backlog() RETURNS trigger LANGUAGE plpgsql AS {body}")
        action, differs = f"EXECUTE FUNCTION {table}_to_backlog()", "IS DISTINCT FROM"
    else:
        action, differs = f"BEGIN {insert} END", "IS NOT"
    op.execute(f"CREATE TRIGGER {table}_added AFTER INSERT ON {table} FOR EACH ROW {action}")
    if table == "settlements":
        # A round is written again each time it is read, and changes only if the chain reorganises.
        columns = ("answer", "confidence", "rejected", "record_hash")
        changed = " OR ".join(f"OLD.{column} {differs} NEW.{column}" for column in columns)
        op.execute(
            f"CREATE TRIGGER {table}_changed AFTER UPDATE ON {table} FOR EACH ROW WHEN ({changed}) {action}"
        )
