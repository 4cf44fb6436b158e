"""From ballots to the verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from oracle.core.ballot import Ballot
from oracle.core.evidence import Evidence
from oracle.core.reply import Answer


class Reason(StrEnum):
    """Why a verdict is rejected."""

    NO_MAJORITY = "no_majority"
    OUTAGE = "outage"
    TOO_FEW_ORIGINS = "too_few_origins"
    SOURCE_UNREAD = "source_unread"  # Only of a question, whose rules bind it to that source.


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a panel decided. The chain keeps all of it but the `reason`, and a question's `outcome`."""

    answer: Answer
    confidence: int
    model_count: int
    rejected: bool = False
    reason: Reason | None = None
    outcome: str | None = None

    @property
    def is_ruling(self) -> bool:
        """Whether it has the figures that mark a person's answer. No panel can give them."""
        return (self.confidence, self.model_count, self.rejected) == (100, 0, False)

    def is_shared_by(self, ballot: Ballot) -> bool:
        return (ballot.answer, ballot.outcome) == (self.answer, self.outcome)


@dataclass(frozen=True, slots=True)
class Rules:
    """The operator's choices that bear on a verdict. The record keeps them, for the audit."""

    require_quotes: bool = True
    min_origins: int = 1


def rejection(reason: Reason) -> Verdict:
    return Verdict(Answer.UNVERIFIABLE, 0, 0, rejected=True, reason=reason)


def ruling(answer: Answer) -> Verdict:
    return Verdict(answer, 100, 0)


def tally(ballots: Sequence[Ballot]) -> Verdict:
    """The answer of more than half of the panel, and of at least two judges.

    `ballots` has one for each configured judge, failed ones included.
    """
    needed = max(2, len(ballots) // 2 + 1)
    votes = Counter((ballot.answer, ballot.outcome) for ballot in ballots if ballot.answer is not None)
    for (answer, outcome), count in votes.items():
        if count >= needed:
            total = sum(
                ballot.confidence
                for ballot in ballots
                if (ballot.answer, ballot.outcome) == (answer, outcome)
            )
            return Verdict(answer, (2 * total + count) // (2 * count), count, outcome=outcome)
    within_reach = max(votes.values(), default=0) + sum(ballot.down for ballot in ballots) >= needed
    return rejection(Reason.OUTAGE if within_reach else Reason.NO_MAJORITY)


def decide(ballots: Sequence[Ballot], evidence: Evidence, rules: Rules) -> Verdict:
    """The tally, unless no search worked or the winners quote fewer origins than the rules ask for."""
    if evidence.every_search_failed:
        return rejection(Reason.OUTAGE)
    verdict = tally(ballots)
    if verdict.answer.is_firm and rules.min_origins > 1:
        origins = {
            evidence.passages[quote.passage].origin
            for ballot in ballots
            if verdict.is_shared_by(ballot)
            for quote in ballot.quotes
        }
        if len(origins) < rules.min_origins:
            return rejection(Reason.TOO_FEW_ORIGINS)
    return verdict
