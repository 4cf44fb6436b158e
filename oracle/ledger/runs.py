"""The worker's runs, and the messages that wait to reach the operator."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata, now

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("worker", sa.Text, nullable=False),
    sa.Column("started_at", Moment, nullable=False, index=True),
    sa.Column("finished_at", Moment),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("summary", sa.Text, nullable=False),
)

notices = sa.Table(
    "notices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True, slots=True)
class Run:
    """`status` is running, ok, error or interrupted."""

    id: int
    worker: str
    started_at: datetime.datetime
    finished_at: datetime.datetime | None
    status: str
    summary: str


def finish_run(connection: sa.Connection, run_id: int, status: str, summary: str) -> None:
    connection.execute(
        runs.update().where(runs.c.id == run_id).values(finished_at=now(), status=status, summary=summary)
    )


def add_notices(connection: sa.Connection, texts: Iterable[str]) -> None:
    for text in texts:
        connection.execute(notices.insert().values(text=text))


class Runs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def start(self, worker: str) -> int:
        row = runs.insert().values(worker=worker, started_at=now(), status="running", summary="")
        with self._ledger.write() as connection:
            return int(connection.execute(row.returning(runs.c.id)).scalar_one())

    def latest(self, limit: int, offset: int = 0) -> list[Run]:
        query = runs.select().order_by(runs.c.id.desc()).limit(limit).offset(offset)
        return [Run(*row) for row in self._ledger.rows(query)]

    def count(self) -> int:
        return self._ledger.scalar(sa.select(sa.func.count()).select_from(runs)) or 0

    def running_workers(self) -> list[str]:
        return self._ledger.column(sa.select(runs.c.worker).where(runs.c.status == "running"))

    def interrupt(self, worker: str) -> None:
        unfinished = runs.update().where(runs.c.worker == worker, runs.c.status == "running")
        self._ledger.change(unfinished.values(status="interrupted"))

    def prune(self, before: datetime.datetime) -> None:
        self._ledger.change(runs.delete().where(runs.c.started_at < before))

    def unsent_notices(self, limit: int) -> list[tuple[int, str]]:
        rows = self._ledger.rows(notices.select().order_by(notices.c.id).limit(limit))
        return [(row.id, row.text) for row in rows]

    def forget_notices(self, ids: Sequence[int]) -> None:
        self._ledger.change(notices.delete().where(notices.c.id.in_(ids)))
