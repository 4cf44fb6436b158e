"""The logs of reality.eth contracts, and our research and bonds on their questions."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def _create(name: str, keys: str, *columns: sa.Column[Any]) -> None:
    primary = (sa.Column(key, sa.Text, primary_key=True) for key in ("scope", *keys.split()))
    op.create_table(f"reality_{name}", *primary, *columns)


def _required(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def upgrade() -> None:
    _create(
        "contracts", "", *_required(sa.BigInteger, "first_block block_number"), *_required(sa.JSON, "heads")
    )
    _create("templates", "content_hash", *_required(sa.LargeBinary, "content"))
    _create(
        "questions",
        "id",
        *_required(sa.Text, "asker arbitrator template_id"),
        *_required(sa.LargeBinary, "parameters"),
        *_required(sa.BigInteger, "timeout_seconds opens_at block_number"),
        *(sa.Column(name, sa.Text) for name in ("reopens", "stage", "returned_wei")),
        *(sa.Column(name, sa.DateTime) for name in ("changed_at", "cleared_at")),
        sa.Column("told_at", sa.DateTime, index=True),
        sa.Column("progress", sa.JSON),
        sa.Column("finished_block", sa.BigInteger, index=True),
    )
    _create(
        "answers",
        "question_id history_hash",
        *_required(sa.Text, "answer user bond_wei"),
        *_required(sa.Boolean, "is_commitment"),
    )
    _create(
        "payouts",
        "question_id tx_hash user",
        *_required(sa.Text, "wei"),
        *_required(sa.BigInteger, "block_number"),
    )
    _create(
        "research",
        "question_id",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("made_at", sa.DateTime, nullable=False, index=True),
        *_required(sa.JSON, "summary"),
    )
    _create(
        "bonds",
        "question_id record_hash",
        *_required(sa.Text, "sender answer wei max_previous_wei state"),
        sa.Column("tx_hash", sa.Text),
    )
