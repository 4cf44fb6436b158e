"""The authors who have asked not to be answered."""

import datetime

from oracle.ledger.database import Ledger
from oracle.ledger.schema import upsert
from oracle.ledger.times_and_counts import TimesAndCounts, marks


class OptOuts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def note(self, feed: str, author: str, at: datetime.datetime, *, is_out: bool) -> None:
        """The author's latest wish stands, in whatever order we read them."""
        name, wish = _name(feed, author), {"at": at, "count": int(is_out)}
        with self._ledger.write() as connection:
            upsert(connection, marks, {"name": name, **wish})
            connection.execute(marks.update().where(marks.c.name == name, marks.c.at <= at).values(wish))

    def is_out(self, feed: str, author: str) -> bool:
        return bool(TimesAndCounts(self._ledger).count(_name(feed, author)))


def _name(feed: str, author: str) -> str:
    return f"{feed} opt-out of {author}"
