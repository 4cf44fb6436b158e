"""From what a claim says of its operands to the worked facts that test it."""

from collections.abc import Sequence
from dataclasses import replace

from oracle.core.reply import Answer
from oracle.core.worked import Claimed, Operand, Operation, WorkedFact, Working
from oracle.facts.arithmetic import UnreadableError, answer_of, figure_of, result_text, work
from oracle.facts.claimed import MORE, NO_LESS, SAME, claimed_amount, claimed_by
from oracle.language.comparisons import Comparison
from oracle.language.figures import Figure, figures_in
from oracle.language.units import PERCENT

_COMPARING = ("more", "less", "rise", "fall", "gap", "equal", "no_less", "factor")
_RANKING = ("most", "least", "place", "others", "nobody")
# A ratio is seldom exact: 2.04 is "twice", and 2.2 is too near to call.
_RATIO_LEEWAY = 0.1


def concluded(facts: Sequence[WorkedFact], *, decides: bool) -> Working:
    answer = answer_of(facts)
    telling = [fact for fact in facts if fact.holds is False] or facts
    reason = " ".join(dict.fromkeys(map(_reason, telling)))
    return Working(tuple(facts), answer, decides, reason)


def missing(reason: str, facts: Sequence[WorkedFact] = ()) -> Working:
    return Working(tuple(facts), Answer.UNVERIFIABLE, decides=True, reason=reason)


def _reason(fact: WorkedFact) -> str:
    size, claimed = result_text(fact.operation, fact.operands, fact.result), fact.claimed
    if fact.holds is None:
        return f"{fact.text} That is too near to what is claimed, or too rough, to call."
    is_reversed = fact.result <= 0 and fact.operation is not Operation.VALUE
    if fact.holds or not claimed.written or claimed.negated or is_reversed:
        return fact.text
    given = f"The source gives {size}, not {claimed.written}."
    return given if fact.operation is Operation.VALUE else f"{given} {fact.text}"


def compares(said: Comparison) -> bool:
    return said.has(*_COMPARING)


def ranks(said: Comparison) -> bool:
    return said.has(*_RANKING) or (said.says("leads?|led|tops|topped") and said.outline.count("R") < 2)


def stated(
    operation: Operation, operands: Sequence[Operand], figure: Figure, *, negated: bool = False
) -> WorkedFact:
    """Hold the claim's own figure against the operation's result."""
    return work(operation, operands, replace(claimed_amount(figure, operation, operands), negated=negated))


def relate(
    said: Comparison, sides: Sequence[Operand], figures: Sequence[Figure], direction: int
) -> list[WorkedFact]:
    """`sides` are in the claim's order, or the later first in a change. Raises where it is unsure."""
    negated = said.has("negated")
    if ranks(said) or said.has("share") or len(said.cues.get("negated", ())) > 1:
        raise UnreadableError("this is no relation of the sides alone")
    if compares(said):
        if len(sides) != 2 or said.has("mean", "each") or said.says("combined|together|plus"):
            raise UnreadableError("a comparison has two sides")
        facts = _compare(said, sides, figures, direction)
    else:
        facts = _state(said, sides, figures)
    if negated and len(facts) > 1:
        raise UnreadableError("it is unclear which part is denied")
    return (
        [work(f.operation, f.operands, replace(f.claimed, negated=True)) for f in facts] if negated else facts
    )


def _state(said: Comparison, sides: Sequence[Operand], figures: Sequence[Figure]) -> list[WorkedFact]:
    if len(sides) == 1 and len(figures) == 2 and said.says("between N (?:C )?and N"):
        low, high = (claimed_amount(figure, Operation.VALUE, sides) for figure in figures)
        if figures[0].scale != figures[1].scale or figures[0].hedge or figures[1].hedge:
            raise UnreadableError("the first figure may share the scale of the second")
        claimed = Claimed(f"between {low.written} and {high.written}", low.low, high.high, rounded=True)
        return [work(Operation.VALUE, sides, claimed)]
    if len(figures) == len(sides) and not said.has("mean") and (len(sides) == 1 or not said.has("sum")):
        return [stated(Operation.VALUE, [side], figure) for side, figure in zip(sides, figures, strict=True)]
    if len(figures) != 1 or len(sides) < 2 or said.says("than|or"):
        raise UnreadableError("the figures do not pair with the sides")
    if said.has("mean", "sum") and not said.has("each"):
        return [stated(Operation.MEAN if said.has("mean") else Operation.SUM, sides, figures[0])]
    each = [stated(Operation.VALUE, [side], figures[0]) for side in sides]
    if said.has("each"):
        return each
    # "A and B have 16 wins" may mean each or both. It is read in whichever way makes it true.
    return each if answer_of(each) is Answer.TRUE else [stated(Operation.SUM, sides, figures[0])]


