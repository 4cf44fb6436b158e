"""The figure or date of a claim that a sentence gives otherwise."""

from oracle.core.worked import Operand, Operation
from oracle.facts.arithmetic import UnreadableError
from oracle.facts.clauses import amounts_in, dates_in
from oracle.facts.relating import stated
from oracle.language.figures import Figure
from oracle.language.negation import is_negated
from oracle.language.units import PERCENT, POINTS


def figure_mismatch(claim: str, sentence: str) -> str | None:
    """Say which value the sentence gives in place of the claim's, if it has exactly one of that kind."""
    if is_negated(claim) or is_negated(sentence):
        return None
    claimed, given = amounts_in(claim), amounts_in(sentence)
    rivals = [other for other in given if not any(figure.admits(other) for figure in claimed)]
    for figure in claimed:
        if any(map(figure.admits, given)):
            continue
        points = [
            o
            for o in given
            if {o.dimension, figure.dimension} == {PERCENT, POINTS} and o.value == figure.value
        ]
        alike = [other for other in rivals if other.kind == figure.kind] or [
            other
            for other in rivals
            if len(claimed) == 1 == len(given) and not other.unit and not figure.unit
        ]
        if points or (len(alike) == 1 and _refutes(alike[0], figure)):
            return _reason(_as_written((points or alike)[0]), _as_written(figure))
    dates, others = dates_in(claim), dates_in(sentence)
    unclaimed = [
        other for other in others if not any(date.holds(other) or other.holds(date) for date in dates)
    ]
    for date in dates:
        is_bound = claim[: date.start].lower().endswith(("before ", "after ", "by ", "around ", "about "))
        alike_dates = [
            other for other in unclaimed if other.calendar == date.calendar and other.zone == date.zone
        ]
        if len(alike_dates) == 1 and not is_bound and not any(date.holds(o) or o.holds(date) for o in others):
            return _reason(alike_dates[0].text, date.text)
    return None


def _refutes(given: Figure, claimed: Figure) -> bool:
    try:
        return stated(Operation.VALUE, [Operand("", "", _as_written(given), 0, 0, 0)], claimed).holds is False
    except UnreadableError:
        return False


def _as_written(figure: Figure) -> str:
    return f"{figure.said} {figure.amount}".strip()


def _reason(given: str, claimed: str) -> str:
    return f"The source gives {given}, not {claimed}."
