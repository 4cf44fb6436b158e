"""One claim to check, and what came of it."""

import datetime
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Verdict
from oracle.core.correction import Correction
from oracle.core.evidence import Passage
from oracle.core.post import Post
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.core.request import Request, Status
from oracle.core.settlement import A_RULING, NO_POLL, Settlement, Vote


@dataclass(frozen=True, slots=True)
class Job:
    """`given` evidence replaces the search. A job with a `key` is judged once, however often it runs."""

    claim: Claim
    given: tuple[Passage, ...] | None = None
    again: bool = False
    key: str | None = None
    post: Post | None = None


@dataclass(frozen=True, slots=True)
class Judgement:
    """A record, and the round and poll that it is our vote in. With no round it is not to be settled."""

    record: Record
    round: int | None = None
    poll: int = NO_POLL
    approved_at: datetime.datetime | None = field(default=None, compare=False)

    @property
    def vote(self) -> Vote:
        if self.round is None:
            raise ValueError("This judgement is no vote.")
        return Vote(self.record.claim, self.round, self.record.verdict, self.record.record_hash, self.poll)


class OutcomeKind(StrEnum):
    SETTLED = "settled"
    JUDGED = "judged"  # The panel answered, and nothing is on chain.
    OUTAGE = "outage"  # Judges or searches were down, which is no answer.
    PENDING = "pending"  # It waits for a quorum.
    HELD = "held"  # A person has not approved it, and nothing is signed.
    LAPSED = "lapsed"  # Its request ended with no verdict. Checking the job again makes a new one.


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of a job. `record` is our own, and None where others judged.

    Once settled, the verdict is the chain's. Before that it is only our own, or empty if we have not judged.
    `reused` means that no judge was asked this time.
    """

    kind: OutcomeKind
    claim: Claim
    verdict: Verdict
    record: Record | None = None
    record_path: Path | None = None
    settlement: Settlement | None = None
    reused: bool = False
    request: Request | None = None

    @classmethod
    def settled(
        cls, claim: Claim, settlement: Settlement, record: Record | None, path: Path | None, *, reused: bool
    ) -> Self:
        verdict = settlement.verdict
        if record and agree(record.verdict, verdict):
            # Only a record keeps the reason for a rejection.
            verdict = replace(verdict, reason=record.verdict.reason)
        return cls(OutcomeKind.SETTLED, claim, verdict, record, path, settlement, reused)

    @classmethod
    def judged(cls, record: Record, path: Path | None = None, *, reused: bool = False) -> Self:
        kind = OutcomeKind.OUTAGE if record.verdict.reason is Reason.OUTAGE else OutcomeKind.JUDGED
        return cls(kind, record.claim, record.verdict, record, path, reused=reused)

    @classmethod
    def unjudged(cls, claim: Claim, request: Request) -> Self:
        return cls(OutcomeKind.PENDING, claim, Verdict(Answer.UNVERIFIABLE, 0, 0)).awaiting(request)

    def awaiting(self, request: Request | None = None) -> Self:
        """The same, as a vote that no quorum has settled. `request` says how the committee stands."""
        kind = OutcomeKind.LAPSED if request and request.status.is_lapse else OutcomeKind.PENDING
        return replace(self, kind=kind, request=request)

    @property
    def pending(self) -> bool:
        """Whether it went to a committee, and no quorum has settled it."""
        return self.kind in (OutcomeKind.PENDING, OutcomeKind.LAPSED)

    @property
    def supporting_record(self) -> Record | None:
        """Our record, unless we were outvoted: then it explains another verdict than this one."""
        return self.record if self.record and agree(self.record.verdict, self.verdict) else None

    @property
    def is_ruling(self) -> bool:
        """Whether people alone decided it."""
        return self.settlement.is_ruling if self.settlement else self.verdict.is_ruling

    @property
    def ruling_words(self) -> str | None:
        """Where it is not None, say this in place of the confidence and the count of judges."""
        if self.settlement:
            return self.settlement.ruling_words
        return A_RULING if self.is_ruling else None

    @property
    def correction(self) -> Correction | None:
        """Our own correction behind this verdict, with its public note."""
        return self.supporting_record.correction if self.supporting_record else None

    @property
    def panel_size(self) -> int | None:
        """How many judges the model count is out of. None where a committee's median is not our own count."""
        record = self.supporting_record
        is_ours = record and record.verdict.model_count == self.verdict.model_count
        return len(record.ballots) if record and is_ours else None


@dataclass
class Served:
    """One pass over the chain's requests. `settled` and `lapsed` are polls that we voted in and saw end.

    `unpaid` were left, as they earn too little and the day's allowance has no room for them.
    """

    voted: list[Judgement] = field(default_factory=list)
    declined: list[Request] = field(default_factory=list)
    advanced: list[int] = field(default_factory=list)
    unpaid: list[int] = field(default_factory=list)
    settled: list[Outcome] = field(default_factory=list)
    lapsed: list[tuple[Claim, Status]] = field(default_factory=list)
    errors: list[Exception] = field(default_factory=list)


def digest(*parts: object) -> str:
    """Names a piece of work by its content, so that a later run can go on with it."""
    hashed = hashlib.sha256()
    for piece in _spelt(parts):
        hashed.update(piece.encode())
    return hashed.hexdigest()[:32]


def _spelt(value: object) -> Iterator[str]:
    """`ascii(value)` in pieces, as a folder of evidence is too large to copy whole."""
    if type(value) is not tuple:
        yield ascii(value)
        return
    yield "("
    for at, item in enumerate(value):
        yield ", " if at else ""
        yield from _spelt(item)
    yield ",)" if len(value) == 1 else ")"


def agree(first: Verdict, second: Verdict) -> bool:
    return (first.answer, first.rejected) == (second.answer, second.rejected)
