"""Named times and counts that must outlive a process: platform limits, alerts raised, how far we read."""

import datetime

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata, now, upsert

marks = sa.Table(
    "marks",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("at", Moment),
    sa.Column("count", sa.Integer),
)

_NAMED = marks.select().where(marks.c.name.in_(sa.bindparam("names", expanding=True)))


def set_time(connection: sa.Connection, name: str, at: datetime.datetime | None) -> None:
    upsert(connection, marks, {"name": name, "at": at}, {"at": at})


def set_count(connection: sa.Connection, name: str, count: int) -> None:
    upsert(connection, marks, {"name": name, "count": count}, {"count": count})


def start_hold(connection: sa.Connection, name: str, until: datetime.datetime) -> bool:
    """Hold `name` unless it is held already. True for the one caller who does."""
    lapsed = marks.update().where(marks.c.name == name, marks.c.at.is_(None) | (marks.c.at <= now()))
    return upsert(connection, marks, {"name": name, "at": until}) or bool(
        connection.execute(lapsed.values(at=until)).rowcount
    )


class TimesAndCounts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def read(self, *names: str) -> list[tuple[datetime.datetime | None, int]]:
        """The time and the count under each name."""
        found = {name: (at, count or 0) for name, at, count in self._ledger.rows(_NAMED, names=names)}
        return [found.get(name, (None, 0)) for name in names]

    def time(self, name: str) -> datetime.datetime | None:
        return self.read(name)[0][0]

    def count(self, name: str) -> int:
        return self.read(name)[0][1]

    def held_until(self, name: str) -> datetime.datetime | None:
        until = self.time(name)
        return until if until and until > now() else None

    def hold(self, name: str, until: datetime.datetime) -> None:
        with self._ledger.write() as connection:
            set_time(connection, name, until)
