"""The tables for reality.eth. A row's `scope` is the network and the contract's address."""

from typing import Any

import sqlalchemy as sa

from oracle.core.reality import BondState
from oracle.ledger.schema import Moment, metadata


class _Uint(sa.TypeDecorator[int]):
    """Up to 256 bits, as decimal text. In a migration, write `sa.Text`."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: int | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> int | None:
        return None if value is None else int(value)


def _table(name: str, *columns: sa.Column[Any]) -> sa.Table:
    return sa.Table(f"reality_{name}", metadata, sa.Column("scope", sa.Text, primary_key=True), *columns)


def _key(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Text, primary_key=True)


contracts = _table(
    "contracts",
    sa.Column("first_block", sa.BigInteger, nullable=False),
    sa.Column("block_number", sa.BigInteger, nullable=False),
    sa.Column("heads", sa.JSON, nullable=False),
)
templates = _table("templates", _key("content_hash"), sa.Column("content", sa.LargeBinary, nullable=False))
questions = _table(
    "questions",
    _key("id"),
    sa.Column("asker", sa.Text, nullable=False),
    sa.Column("arbitrator", sa.Text, nullable=False),
    sa.Column("template_id", _Uint, nullable=False),
    sa.Column("parameters", sa.LargeBinary, nullable=False),
    sa.Column("timeout_seconds", sa.BigInteger, nullable=False),
    sa.Column("opens_at", sa.BigInteger, nullable=False),
    sa.Column("block_number", sa.BigInteger, nullable=False),
    sa.Column("reopens", sa.Text),
    sa.Column("stage", sa.Text),
    sa.Column("progress", sa.JSON),
    sa.Column("changed_at", Moment),
    sa.Column("told_at", Moment, index=True),
    sa.Column("finished_block", sa.BigInteger, index=True),
    sa.Column("returned_wei", _Uint),
    sa.Column("cleared_at", Moment),
)
# Never deleted. An answer that a reorganisation removed is simply on no history's path.
answers = _table(
    "answers",
    _key("question_id"),
    _key("history_hash"),
    sa.Column("answer", _Uint, nullable=False),
    sa.Column("user", sa.Text, nullable=False),
    sa.Column("bond_wei", _Uint, nullable=False),
    sa.Column("is_commitment", sa.Boolean, nullable=False),
)
payouts = _table(
    "payouts",
    _key("question_id"),
    _key("tx_hash"),
    _key("user"),
    sa.Column("wei", _Uint, nullable=False),
    sa.Column("block_number", sa.BigInteger, nullable=False),
)
research = _table(
    "research",
    _key("question_id"),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("made_at", Moment, nullable=False, index=True),
    sa.Column("summary", sa.JSON, nullable=False),
)
bonds = _table(
    "bonds",
    _key("question_id"),
    _key("record_hash"),
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("answer", _Uint, nullable=False),
    sa.Column("wei", _Uint, nullable=False),
    sa.Column("max_previous_wei", _Uint, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("tx_hash", sa.Text),
)

IS_LIVE = bonds.c.state != BondState.VOID
OF_ITS_QUESTION = (bonds.c.scope == questions.c.scope) & (bonds.c.question_id == questions.c.id)
HAS_BOND = sa.exists().where(OF_ITS_QUESTION, IS_LIVE)


def built(kind: Any, row: sa.Row[Any]) -> Any:
    return kind(**{name: getattr(row, name) for name in kind.__dataclass_fields__})
