"""What our code worked out from the figures in the passages, as the record keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from oracle.core.ballot import Ballot
from oracle.core.evidence import Passage
from oracle.core.reply import Answer

OVERRULED = "The figures do not allow"
_MOST_QUOTES = 3


class Operation(StrEnum):
    """Where there are two operands, the first is held against the second."""

    VALUE = "value"
    DIFFERENCE = "difference"
    GAP = "gap"
    PERCENT_DIFFERENCE = "percent_difference"
    PERCENT_LESS = "percent_less"
    RATIO = "ratio"
    SUM = "sum"
    MEAN = "mean"
    SHARE = "share"
    RANK_FROM_TOP = "rank_from_top"
    RANK_FROM_BOTTOM = "rank_from_bottom"
    DURATION = "duration"
    AGE = "age"


@dataclass(frozen=True, slots=True)
class Operand:
    """A figure or a time as `written`, in the row or sentence `passages[passage].text[start:end]`."""

    subject: str
    measure: str
    written: str
    passage: int
    start: int
    end: int
    is_time: bool = False


@dataclass(frozen=True, slots=True)
class Claimed:
    """The results that bear the claim out run from `low` to `high`, where None is no limit.

    A result up to `leeway` outside them is too near to call. `strict` leaves the limits out. With
    `rounded`, the result counts as it stands, however rough the operands are.
    """

    written: str = ""
    low: float | None = None
    high: float | None = None
    leeway: tuple[float, float] = (0, 0)
    strict: bool = False
    rounded: bool = False
    negated: bool = False


@dataclass(frozen=True, slots=True)
class WorkedFact:
    """`result` is in base units, such as metres and seconds. `holds` is None where it is too near to call."""

    text: str
    operation: Operation
    operands: tuple[Operand, ...]
    result: float
    claimed: Claimed
    holds: bool | None

    def quotes(self, passages: Sequence[Passage]) -> tuple[str, ...]:
        """The rows or sentences of its first operands."""
        first = self.operands[:_MOST_QUOTES]
        return tuple(dict.fromkeys(passages[one.passage].text[one.start : one.end] for one in first))


@dataclass(frozen=True, slots=True)
class Working:
    """`answer` is what the figures say, and UNVERIFIABLE where one is missing or too rough.

    `decides` tells that the figures are all there is to the claim, so that nothing is left to read.
    """

    facts: tuple[WorkedFact, ...] = ()
    answer: Answer | None = None
    decides: bool = False
    reason: str = ""

    def rules_out(self, answer: Answer) -> bool:
        """Figures that hold leave FALSE open if the claim has other parts. Any that fail rule out TRUE."""
        if not answer.is_firm or self.answer in (None, answer):
            return False
        return answer is Answer.TRUE or self.decides

    def applied_to(self, ballot: Ballot) -> Ballot:
        """A firm ballot that the figures rule out counts as UNVERIFIABLE, whichever judge cast it."""
        if ballot.answer is None or not self.rules_out(ballot.answer):
            return ballot
        explanation = f"{OVERRULED} the answer {ballot.answer}. {self.reason}"
        is_open = self.answer is Answer.UNVERIFIABLE
        return Ballot(
            ballot.judge, Answer.UNVERIFIABLE, explanation=explanation, missing=self.reason * is_open
        )

    def quotes(self, passages: Sequence[Passage]) -> tuple[str, ...]:
        """The source of the facts that give the answer."""
        telling = [fact for fact in self.facts if fact.holds is False] or self.facts
        return tuple(dict.fromkeys(quote for fact in telling for quote in fact.quotes(passages)))
