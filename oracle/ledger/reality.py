"""What we have read of a reality.eth contract's logs, which nodes drop, and our research and bonds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from oracle.core.reality import (
    Bond,
    BondState,
    GivenAnswer,
    Money,
    Payout,
    Posted,
    Progress,
    QuestionReport,
    Research,
    Stage,
)
from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata, now, upsert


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
    sa.Column("seen_at", Moment, nullable=False),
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
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("tx_hash", sa.Text),
)

_RESEARCH = TypeAdapter(Research)
_PROGRESS = TypeAdapter(Progress)
_IS_LIVE = bonds.c.state != BondState.VOID
_OF_ITS_QUESTION = (bonds.c.scope == questions.c.scope) & (bonds.c.question_id == questions.c.id)
_HAS_BOND = sa.exists().where(_OF_ITS_QUESTION, _IS_LIVE)


@dataclass(frozen=True, slots=True)
class Cursor:
    """The logs of every block from `first_block` to `block_number` are stored.

    `heads` are the numbers and hashes of the last few blocks that we read up to, the latest last.
    """

    first_block: int
    block_number: int
    heads: tuple[tuple[int, str], ...] = ()


@dataclass
class Events:
    """What some logs held. `touched` are all the questions that they name, and `templates` go by hash."""

    questions: list[Posted] = field(default_factory=list)
    answers: list[GivenAnswer] = field(default_factory=list)
    payouts: list[Payout] = field(default_factory=list)
    templates: dict[str, bytes] = field(default_factory=dict)
    touched: set[str] = field(default_factory=set)


def followed_scopes(ledger: Ledger) -> list[str]:
    return ledger.column(sa.select(contracts.c.scope).order_by(contracts.c.scope))


class RealityLogs:
    """One contract's logs. `scope` is the network and the contract's address."""

    def __init__(self, ledger: Ledger, scope: str) -> None:
        self._ledger = ledger
        self._own = {"scope": scope}

    def cursor(self) -> Cursor | None:
        row = self._ledger.first(contracts.select().filter_by(**self._own))
        return Cursor(row.first_block, row.block_number, tuple(map(tuple, row.heads))) if row else None

    def store(self, events: Events, block_number: int, cursor: Cursor | None = None) -> None:
        """`block_number` is the last block that they can be from. Safe to repeat."""
        own, seen = self._own, {"seen_at": now()}
        with self._ledger.write() as connection:
            for content_hash, content in events.templates.items():
                upsert(connection, templates, own | {"content_hash": content_hash, "content": content})
            for posted in events.questions:
                first = sa.select(questions.c.asker).filter_by(**own, id=posted.reopens)
                asker = posted.reopens and connection.scalar(first)
                upsert(connection, questions, own | asdict(replace(posted, asker=asker or posted.asker)))
            news = set()
            for given in events.answers:
                if upsert(connection, answers, own | asdict(given) | seen):
                    news.add(given.question_id)
                else:
                    upsert(connection, answers, own | asdict(given) | seen, seen)
            for payout in events.payouts:
                if upsert(connection, payouts, own | asdict(payout) | {"block_number": block_number}):
                    news.add(payout.question_id)
            for question_id in news:
                unfinish = questions.update().filter_by(**own, id=question_id)
                connection.execute(unfinish.values(finished_block=None))
            if cursor:
                upsert(connection, contracts, own | asdict(cursor), asdict(cursor))

    def rewind(self, cursor: Cursor) -> None:
        """What we concluded from later blocks is in doubt."""
        own, last = self._own, cursor.block_number
        doubted = questions.update().filter_by(**own).where(questions.c.finished_block > last)
        with self._ledger.write() as connection:
            connection.execute(payouts.delete().filter_by(**own).where(payouts.c.block_number > last))
            connection.execute(doubted.values(finished_block=None))
            upsert(connection, contracts, own | asdict(cursor), asdict(cursor))

    def template(self, content_hash: str) -> bytes | None:
        query = sa.select(templates.c.content).filter_by(**self._own, content_hash=content_hash)
        return self._ledger.scalar(query)

    def question(self, question_id: str) -> Posted | None:
        row = self._ledger.first(questions.select().filter_by(**self._own, id=question_id))
        return _built(Posted, row) if row else None

    def unfinished(self, arbitrators: Collection[str], askers: Collection[str] | None) -> list[Posted]:
        """Those that we serve, and any other on which we have a bond. Oldest first."""
        is_served: sa.ColumnElement[bool] = questions.c.arbitrator.in_(arbitrators)
        if askers is not None:
            is_served &= questions.c.asker.in_(askers)
        query = questions.select().filter_by(**self._own, finished_block=None).where(is_served | _HAS_BOND)
        return [_built(Posted, row) for row in self._ledger.rows(query.order_by(questions.c.block_number))]

    def answers(self, question_id: str) -> list[GivenAnswer]:
        """The one that was seen last comes last."""
        query = answers.select().filter_by(**self._own, question_id=question_id)
        return [_built(GivenAnswer, row) for row in self._ledger.rows(query.order_by(answers.c.seen_at))]

    def paid_wei(self, question_id: str, users: Collection[str]) -> int:
        query = sa.select(payouts.c.wei).filter_by(**self._own, question_id=question_id)
        return sum(self._ledger.column(query.where(payouts.c.user.in_(users))))


class RealityWork:
    """Our research, bonds and results on one contract."""

    def __init__(self, ledger: Ledger, scope: str) -> None:
        self._ledger = ledger
        self.scope = scope
        self._own = {"scope": scope}

    def lock(self) -> AbstractContextManager[object]:
        """Raises `LockBusyError` while another worker has the contract."""
        return self._ledger.lock(f"reality {self.scope}", timeout_seconds=0)

    def add_research(self, question_id: str, found: Research) -> None:
        of = self._own | {"question_id": question_id}
        row = {"made_at": now(), "summary": _RESEARCH.dump_python(found, mode="json")}
        with self._ledger.write() as connection:
            number = connection.scalar(sa.select(sa.func.count()).select_from(research).filter_by(**of))
            connection.execute(research.insert(), of | row | {"number": number})

    def research(self, question_id: str) -> tuple[Research, ...]:
        query = sa.select(research.c.summary).filter_by(**self._own, question_id=question_id)
        return tuple(map(_RESEARCH.validate_python, self._ledger.column(query.order_by(research.c.number))))

    def researched_today(self) -> int:
        midnight = now().replace(hour=0, minute=0, second=0, microsecond=0)
        query = sa.select(sa.func.count()).select_from(research).filter_by(**self._own)
        return self._ledger.scalar(query.where(research.c.made_at >= midnight)) or 0

    def save_bond(self, bond: Bond) -> None:
        with self._ledger.write() as connection:
            upsert(connection, bonds, self._own | asdict(bond), asdict(bond))

    def bonds(self, question_id: str) -> tuple[Bond, ...]:
        """Void ones too, smallest first."""
        rows = self._ledger.rows(bonds.select().filter_by(**self._own, question_id=question_id))
        found = (replace(_built(Bond, row), state=BondState(row.state)) for row in rows)
        return tuple(sorted(found, key=lambda bond: bond.wei))

    def progress(self, question_id: str) -> Progress | None:
        stored = self._ledger.scalar(sa.select(questions.c.progress).filter_by(**self._own, id=question_id))
        return _PROGRESS.validate_python(stored) if stored else None

    def save_progress(
        self, question_id: str, progress: Progress, finished_block: int | None, returned_wei: int | None
    ) -> None:
        values = {"stage": progress.stage, "progress": asdict(progress), "changed_at": now()}
        values |= {"finished_block": finished_block, "returned_wei": returned_wei}
        self._ledger.change(questions.update().filter_by(**self._own, id=question_id).values(values))

    def money(self) -> dict[str, Money]:
        """Of each question on which we have a bond."""
        columns = (questions.c.id, questions.c.returned_wei, questions.c.cleared_at, bonds.c.wei)
        query = sa.select(*columns).join(bonds, _OF_ITS_QUESTION).where(bonds.c.scope == self.scope, _IS_LIVE)
        found = defaultdict[str, Money](Money)
        for question_id, returned_wei, cleared_at, wei in self._ledger.rows(query):
            found[question_id] = Money(found[question_id].bonded_wei + wei, returned_wei, bool(cleared_at))
        return dict(found)

    def at_risk_wei(self) -> int:
        return sum(money.at_risk_wei for money in self.money().values())

    def clear(self, question_id: str) -> None:
        cleared = questions.update().filter_by(**self._own, id=question_id).values(cleared_at=now())
        self._ledger.change(cleared)

    def stages(self) -> dict[Stage | None, int]:
        """How many questions are at each stage. None counts those that we leave alone."""
        query = sa.select(questions.c.stage, sa.func.count()).filter_by(**self._own)
        rows = self._ledger.rows(query.group_by(questions.c.stage))
        return {Stage(stage) if stage else None: count for stage, count in rows}

    def reports(
        self, *, prefix: str = "", bonded: bool = False, limit: int | None = None, offset: int = 0
    ) -> list[QuestionReport]:
        """Of the questions whose id starts with `prefix`: those that need a person, and then the latest."""
        query = questions.select().filter_by(**self._own).where(questions.c.stage.is_not(None))
        query = query.where(questions.c.id.startswith(prefix, autoescape=True))
        if bonded:
            query = query.where(_HAS_BOND.where(bonds.c.state == BondState.PLACED))
        is_uncleared = (questions.c.stage == Stage.LOST) & questions.c.cleared_at.is_(None)
        needs_person = questions.c.stage.in_([Stage.DISPUTED, Stage.HELD]) | is_uncleared
        order = [questions.c.changed_at.desc(), questions.c.id]
        query = query.order_by(*([] if bonded else [needs_person.desc()]), *order)
        rows = self._ledger.rows(query.limit(limit).offset(offset))
        return [self._report(row, _PROGRESS.validate_python(row.progress), row.returned_wei) for row in rows]

    def report_with(self, question_id: str, progress: Progress, returned_wei: int | None) -> QuestionReport:
        """As it will be once these are saved."""
        [row] = self._ledger.rows(questions.select().filter_by(**self._own, id=question_id))
        return self._report(row, progress, returned_wei)

    def _report(self, row: sa.Row[Any], progress: Progress, returned_wei: int | None) -> QuestionReport:
        live: Sequence[Bond] = [bond for bond in self.bonds(row.id) if bond.state is not BondState.VOID]
        money = Money(sum(bond.wei for bond in live), returned_wei, bool(row.cleared_at))
        return QuestionReport(row.id, progress, self.research(row.id), tuple(live), money, row.reopens)


def _built(kind: Any, row: sa.Row[Any]) -> Any:
    return kind(**{name: getattr(row, name) for name in kind.__dataclass_fields__})
