"""Times that a wrong clock has left in the future."""

import datetime

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.queue import items
from oracle.ledger.replies import replies
from oracle.ledger.runs import runs
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import marks
from oracle.ledger.transactions import transactions

# Each says when something happened, so none can be later than the present.
_INDEXED = (runs.c.started_at, replies.c.written_at, replies.c.tried_at, transactions.c.signed_at)
_EVENTS = (*_INDEXED, runs.c.finished_at, items.c.queued_at, items.c.served_at)


def latest_event(ledger: Ledger) -> datetime.datetime | None:
    last_runs = sa.select(runs.c.finished_at).order_by(runs.c.id.desc()).limit(2)
    times = [ledger.scalar(sa.select(sa.func.max(column))) for column in _INDEXED]
    return max(filter(None, [*times, *ledger.column(last_runs)]), default=None)


def wind_back(connection: sa.Connection, ahead: datetime.timedelta) -> None:
    """Events move to the present, and each wait keeps the length that it had left."""
    present = now()
    for column in _EVENTS:
        connection.execute(sa.update(column.table).where(column > present).values({column: present}))
    for name, at in connection.execute(sa.select(marks.c.name, marks.c.at).where(marks.c.at > present)).all():
        connection.execute(marks.update().where(marks.c.name == name).values(at=at - ahead))
