"""Whether a feed lets us comment. The ledger keeps this, so it holds across restarts and workers."""

from dataclasses import dataclass

from oracle.ledger import Ledger
from oracle.ledger.marks import Marks, set_count, set_time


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

    def why_paused(self, most_failed_challenges: int) -> str | None:
        marks = Marks(self.ledger)
        if until := marks.held_until(self.suspension):
            return f"The agent is suspended until {until:%Y-%m-%d %H:%M} UTC."
        if (failed := marks.count(self.failed_challenges)) >= most_failed_challenges:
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
