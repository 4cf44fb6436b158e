"""A question's resolution as programs get it. The keys are those of `verifyme resolve --json`."""

from pathlib import Path
from typing import Self

from pydantic import Field

from oracle.api.results import Searched, Source, Value
from oracle.core import resolution as core
from oracle.core.question import QuestionType


class QuestionBallot(Value):
    """`answer` is an outcome, TOO_EARLY, INVALID or UNVERIFIABLE, and null if the judge failed."""

    judge: str
    answer: str | None
    confidence: int
    quotes: tuple[str, ...]
    explanation: str
    error: str | None


class Resolution(Value):
    """A question that cannot be answered yet has no ballots and no record."""

    question: str
    type: QuestionType
    status: core.ResolutionStatus
    outcome: str | None = Field(description="One of the outcomes, a plain decimal or an ISO date.")
    unit: str | None
    confidence: int
    model_count: int
    unanimous: bool
    reasons: tuple[str, ...]
    ballots: tuple[QuestionBallot, ...]
    sources: tuple[Source, ...] = Field(description="All that the judges saw, the quoted ones first.")
    searches: tuple[Searched, ...]
    record_hash: str | None
    record_path: Path | None

    @classmethod
    def of(cls, resolution: core.Resolution, home: Path) -> Self:
        from oracle.ledger.verdicts import record_path

        record = resolution.record
        seen = [*(passage for _, passage in record.citations), *record.evidence.passages] if record else []
        same = ("status", "outcome", "confidence", "model_count", "unanimous", "reasons", "record_hash")
        return cls.model_validate(
            {
                **{name: getattr(resolution, name) for name in same},
                "question": resolution.question.text,
                "type": resolution.question.type,
                "unit": resolution.unit or None,
                "ballots": [
                    {name: getattr(ballot, name) for name in QuestionBallot.model_fields}
                    | {
                        "answer": ballot.outcome or ballot.answer,
                        "quotes": [one.text for one in ballot.quotes],
                    }
                    for ballot in (record.ballots if record else ())
                ],
                "sources": list({(passage.url, passage.title): passage for passage in seen}.values()),
                "searches": record.evidence.searches if record else (),
                "record_path": record and record_path(home, record.record_hash),
            }
        )
