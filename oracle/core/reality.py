"""Questions on reality.eth: what its contract holds, and what we have done about each.

Times are the chain's, in Unix seconds. An answer is the contract's 32 bytes, as a number.
"""

from dataclasses import dataclass
from enum import StrEnum

from oracle.core.resolution import ResolutionStatus

INVALID_ANSWER = 2**256 - 1
TOO_SOON_ANSWER = 2**256 - 2
NO_HISTORY = "0x" + "00" * 32


@dataclass(frozen=True, slots=True)
class Posted:
    """A question as it was asked. `parameters` fill its template. It was asked at or after `block_number`.

    Anyone may reopen a question, so one that `reopens` another takes that one's `asker`, if we know it.
    """

    id: str
    asker: str
    arbitrator: str
    template_id: int
    parameters: bytes
    timeout_seconds: int
    opens_at: int
    block_number: int
    reopens: str | None = None


@dataclass(frozen=True, slots=True)
class GivenAnswer:
    """One entry of a question's history. Anyone can name anyone as `user`. A commitment hides its answer."""

    question_id: str
    history_hash: str
    answer: int
    user: str
    bond_wei: int
    is_commitment: bool


@dataclass(frozen=True, slots=True)
class Payout:
    """All that one transaction credited to one user from one question."""

    question_id: str
    tx_hash: str
    user: str
    wei: int


@dataclass(frozen=True, slots=True)
class Standing:
    """A question in the contract's storage. A commitment raises `bond_wei`, and leaves `answer` as it was.

    Claiming the winnings winds `history_hash` back to `NO_HISTORY`.
    """

    exists: bool
    answer: int | None
    bond_wei: int
    min_bond_wei: int
    history_hash: str
    final_at: int
    in_arbitration: bool

    def is_final(self, now: int) -> bool:
        return self.answer is not None and not self.in_arbitration and self.final_at <= now

    @property
    def least_bond_wei(self) -> int:
        return 2 * self.bond_wei or max(self.min_bond_wei, 1)

    @property
    def position(self) -> str:
        """Changes with each answer, commitment and reveal."""
        return f"{self.history_hash} {self.answer}"


@dataclass(frozen=True, slots=True)
class Citation:
    text: str
    url: str | None


@dataclass(frozen=True, slots=True)
class Research:
    """What the panel made of a question while it stood at `position`.

    `answer` is None where the panel gave none that the contract could take. `doubt` says why no bond may
    rest on it. `is_exact` is false of a number whose precision the question leaves open.
    """

    record_hash: str
    position: str
    at: int
    was_answered: bool
    status: ResolutionStatus
    answer: int | None
    text: str
    confidence: int = 0
    unanimous: bool = False
    reasons: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()
    doubt: str | None = None
    is_exact: bool = True
    had_outage: bool = False
    rests_on_named_sources: bool = False
    is_from_the_web: bool = False


class BondState(StrEnum):
    SENDING = "sending"  # Stored before it is signed.
    PLACED = "placed"
    VOID = "void"  # It was never signed, or the contract did not take it.


@dataclass(frozen=True, slots=True)
class Bond:
    """One piece of research carries at most one bond."""

    question_id: str
    record_hash: str
    sender: str
    answer: int
    wei: int
    state: BondState = BondState.SENDING
    tx_hash: str | None = None

    def is_entry(self, given: GivenAnswer) -> bool:
        ours = (self.sender, self.answer, self.wei, False)
        return (given.user, given.answer, given.bond_wei, given.is_commitment) == ours


class Stage(StrEnum):
    UNSERVED = "unserved"
    NOT_OPEN = "not_open"
    WAITING = "waiting"
    UNDECIDED = "undecided"  # The panel has no answer yet.
    UNANSWERED = "unanswered"  # We have an answer, and nobody has given one on chain.
    OVER_CAP = "over_cap"  # The same, and we would go first but for a cap.
    AGREED = "agreed"
    BONDED = "bonded"
    HELD = "held"
    DECLINED = "declined"  # A person did not approve the bond.
    DISPUTED = "disputed"  # The standing answer is not ours, and only a person can change that.
    ARBITRATION = "arbitration"
    WON = "won"
    LOST = "lost"
    CLOSED = "closed"  # Final, with no bond of ours.


@dataclass(frozen=True, slots=True)
class Progress:
    """Where a question stood when we last read it, in words. `standing` is the answer on chain."""

    stage: Stage
    why: str
    title: str
    standing: str | None = None
    bond_wei: int = 0
    final_at: int | None = None


@dataclass(frozen=True, slots=True)
class Money:
    """`returned_wei` is None until the question is final and its winnings are collected."""

    bonded_wei: int = 0
    returned_wei: int | None = None
    is_cleared: bool = False

    @property
    def won_wei(self) -> int:
        return max(0, (self.returned_wei or 0) - self.bonded_wei)

    @property
    def lost_wei(self) -> int:
        return 0 if self.returned_wei is None else max(0, self.bonded_wei - self.returned_wei)

    @property
    def at_risk_wei(self) -> int:
        """A loss counts until a person clears it, so that a farmer cannot take the cap again and again."""
        if self.returned_wei is None:
            return self.bonded_wei
        return 0 if self.is_cleared else self.lost_wei


@dataclass(frozen=True, slots=True)
class QuestionReport:
    """One question for an operator. `research` has the oldest first, and `bonds` leave void ones out."""

    id: str
    progress: Progress
    research: tuple[Research, ...]
    bonds: tuple[Bond, ...]
    money: Money
    reopens: str | None = None

    def research_for(self, bond: Bond) -> Research:
        return next(found for found in self.research if found.record_hash == bond.record_hash)
