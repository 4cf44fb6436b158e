"""Whether a feed lets us comment. The ledger keeps this, so it holds across restarts and workers."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from oracle.ledger import Ledger
from oracle.ledger.marks import Marks, marks, set_count, set_time
from oracle.ledger.schema import now

_MARKS = sa.select(marks.c.name, marks.c.at, marks.c["count"]).where(
    sa.or_(*(marks.c.name == sa.bindparam(name) for name in ("next", "suspension", "failed")))
)


class Standing(NamedTuple):
    next_comment_at: datetime.datetime | None
    suspended_until: datetime.datetime | None
    failed_challenges: int


@dataclass(frozen=True, slots=True)
class Limits:
    """Its properties are the names of marks."""

    ledger: Ledger
    feed: str

    @property
    def next_comment(self) -> str:
        return f"{self.feed} next comment"

    @property
    def suspension(self) -> str:
        return f"{self.feed} suspension"

    @property
    def failed_challenges(self) -> str:
        return f"{self.feed} failed challenges"

    def standing(self) -> Standing:
        names = {"next": self.next_comment, "suspension": self.suspension, "failed": self.failed_challenges}
        with self.ledger.read() as connection:
            rows = connection.execute(_MARKS, names).all()
        ahead = {name: at for name, at, _ in rows if at and at > now()}
        failed = sum(count for _, _, count in rows if count)
        return Standing(ahead.get(self.next_comment), ahead.get(self.suspension), failed)

    def why_paused(self, most_failed_challenges: int) -> str | None:
        _, until, failed = self.standing()
        if until:
            return f"The agent is suspended until {until:%Y-%m-%d %H:%M} UTC."
        if failed >= most_failed_challenges:
            return (
                f"The last {failed} verification challenges failed, and 10 would suspend the agent. "
                "Find them in the log, then run `verifyme retry --replies`."
            )
        return None

    def resume(self, most_failed_challenges: int) -> None:
        """Allow one more challenge. The platform's own count stands, so only a pass ends ours."""
        failed = Marks(self.ledger).count(self.failed_challenges)
        with self.ledger.write() as connection:
            set_count(connection, self.failed_challenges, min(failed, most_failed_challenges - 1))
            set_time(connection, self.suspension, None)
            set_time(connection, "alert challenges", None)
