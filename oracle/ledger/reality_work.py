"""Our research, bonds and results on a reality.eth contract."""

from collections import defaultdict
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from oracle.core.reality import Bond, BondState, Money, Progress, QuestionReport, Research
from oracle.ledger.database import Ledger
from oracle.ledger.reality_tables import IS_LIVE, OF_ITS_QUESTION, bonds, built, questions, research
from oracle.ledger.schema import now, upsert

_RESEARCH = TypeAdapter(Research)
_PROGRESS = TypeAdapter(Progress)


class RealityWork:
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
        found = (replace(built(Bond, row), state=BondState(row.state)) for row in rows)
        return tuple(sorted(found, key=lambda bond: bond.wei))

    def progress(self, question_id: str) -> Progress | None:
        stored = self._ledger.scalar(sa.select(questions.c.progress).filter_by(**self._own, id=question_id))
        return _PROGRESS.validate_python(stored) if stored else None

    def save_progress(self, question_id: str, progress: Progress) -> bool:
        """True if it is news, which the next run report tells."""
        if (before := self.progress(question_id)) == progress:
            return False
        values: dict[str, Any] = {"stage": progress.stage, "progress": asdict(progress)}
        if is_news := before is None or replace(before, why=progress.why) != progress:
            values |= {"changed_at": now(), "told_at": None}
        self._update(question_id, **values)
        return is_news

    def save_returned(self, question_id: str, returned_wei: int | None) -> None:
        self._update(question_id, returned_wei=returned_wei)

    def finish(self, question_id: str, block_number: int) -> None:
        """Nothing is left to do, unless that block is reorganised or a new log names the question."""
        self._update(question_id, finished_block=block_number)

    def money(self) -> dict[str, Money]:
        """Of each question on which we have a bond."""
        columns = (questions.c.id, questions.c.returned_wei, questions.c.cleared_at, bonds.c.wei)
        query = sa.select(*columns).join(bonds, OF_ITS_QUESTION).where(bonds.c.scope == self.scope, IS_LIVE)
        found = defaultdict[str, Money](Money)
        for question_id, returned_wei, cleared_at, wei in self._ledger.rows(query):
            found[question_id] = Money(found[question_id].bonded_wei + wei, returned_wei, bool(cleared_at))
        return dict(found)

    def at_risk_wei(self) -> int:
        return sum(money.at_risk_wei for money in self.money().values())

    def clear(self, question_id: str) -> None:
        self._update(question_id, cleared_at=now())

    def report(self, question_id: str) -> QuestionReport:
        [row] = self._ledger.rows(questions.select().filter_by(**self._own, id=question_id))
        live = tuple(bond for bond in self.bonds(row.id) if bond.state is not BondState.VOID)
        money = Money(sum(bond.wei for bond in live), row.returned_wei, bool(row.cleared_at))
        progress = _PROGRESS.validate_python(row.progress)
        return QuestionReport(row.id, progress, self.research(row.id), live, money, row.reopens)

    def _update(self, question_id: str, **values: Any) -> None:
        self._ledger.change(questions.update().filter_by(**self._own, id=question_id).values(values))
