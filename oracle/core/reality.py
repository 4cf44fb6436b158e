"""Questions on reality.eth: what its contract holds, and what we have done about each.

Times are the chain's, in Unix seconds. An answer is the contract's 32 bytes, as a number.
"""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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


@dataclass
class Events:
    """What some logs held. `touched` are all the questions that they name, and `templates` go by hash."""

    questions: list[Posted] = field(default_factory=list)
    answers: list[GivenAnswer] = field(default_factory=list)
    payouts: list[Payout] = field(default_factory=list)
    templates: dict[str, bytes] = field(default_factory=dict)
    touched: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class QuestionState:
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
    def max_previous_wei(self) -> int:
        """The contract reads zero as no limit."""
        return max(self.bond_wei, 1)

    @property
    def position(self) -> str:
        """Changes with each answer, commitment and reveal."""
        return f"{self.history_hash} {self.answer}"


@dataclass(frozen=True, slots=True)
class Citation:
    text: str
    url: str | None

    @property
    def with_source(self) -> str:
        return f"“{self.text}” ({self.url})" if self.url else f"“{self.text}”"


@dataclass(frozen=True, slots=True)
class Research:
    """What the panel made of a question while it stood at `position`.

    `answer` is None where the panel gave none that the contract could take. `doubt` says why no bond may
    rest on it, however sure the panel is.
    """

    record_hash: str
    position: str
    at: int
    was_answered: bool
    status: ResolutionStatus
    answer: int | None
    text: str
    confidence: int = 0
    model_count: int = 0
    panel_size: int = 0
    reasons: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()
    doubt: str | None = None
    rests_on_named_sources: bool = False
    is_public: bool = False

    @property
    def is_unanimous(self) -> bool:
        return 0 < self.model_count == self.panel_size

    @property
    def summary(self) -> str:
        if not self.model_count or self.status is ResolutionStatus.UNRESOLVED:
            return self.text
        agreed = f"{self.model_count}/{self.panel_size} judges agreed"
        return f"{self.text} (confidence {self.confidence}%, {agreed})"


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
    max_previous_wei: int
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

    @property
    def ours(self) -> Research | None:
        return self.research[-1] if self.research else None

    def as_bonded(self) -> "QuestionReport":
        """Only what our bonds gave away. Later research and our reasons to hold back would help a rival."""
        bonded = {bond.record_hash for bond in self.bonds}
        is_told = self.progress.stage in (Stage.ARBITRATION, Stage.WON, Stage.LOST)
        progress = self.progress if is_told else replace(self.progress, stage=Stage.BONDED, why="")
        research = tuple(one for one in self.research if one.record_hash in bonded)
        return replace(self, progress=progress, research=research, money=replace(self.money, is_cleared=True))

    def research_for(self, bond: Bond) -> Research:
        return next(found for found in self.research if found.record_hash == bond.record_hash)


@dataclass(frozen=True, slots=True)
class Totals:
    """Of all the questions that we serve. `left_alone` counts those of other arbitrators and askers."""

    stages: Mapping[Stage, int] = field(default_factory=dict)
    left_alone: int = 0
    at_risk_wei: int = 0
    won_wei: int = 0
    lost_wei: int = 0


def exact_ether(wei: int) -> str:
    """Never rounded, as a person may have to outbid it."""
    if 0 < wei < 10**9:
        return f"{wei:,} wei"
    return f"{wei // 10**18}.{wei % 10**18:018}".rstrip("0").rstrip(".") + " ETH"


def moment_of(chain_time: int) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(chain_time, datetime.UTC)


def in_utc(chain_time: int) -> str:
    return f"{moment_of(chain_time):%Y-%m-%d %H:%M} UTC"
