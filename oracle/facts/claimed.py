"""From the claim's own figure to the results that would bear it out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oracle.core.worked import Claimed, Operand, Operation
from oracle.facts.arithmetic import UnreadableError, figure_of, time_of
from oracle.language.figures import Figure
from oracle.language.measures import measure_term
from oracle.language.moments import Moment
from oracle.language.units import CURRENCY_SIGNS, DURATION, PERCENT, POINTS

MORE = Claimed(low=0, strict=True)
NO_LESS = Claimed(low=0)
SAME = Claimed(low=0, high=0, rounded=True)

# Shares of the figure. "2 million" is not borne out by 2.4 million, and not refuted by it either.
_FAIR_ROUNDING = 0.05
_NEAR, _FAR = 0.06, 0.2
_CONVERSION = 0.005
_SAME_SCALE = 100
_ROUND_NUMBER = re.compile(r"(?<![.\d])[\d,]*?[1-9]([0,]{3,})(?![\d.])")


def claimed_by(figure: Figure, factor: float = 1, *, is_converted: bool = False) -> Claimed:
    """`factor` turns the figure into the operands' base unit."""
    value, step = float(f"{figure.value * factor:.15g}"), figure.step * factor
    written = f"{figure.said} {figure.amount}".strip()
    if figure.hedge in ("above", "at least"):
        return Claimed(written, low=value, strict=figure.hedge == "above")
    if figure.hedge in ("below", "at most"):
        return Claimed(written, high=value, strict=figure.hedge == "below")
    size = abs(value)
    inner, outer = min(step / 2, _FAIR_ROUNDING * size), step / 2
    if figure.hedge:
        inner, outer = (1, 5) if figure.kind == "year" else (_NEAR * size, max(outer, _FAR * size))
    elif (
        (zeros := _ROUND_NUMBER.search(figure.amount)) and zeros[1].count("0") >= 3 and figure.kind != "year"
    ):
        outer = min(step * 10 ** zeros[1].count("0") / 2, _FAIR_ROUNDING * size)
    if is_converted:
        inner, outer = max(inner, _CONVERSION * size), max(outer, 4 * _CONVERSION * size)
    # People round a time down: three hours and 50 minutes is "three hours" to many.
    above = max(outer, 0.97 * step) if figure.dimension == DURATION else outer
    low, high = (float(f"{end:.15g}") for end in (value - inner, value + inner))
    return Claimed(written, low, high, (max(0, outer - inner), max(0, above - inner)), rounded=True)


def claimed_time(moment: Moment, hedge: str, operand: Operand) -> Claimed:
    given = time_of(operand)
    if given.calendar != moment.calendar or hedge not in ("", "above", "below"):
        raise UnreadableError("these times cannot be compared")
    if hedge == "above":
        return Claimed(f"after {moment.text}", low=moment.last, strict=True)
    if hedge == "below":
        return Claimed(f"before {moment.text}", high=moment.first, strict=True)
    return Claimed(moment.text, moment.first, moment.last)


def claimed_amount(figure: Figure, operation: Operation, operands: Sequence[Operand]) -> Claimed:
    """The figure in the operands' unit. Where that takes a guess, there is nothing to compare."""
    is_distance = operation in (Operation.DIFFERENCE, Operation.GAP, Operation.DURATION)
    if operands[0].is_time:
        if figure.dimension != DURATION or not is_distance:
            raise UnreadableError("the claim's figure is no length of time")
        return claimed_by(figure)
    given = figure_of(operands[0])
    size, own_size = (one.unit.size if one.unit else 1 for one in (given, figure))
    if figure.unit and given.unit:
        wanted = POINTS if given.dimension == PERCENT and is_distance else given.dimension
        if figure.dimension != wanted:
            raise UnreadableError("the claim's figure is in another unit")
        return claimed_by(figure, is_converted=size != own_size and wanted not in (DURATION, POINTS))
    if given.unit or (given.scale > 1 and not figure.unit):
        # Under "Revenue ($m)", a bare 60 is 60 million.
        is_bare = figure.scale == 1 and abs(figure.value) < given.scale
        return claimed_by(figure, size * (given.scale if is_bare else 1))
    heading = {measure_term(word) for word in re.findall(r"\w+", operands[0].measure)}
    if figure.unit and figure.dimension not in CURRENCY_SIGNS.values():
        if not heading & {measure_term(figure.unit.name), "age"}:
            raise UnreadableError("the source gives no unit")
        figure = replace(figure, unit=None)
    is_guess = figure.scale > 1 and given.scale == 1
    if is_guess and abs(figure.value) > _SAME_SCALE * max(abs(figure_of(one).value) for one in operands):
        raise UnreadableError("the source may count in thousands or millions")
    return claimed_by(figure, 1 / own_size)
