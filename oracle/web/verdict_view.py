"""What a verdict's page shows: the stored round, completed from the chain wherever its audit read that."""

from dataclasses import dataclass

from oracle.core.ballot import Ballot
from oracle.core.consensus import Reason
from oracle.core.job import Outcome
from oracle.core.record import Record
from oracle.core.settlement import Settlement
from oracle.core.worked import OVERRULED
from oracle.judges.missing import Missing, what_is_missing
from oracle.ledger.cases import Case, is_ruling, records_in, replaced_answers
from oracle.web.case_audit import AuditReport, CaseAudit

_REASONS: dict[Reason | None, str] = {
    Reason.NO_MAJORITY: "The judges reached no majority.",
    Reason.OUTAGE: "Judges or searches were down.",
    Reason.TOO_FEW_ORIGINS: "The quotes came from too few publishers.",
}


@dataclass(frozen=True, slots=True)
class VerdictView:
    """`rounds` are all the claim's, oldest first. `on_chain` is this round, if the audit could read it."""

    case: Case
    audit: AuditReport
    settlement: Settlement
    rounds: list[Settlement]
    on_chain: Settlement | None

    @classmethod
    def of(cls, case: Case, audit: CaseAudit) -> "VerdictView":
        on_chain = audit.rounds.get(case.settlement.round)
        stored = {each.number: each.settlement for each in case.history.rounds}
        rounds = audit.rounds if on_chain else stored
        # A failed page shows the copy that failed, so that its findings can be followed.
        is_sound = audit.status == "passed"
        settlement = on_chain if on_chain and is_sound else case.settlement
        return cls(case, audit.report(case), settlement, [rounds[n] for n in sorted(rounds)], on_chain)

    @property
    def has_failed(self) -> bool:
        return self.audit.status == "failed"

    @property
    def standing(self) -> Settlement:
        return self.rounds[-1]

    @property
    def stands(self) -> bool:
        return self.settlement.round == self.standing.round

    @property
    def overturned(self) -> Settlement | None:
        """The last round before this one that had another answer."""
        before = [each for each in self.rounds if each.round < self.settlement.round]
        return next(iter(replaced_answers([*before, self.settlement])), None)

    @property
    def stored_rounds(self) -> set[int]:
        """Those that have a page here."""
        return {each.number for each in self.case.history.rounds}

    @property
    def is_ruling(self) -> bool:
        return is_ruling(self.settlement)

    @property
    def grounds(self) -> Record | None:
        """Our record, if it is one that made this verdict."""
        is_counted = not self.settlement.tally or self.case.record_hash in records_in(self.settlement)
        return self.case.outcome.supporting_record if is_counted else None

    @property
    def missing(self) -> Missing | None:
        return None if self.is_ruling else what_is_missing(self.grounds)

    @property
    def agreement(self) -> str:
        """How the verdict came about, in a sentence."""
        if self.is_ruling:
            is_firm = self.settlement.verdict.answer.is_firm
            return "A person ruled on this claim." if is_firm else "A person withdrew any firm answer."
        return _agreement(self.case.outcome, self.grounds)


def is_set_aside(ballot: Ballot) -> bool:
    """Whether the judge's firm answer does not count, for want of a quote or because of the figures."""
    return bool(ballot.unquoted_answer) or (ballot.abstains and ballot.explanation.startswith(OVERRULED))


def _agreement(outcome: Outcome, grounds: Record | None) -> str:
    verdict, size = outcome.verdict, outcome.panel_size if grounds else None
    if verdict.rejected:
        return _REASONS.get(verdict.reason if grounds else None, "The judges reached no verdict.")
    if verdict.answer.is_firm:
        judges = f"{verdict.model_count} of {size}" if size else verdict.model_count
        return f"{judges} judges agreed, with {verdict.confidence}% confidence."
    if grounds is None:
        return "The judges reached no firm answer."
    ballots = grounds.ballots
    abstained = sum(ballot.abstains and not is_set_aside(ballot) for ballot in ballots)
    if 2 * abstained > len(ballots):
        return f"{abstained} of {len(ballots)} judges found that the evidence does not settle it."
    if any(ballot.unquoted_answer for ballot in ballots):
        return "Too few judges backed their answer with a real quote."
    return "The figures in the sources do not allow the judges’ answer."
