"""The operations, and the sentence for each. Audits repeat them, so they belong to the record's format."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from oracle.core.reply import Answer
from oracle.core.worked import Claimed, Operand, Operation, WorkedFact
from oracle.language.figures import Figure, figure_under, split_heading
from oracle.language.moments import Moment, moment_of
from oracle.language.units import DAY_SECONDS, DURATION, PERCENT, YEAR_SECONDS, Unit

RANKS = (Operation.RANK_FROM_TOP, Operation.RANK_FROM_BOTTOM)
_MOST_NAMED = 4
_ROUGH_SHARE = Decimal("0.05")
# A little under a half, so that 26.2 and 26.3 never overlap.
_ROUNDING = Decimal("0.49")


class UnreadableError(ValueError):
    """The operands do not fit the operation."""


@dataclass(frozen=True, slots=True)
class _Range:
    value: Decimal
    low: Decimal
    high: Decimal


def work(operation: Operation, operands: Sequence[Operand], claimed: Claimed) -> WorkedFact:
    """Read the operands as written, work the result out and hold it against what is claimed."""
    if not operands or (operation in _OF_TWO and len(operands) != 2):
        raise UnreadableError(f"{operation} cannot be worked from {len(operands)} operands")
    is_time = any(operand.is_time for operand in operands)
    ranges = _times(operation, operands) if is_time else _amounts(operation, operands)
    try:
        result = _age(operands) if operation is Operation.AGE else _result(operation, ranges)
    except ArithmeticError:
        raise UnreadableError("it divides by zero") from None
    text = _sentence(operation, operands, ranges, result.value)
    return WorkedFact(text, operation, tuple(operands), float(result.value), claimed, _holds(result, claimed))


def answer_of(facts: Sequence[WorkedFact]) -> Answer:
    outcomes = {fact.holds for fact in facts}
    return Answer.FALSE if False in outcomes else Answer.TRUE if outcomes == {True} else Answer.UNVERIFIABLE


def figure_of(operand: Operand) -> Figure:
    figure = figure_under(operand.measure, operand.written)
    if figure is None or figure.hedge not in ("", "near"):
        raise UnreadableError(f"“{operand.written}” is not one figure")
    return figure


def time_of(operand: Operand) -> Moment:
    if (moment := moment_of(operand.written)) is None:
        raise UnreadableError(f"“{operand.written}” is not a date or a time")
    return moment


def _amounts(operation: Operation, operands: Sequence[Operand]) -> list[_Range]:
    figures = list(map(figure_of, operands))
    if len({figure.dimension for figure in figures}) > 1:
        raise UnreadableError("its operands are in different units")
    ranges = []
    for figure in figures:
        value, slack = Decimal(repr(figure.value)), Decimal(0)
        if figure.scale > 1 or (operation is Operation.VALUE and figure.step < 1):
            slack = _ROUNDING * Decimal(repr(figure.step))
        if figure.hedge:
            slack = max(slack, _ROUGH_SHARE * abs(value))
        ranges.append(_Range(value, value - slack, value + slack))
    return ranges


def _times(operation: Operation, operands: Sequence[Operand]) -> list[_Range]:
    moments = list(map(time_of, operands))
    if operation not in _OF_TIMES or len({moment.zone for moment in moments} - {""}) > 1:
        raise UnreadableError("these times cannot be compared")
    if len({moment.calendar for moment in moments}) == 1 and moments[0].calendar != "clock":
        # Two years are a whole number of years apart, whatever leap days lie between.
        if all(moment.is_year for moment in moments) and operation is not Operation.VALUE:
            middles = [Decimal(moment.day.year * YEAR_SECONDS) for moment in moments]
            return [_Range(at, at - YEAR_SECONDS // 5, at + YEAR_SECONDS // 5) for at in middles]
        if all(moment.last - moment.first < DAY_SECONDS and not moment.is_time for moment in moments):
            return [_Range(*[Decimal(moment.first + DAY_SECONDS // 2)] * 3) for moment in moments]
        return [
            _Range(Decimal(m.first + m.last + 1) // 2, Decimal(m.first), Decimal(m.last)) for m in moments
        ]
    if not all(moment.is_time for moment in moments):
        raise UnreadableError("these times cannot be compared")
    clocks = [moment.first % DAY_SECONDS for moment in moments]
    if len(clocks) == 2:
        # With no dates, a duration runs forward, and two other times are the nearer way round the clock.
        back = 0 if operation is Operation.DURATION else DAY_SECONDS // 2
        clocks[0] = clocks[1] + (clocks[0] - clocks[1] + back) % DAY_SECONDS - back
    return [_Range(*[Decimal(clock)] * 3) for clock in clocks]


_OF_TWO: dict[Operation, Callable[[Decimal, Decimal], Decimal]] = {
    Operation.DIFFERENCE: lambda first, second: first - second,
    Operation.DURATION: lambda first, second: first - second,
    Operation.AGE: lambda first, second: first - second,
    Operation.GAP: lambda first, second: abs(first - second),
    Operation.RATIO: lambda first, second: first / second,
    Operation.PERCENT_DIFFERENCE: lambda first, second: 100 * (first - second) / abs(second),
    Operation.PERCENT_LESS: lambda first, second: 100 * (second - first) / abs(second),
}
_OF_TIMES = (Operation.VALUE, Operation.DIFFERENCE, Operation.GAP, Operation.DURATION, Operation.AGE, *RANKS)


def _result(operation: Operation, ranges: list[_Range]) -> _Range:
    first, *others = ranges
    if function := _OF_TWO.get(operation):
        corners = itertools.starmap(function, itertools.product(*((one.low, one.high) for one in ranges)))
        value = function(first.value, others[0].value)
        results = [value, *corners]
        return _Range(value, min(results), max(results))
    if operation in RANKS:
        sign = 1 if operation is Operation.RANK_FROM_TOP else -1
        place = Decimal(1 + sum(sign * other.value > sign * first.value for other in others))
        return _Range(place, place, place + sum(other.value == first.value for other in others))
    if operation is Operation.VALUE:
        return first
    value, low, high = (
        sum((getattr(one, end) for one in ranges), Decimal(0)) for end in ("value", "low", "high")
    )
    if operation is Operation.SHARE:
        return _Range(100 * first.value / value, 100 * first.low / high, 100 * first.high / low)
    count = len(ranges) if operation is Operation.MEAN else 1
    return _Range(value / count, low / count, high / count)


def _age(operands: Sequence[Operand]) -> _Range:
    then, birth = map(time_of, operands)
    years = then.day.year - birth.day.year
    if max(then.last - then.first, birth.last - birth.first) >= DAY_SECONDS:
        return _Range(Decimal(years), Decimal(years - 1), Decimal(years))
    years -= (then.day.month, then.day.day) < (birth.day.month, birth.day.day)
    return _Range(*[Decimal(years)] * 3)


def _holds(result: _Range, claimed: Claimed) -> bool | None:
    low = float("-inf") if claimed.low is None else claimed.low
    high = float("inf") if claimed.high is None else claimed.high
    least, most = float(result.low), float(result.high)
    ends = [float(result.value)] if claimed.rounded else [least, most]
    if all(low < end < high if claimed.strict else low <= end <= high for end in ends):
        return not claimed.negated
    low, high = low - claimed.leeway[0], high + claimed.leeway[1]
    is_outside = most <= low or least >= high if claimed.strict else most < low or least > high
    return claimed.negated if is_outside else None


def result_text(operation: Operation, operands: Sequence[Operand], result: float) -> str:
    """The size of a result, in the manner of its operands."""
    first, size = operands[0], abs(result)
    if operation is Operation.VALUE:
        return _written(first)
    if operation is Operation.AGE or operation in RANKS:
        return _digits(size)
    if operation is Operation.RATIO:
        return f"{_digits(size, 2)} times"
    if operation in (Operation.PERCENT_DIFFERENCE, Operation.PERCENT_LESS, Operation.SHARE):
        return f"{_digits(size, 1 if size >= 1 else 3)}%"
    if first.is_time:
        return _time_span(size, max(moment.last - moment.first for moment in map(time_of, operands)))
    figure, is_distance = figure_of(first), operation in (Operation.DIFFERENCE, Operation.GAP)
    sign = "-" if result < 0 and not is_distance else ""
    if figure.dimension == PERCENT and is_distance:
        return f"{_digits(size)} percentage points"
    return sign + _amount(size, figure.unit, figure.scale, 2 if operation is Operation.MEAN else 6)


def _amount(size: float, unit: Unit | None, scale: float, places: int) -> str:
    size /= unit.size if unit else 1
    words = {1e12: " trillion", 1e9: " billion", 1e6: " million"}
    step = next((step for step in words if scale >= 1e6 and size >= step), 1)
    number = _digits(size / step, places) + words.get(step, "")
    if unit is None or unit.name == "%":
        return number + ("%" if unit else "")
    is_sign = len(unit.name) == 1 or unit.name.endswith(" ")
    name = unit.name.removesuffix("s") if number == "1" and unit.dimension == DURATION else unit.name
    return name + number if is_sign else f"{number} {name}"


def _digits(number: float, places: int = 6) -> str:
    return f"{number:,.{places}f}".rstrip("0").rstrip(".")


def _time_span(seconds: float, vagueness: int) -> str:
    def counted(count: float, name: str) -> str:
        return f"{count:,.0f} {name}{'s' * (round(count) != 1)}"

    if vagueness > 300 * DAY_SECONDS:
        return counted(seconds / YEAR_SECONDS, "year")
    if vagueness > DAY_SECONDS:
        return "about " + counted(12 * seconds / YEAR_SECONDS, "month")
    parts, rest = [], round(seconds)
    for name, size in (("day", DAY_SECONDS), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, rest = divmod(rest, size)
        parts += [counted(count, name)] if count else []
    in_years = f" ({_digits(seconds / YEAR_SECONDS, 1)} years)" if seconds >= YEAR_SECONDS else ""
    return (" ".join(parts) or "no time") + in_years


def _written(operand: Operand) -> str:
    """With the unit of its heading, if that is where the unit stands."""
    return (
        operand.written
        if operand.is_time or not split_heading(operand.measure)[1]
        else figure_of(operand).amount
    )


def _sentence(operation: Operation, operands: Sequence[Operand], ranges: list[_Range], value: Decimal) -> str:
    first, size = operands[0], result_text(operation, operands, float(value))
    measures = [split_heading(operand.measure)[0].strip() for operand in operands[:_MOST_NAMED]]
    subjects = [operand.subject for operand in operands[:_MOST_NAMED]]
    if len(set(measures)) == 1:
        topic, labels = measures[0] and f"In {measures[0]}, ", subjects
    elif len(set(subjects)) == 1:
        topic, labels = f"For {first.subject}, ", measures
    else:
        topic, labels = (
            "",
            [f"{measure} of {subject}" for measure, subject in zip(measures, subjects, strict=True)],
        )
    named = [f"{label} ({_written(operand)})" for label, operand in zip(labels, operands, strict=False)]
    if len(operands) > _MOST_NAMED:
        everything = f"the {len(operands):,} rows"
    else:
        everything = " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
    match operation:
        case Operation.VALUE:
            what = (
                f"{subjects[0]} ({measures[0]})"
                if subjects[0] and measures[0]
                else subjects[0] or measures[0]
            )
            return f"The source gives {size}{what and f' for {what}'}."
        case Operation.SUM:
            body = f"{everything} add up to {size}"
        case Operation.MEAN:
            body = f"the average of {everything} is {size}"
        case Operation.SHARE:
            body = f"{named[0]} is {size} of the total of {everything}"
        case Operation.RATIO:
            body = f"{named[0]} is {size} {named[1]}"
        case Operation.DURATION:
            body = f"the time from {named[1]} to {named[0]} is {size}"
        case Operation.AGE:
            exact = max(time_of(one).last - time_of(one).first for one in operands) < DAY_SECONDS
            body = f"the age from {named[1]} to {named[0]} is {'' if exact else f'{value - 1} or '}{size}"
        case Operation.RANK_FROM_TOP | Operation.RANK_FROM_BOTTOM:
            end = ("highest", "lowest", "latest", "earliest")[RANKS.index(operation) + 2 * first.is_time]
            is_tied = any(other.value == ranges[0].value for other in ranges[1:])
            place = f"the {end}" if value == 1 else f"number {size} from the {end}"
            body = f"{named[0]} is {'tied as ' * is_tied}{place}"
            body += (
                f", and {named[1]} is the {'next ' * (value == 1 and not is_tied)}{end}" if named[1:] else ""
            )
        case _ if ranges[0].value == ranges[1].value:
            body = f"{everything} are the same"
        case _:
            is_less = ranges[0].value < ranges[1].value
            way = ("later", "earlier")[is_less] if first.is_time else ("more", "less")[is_less]
            body = f"{named[0]} is {size} {way} than {named[1]}"
    text = topic + body
    return f"{text[0].upper()}{text[1:]}."
