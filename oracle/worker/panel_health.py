"""How the judges are doing, and what they have cost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from oracle.core.ballot import Ballot
from oracle.core.consensus import Reason
from oracle.core.error_kinds import error_kind
from oracle.core.record import Record
from oracle.core.reply import Reply
from oracle.worker.health import Problem, moment

_DOCTOR = "`verifyme doctor` names the cause."


@dataclass(frozen=True, slots=True)
class JudgesCost:
    """`usd` leaves out the `unpriced` judges, whose models have no known price."""

    usd: float
    unpriced: list[str]

    @classmethod
    def of(cls, usage: Sequence[Reply], price: Callable[[Reply], float | None]) -> "JudgesCost":
        costs = [(used.judge, price(used)) for used in usage]
        return cls(
            sum(cost or 0 for _, cost in costs), sorted({name for name, cost in costs if cost is None})
        )

    @property
    def caveat(self) -> str:
        if not self.unpriced:
            return ""
        keys = "`input_usd_per_million` and `output_usd_per_million`"
        return f"No price is known for {', '.join(self.unpriced)}. Set {keys} under [[judges]]."

    def __str__(self) -> str:
        amount = f"${self.usd:,.{4 if 0 < self.usd < 1 else 2}f}"
        return amount if not self.unpriced else f"at least {amount}" if self.usd else "unknown"


def latest_ballots(recent: Sequence[Record]) -> dict[str, Ballot]:
    """Each judge's last, from records that are newest first. Totals hide a judge that has just gone down."""
    return {ballot.judge: ballot for record in reversed(recent) for ballot in record.ballots}


def panel_problems(recent: Sequence[Record]) -> Iterator[Problem]:
    """What was down the last time that it was asked."""
    if (searched := next((it for it in recent if it.evidence.searches), None)) and (
        searched.evidence.every_search_failed
    ):
        causes = _causes([(search.provider, search.error) for search in searched.evidence.searches])
        yield Problem(f"Every search failed at {moment(searched.judged_at)}: {causes}.", _DOCTOR)
    if (judged := next((it for it in recent if it.ballots), None)) and (
        down := [(ballot.judge, ballot.error) for ballot in judged.ballots if ballot.down]
    ):
        count, panel = len(down), len(judged.ballots)
        who = "Every judge" if count == panel else f"{count} of {panel} judges"
        verb = "was" if count in (1, panel) else "were"
        text = f"{who} {verb} down when last asked, at {moment(judged.judged_at)}: {_causes(down)}."
        yield Problem(text, _DOCTOR, is_failure=judged.verdict.reason is Reason.OUTAGE)


def _causes(failures: Sequence[tuple[str, str | None]]) -> str:
    names: dict[str, list[str]] = {}
    for name, error in dict.fromkeys(failures):
        names.setdefault(error_kind(error or ""), []).append(name)
    return "; ".join(f"{kind} ({', '.join(those)})" for kind, those in names.items())
