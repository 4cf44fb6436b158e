"""Whether a feed lets us comment. The ledger keeps this, so it holds across restarts and workers."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

from oracle.ledger import Ledger
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, set_count, set_time


class Standing(NamedTuple):
    next_comment_at: datetime.datetime | None
    suspended_until: datetime.datetime | None
    failed_challenges: int


@dataclass(frozen=True, slots=True)
class Limits:
    """Its properties are names in `TimesAndCounts`."""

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
        names = self.next_comment, self.suspension, self.failed_challenges
        *holds, (_, failed) = TimesAndCounts(self.ledger).read(*names)
        next_comment_at, suspended_until = (at if at and at > now() else None for at, _ in holds)
        return Standing(next_comment_at, suspended_until, failed)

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
        failed = TimesAndCounts(self.ledger).count(self.failed_challenges)
        with self.ledger.write() as connection:
            set_count(connection, self.failed_challenges, min(failed, most_failed_challenges - 1))
            set_time(connection, self.suspension, None)
            set_time(connection, "alert challenges", None)