def _compare(
    said: Comparison, sides: Sequence[Operand], figures: Sequence[Figure], direction: int
) -> list[WorkedFact]:
    roles = said.roles
    if said.has("factor") and not said.factor and len(figures) == 1:
        roles = ["by"]
    distances = [figure for figure, role in zip(figures, roles, strict=True) if role == "by"]
    own = [(figure, role) for figure, role in zip(figures, roles, strict=True) if role != "by"]
    if len(distances) > 1 or sum(map(len, (said.cues.get(name, ()) for name in ("more", "less")))) > 2:
        raise UnreadableError("it compares more than once")
    facts = [_relation(said, sides, next(iter(distances), None), direction)]
    if {role for _, role in own} <= {"from", "to"}:
        return facts + [stated(Operation.VALUE, [sides[role == "from"]], figure) for figure, role in own]
    if len(own) == 2 and not said.is_change:
        return facts + [stated(Operation.VALUE, [side], one[0]) for side, one in zip(sides, own, strict=True)]
    if len(own) == 1 and said.has("equal"):
        return [stated(Operation.VALUE, [side], own[0][0]) for side in sides]
    raise UnreadableError("the figures do not pair with the sides")


def _relation(
    said: Comparison, sides: Sequence[Operand], distance: Figure | None, direction: int
) -> WorkedFact:
    if said.has("factor"):
        factor = distance if distance and not said.factor else next(figures_in(said.factor or ""), None)
        if factor is None or (direction < 0 and factor.value > 1) or (distance and said.factor):
            raise UnreadableError("the ratio is unclear")
        claimed = claimed_by(factor)
        if claimed.rounded and not factor.hedge and (factor.step == 1 or said.factor):
            low, high = 0.97 * factor.value, 1.03 * factor.value
            claimed = replace(claimed, low=low, high=high, leeway=(_RATIO_LEEWAY * factor.value,) * 2)
        return work(Operation.RATIO, sides, replace(claimed, written=f"{claimed.written} times"))
    if not direction:
        if said.has("gap") and distance and not said.has("more", "less"):
            return stated(Operation.GAP, sides, distance)
        if said.has("equal", "no_less") and not distance and not said.has("more", "less", "rise", "fall"):
            # "Not as many as" means fewer, and not merely another number.
            is_floor = said.has("no_less") or (said.has("negated") and said.says(r"as \w+"))
            return work(Operation.DIFFERENCE, sides, NO_LESS if is_floor else SAME)
        raise UnreadableError("it is unclear which side is said to be more")
    ordered = sides if direction > 0 else sides[::-1]
    if distance is None:
        return work(Operation.DIFFERENCE, ordered, NO_LESS if said.has("equal") else MORE)
    if distance.dimension == PERCENT:
        return _in_percent(sides, distance, direction)
    return work(Operation.DIFFERENCE, ordered, forward(claimed_amount(distance, Operation.DIFFERENCE, sides)))


def forward(claimed: Claimed) -> Claimed:
    """To be ahead by less than ten is still to be ahead."""
    return claimed if claimed.low is not None else replace(claimed, low=0)


def _in_percent(sides: Sequence[Operand], distance: Figure, direction: int) -> WorkedFact:
    operation = Operation.PERCENT_DIFFERENCE if direction > 0 else Operation.PERCENT_LESS
    claimed = forward(claimed_by(distance))
    fact = work(operation, sides, claimed)
    if figure_of(sides[0]).dimension == PERCENT and not fact.holds:
        in_points = work(Operation.DIFFERENCE, sides[::direction], claimed)
        if in_points.holds is not False:
            raise PointsError(in_points)
    return fact


class PointsError(UnreadableError):
    """The claim says percent, and its figure is right only as percentage points."""

    def __init__(self, fact: WorkedFact) -> None:
        size = result_text(fact.operation, fact.operands, fact.result)
        self.working = missing(f"The source gives {size}, not {fact.claimed.written}.")
