"""What an operator sends to the chain, and what the chain then holds."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from oracle.core.claim import Claim
from oracle.core.consensus import Verdict

NO_POLL = 0
A_RULING = "a person's ruling"


@dataclass(frozen=True, slots=True)
class Vote:
    """Our verdict for one round of one claim, before it is signed. It counts in its own poll only."""

    claim: Claim
    round: int
    verdict: Verdict
    record_hash: str
    poll: int = NO_POLL


@dataclass(frozen=True, slots=True)
class CountedVote:
    operator: str
    record_hash: str


class Choice(StrEnum):
    """What a quorum must agree on, in the contract's order."""

    TRUE = "TRUE"
    FALSE = "FALSE"
    UNVERIFIABLE = "UNVERIFIABLE"
    REJECTED = "rejected"
    DECLINED = "declined"

    @classmethod
    def of(cls, verdict: Verdict) -> "Choice":
        return cls.REJECTED if verdict.rejected else cls(verdict.answer)


@dataclass(frozen=True, slots=True)
class Seat:
    """One operator, and its choice if it voted. Only a settled round's seats have the other fields."""

    operator: str
    choice: Choice | None = None
    confidence: int | None = None
    model_count: int | None = None
    record_hash: str | None = None

    @property
    def is_ruling(self) -> bool:
        return (self.confidence, self.model_count) == (100, 0) and self.choice is not Choice.REJECTED


@dataclass(frozen=True, slots=True)
class Tally:
    """How each operator of an epoch voted, dissent included."""

    epoch: int
    poll: int
    quorum: int
    seats: tuple[Seat, ...]

    def awaits(self, operator: str) -> bool:
        return any(seat.operator == operator and seat.choice is None for seat in self.seats)

    def __str__(self) -> str:
        """As in "3 TRUE, 1 FALSE of 4 operators, quorum 3"."""
        counts = Counter(seat.choice for seat in self.seats if seat.choice).most_common()
        votes = ", ".join(f"{count} {choice}" for choice, count in counts) or "no vote"
        return f"{votes} of {len(self.seats)} operator{'s' * (len(self.seats) > 1)}, quorum {self.quorum}"


@dataclass(frozen=True, slots=True)
class Settlement:
    """One round as read from the chain. `votes` are those that made it; behind Chainlink there are none.

    The transaction and the votes stand only in logs. Where the node `lacks_logs`, they come from the
    ledger's copy of the round, and are missing if it has none.
    """

    chain_id: int
    consumer: str
    query_hash: str
    round: int
    verdict: Verdict
    settled_at: datetime.datetime
    block_number: int
    tx_hash: str | None
    votes: tuple[CountedVote, ...] = ()
    tally: Tally | None = None
    lacks_logs: bool = field(default=False, compare=False, repr=False)

    @property
    def counted_seats(self) -> list[Seat]:
        """The votes that made the verdict."""
        choice = Choice.of(self.verdict)
        return [seat for seat in self.tally.seats if seat.choice is choice] if self.tally else []

    @property
    def is_ruling(self) -> bool:
        """The round's figures are medians, so only its votes can show that people alone decided it."""
        are_votes_known = self.tally is not None or not self.lacks_logs
        return self.verdict.is_ruling and are_votes_known and all(s.is_ruling for s in self.counted_seats)

    @property
    def ruling_words(self) -> str | None:
        """What part people had in the round, as in "a person's ruling". None if only judges decided."""
        rulings, votes = sum(seat.is_ruling for seat in self.counted_seats), len(self.counted_seats)
        if self.is_ruling:
            return f"a ruling by {votes} operators, each a person's" if votes > 1 else A_RULING
        if rulings:
            return f"decided by judges in {votes - rulings} of {votes} votes, and by a person in {rulings}"
        has_no_judges = not (self.verdict.model_count or self.verdict.rejected)
        return "decided by a person in some votes or all" if has_no_judges else None
