"""Questions on reality.eth as people see them, over every contract that this ledger has followed."""

import datetime
from typing import Any

import sqlalchemy as sa

from oracle.core.reality import BondState, QuestionReport, Stage, Totals
from oracle.core.text import storable
from oracle.ledger.database import Ledger
from oracle.ledger.reality_tables import HAS_BOND, bonds, contracts, questions
from oracle.ledger.reality_work import RealityWork

_IS_SERVED = questions.c.stage.is_not(None)
_IS_PLACED = bonds.c.state == BondState.PLACED
_IS_NEWS = _IS_SERVED & questions.c.told_at.is_(None)
_IS_UNCLEARED = (questions.c.stage == Stage.LOST) & questions.c.cleared_at.is_(None)
_NEEDS_A_PERSON = questions.c.stage.in_([Stage.DISPUTED, Stage.HELD, Stage.OVER_CAP]) | _IS_UNCLEARED
_LATEST = (questions.c.changed_at.desc(), questions.c.id)


def mark_questions_told(connection: sa.Connection, read_at: datetime.datetime) -> None:
    told = questions.update().where(_IS_NEWS, questions.c.changed_at <= read_at)
    connection.execute(told.values(told_at=read_at))


def carries_bond(connection: sa.Connection, record_hash: str) -> bool:
    query = sa.select(bonds.c.wei).where(bonds.c.record_hash == record_hash, _IS_PLACED)
    return connection.execute(query).first() is not None


class QuestionReports:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def totals(self) -> Totals | None:
        """None if no contract was ever followed."""
        if not (scopes := self._ledger.column(sa.select(contracts.c.scope))):
            return None
        query = sa.select(questions.c.stage, sa.func.count()).group_by(questions.c.stage)
        counts: dict[str | None, int] = {row[0]: row[1] for row in self._ledger.rows(query)}
        money = [one for scope in scopes for one in RealityWork(self._ledger, scope).money().values()]
        return Totals(
            {stage: counts[stage] for stage in Stage if stage in counts},
            counts.get(None, 0),
            sum(one.at_risk_wei for one in money),
            sum(one.won_wei for one in money),
            sum(one.lost_wei for one in money),
        )

    def listed(self, *, prefix: str = "", limit: int | None = None, offset: int = 0) -> list[QuestionReport]:
        """Those whose id starts with `prefix`: first those that need a person, and then the latest."""
        return self._where(_starts_with(prefix), (_NEEDS_A_PERSON.desc(), *_LATEST), limit, offset)

    def bonded(self, *, prefix: str = "", limit: int | None = None, offset: int = 0) -> list[QuestionReport]:
        """Those on which the chain shows a bond of ours, the latest first."""
        return self._where(_starts_with(prefix) & HAS_BOND.where(_IS_PLACED), _LATEST, limit, offset)

    def news(self) -> list[QuestionReport]:
        """Those that no run report has told of since they changed."""
        return self._where(_IS_NEWS, (questions.c.changed_at, questions.c.id))

    def clear(self, question_id: str) -> None:
        for scope in self._ledger.column(sa.select(questions.c.scope).filter_by(id=question_id)):
            RealityWork(self._ledger, scope).clear(question_id)

    def _where(
        self, wanted: sa.ColumnElement[bool], order: Any, limit: int | None = None, offset: int = 0
    ) -> list[QuestionReport]:
        query = sa.select(questions.c.scope, questions.c.id).where(_IS_SERVED, wanted).order_by(*order)
        rows = self._ledger.rows(query.limit(limit).offset(offset))
        return [RealityWork(self._ledger, scope).report(id) for scope, id in rows]


def _starts_with(prefix: str) -> sa.ColumnElement[bool]:
    return questions.c.id.startswith(storable(prefix), autoescape=True)
