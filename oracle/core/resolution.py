"""What came of a question."""

from dataclasses import dataclass
from enum import StrEnum

from oracle.core.consensus import Reason
from oracle.core.question import INVALID, TOO_EARLY, Question
from oracle.core.record import Record
from oracle.core.text import one_line

_MAX_REASON_CHARACTERS = 600


class ResolutionStatus(StrEnum):
    RESOLVED = "resolved"
    TOO_EARLY = "too_early"  # It may have an answer later.
    INVALID = "invalid"  # No outcome can be right, as it is asked.
    UNRESOLVED = "unresolved"  # We do not know.


@dataclass(frozen=True, slots=True)
class Resolution:
    """Only a resolved question has an `outcome`: one of its outcomes, a plain decimal or an ISO date.

    `unanimous` means that every configured judge gave this result. `is_outage` means that something was
    down, so that asking again may help. A question that is not open yet has no `record`.
    """

    question: Question
    status: ResolutionStatus
    outcome: str | None = None
    confidence: int = 0
    model_count: int = 0
    unanimous: bool = False
    reasons: tuple[str, ...] = ()
    is_outage: bool = False
    record: Record | None = None

    @property
    def record_hash(self) -> str | None:
        return self.record.record_hash if self.record else None

    @property
    def unit(self) -> str:
        """What a number is counted in, if the question or the judges said."""
        return self.record.majority[0].unit if self.record and self.outcome else ""


def not_open_yet(question: Question) -> Resolution:
    reason = f"It cannot be answered before {question.resolves_after:%Y-%m-%d %H:%M:%S} UTC."
    return Resolution(question, ResolutionStatus.TOO_EARLY, reasons=(reason,))


def status_of(is_firm: bool, outcome: str | None) -> ResolutionStatus:
    """Of a verdict or a ballot on a question."""
    if is_firm:
        return ResolutionStatus.RESOLVED
    named = {TOO_EARLY: ResolutionStatus.TOO_EARLY, INVALID: ResolutionStatus.INVALID}
    return named.get(outcome or "", ResolutionStatus.UNRESOLVED)


def resolution_of(record: Record) -> Resolution:
    question, verdict = record.claim.question, record.verdict
    if question is None:
        raise ValueError("This record is about a claim.")
    return Resolution(
        question,
        status_of(verdict.answer.is_firm, verdict.outcome),
        verdict.outcome if verdict.answer.is_firm else None,
        verdict.confidence,
        verdict.model_count,
        unanimous=0 < verdict.model_count == len(record.ballots),
        reasons=tuple(
            dict.fromkeys(one_line(why, _MAX_REASON_CHARACTERS) for why in _reasons(record) if why)
        ),
        is_outage=verdict.reason is Reason.OUTAGE,
        record=record,
    )


def _reasons(record: Record) -> list[str]:
    match record.verdict.reason:
        case Reason.OUTAGE:
            return ["Judges or searches were down, so try again later.", *record.failures]
        case Reason.SOURCE_UNREAD:
            unread = (search for search in record.evidence.searches if search.error)
            return [
                f"The rules bind it to {one.query}, which could not be read: {one.error}" for one in unread
            ]
        case Reason.TOO_FEW_ORIGINS:
            return [f"The judges agree, but quote fewer than {record.rules.min_origins} independent sources."]
        case Reason.NO_MAJORITY:
            return ["No answer has a majority of the panel.", *(ballot.missing for ballot in record.ballots)]
        case _:
            return [record.explanation, next((one.missing for one in record.majority if one.missing), "")]
