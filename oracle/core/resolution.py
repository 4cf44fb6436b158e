"""What came of a question."""

from dataclasses import dataclass
from enum import StrEnum

from oracle.core.question import Question
from oracle.core.record import Record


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
