"""Worked facts that take a whole column: ranks, totals and shares."""

from collections.abc import Sequence
from dataclasses import replace

from oracle.core.worked import Claimed, Operand, Operation, WorkedFact, Working
from oracle.facts.arithmetic import UnreadableError, figure_of, time_of, work
from oracle.facts.claimed import NO_LESS, claimed_by
from oracle.facts.naming import (
    NamedRows,
)
from oracle.facts.relating import compares, missing, ranks, stated
from oracle.facts.table_claim import TableClaim
from oracle.language.units import PERCENT


def over_the_column(reading: TableClaim) -> list[WorkedFact] | Working:
    said, column = reading.said, reading.measures[0].column
    if not reading.sides and not ranks(said):
        return total_of(reading, reading.pool([]), column)
    if not reading.sides:
        return _extreme(reading, column)
    own = reading.rows_of_sides()
    if len(own) != 1 or len(own[0]) != 1 or said.has("gap", "factor", "mean", "rise", "fall"):
        raise UnreadableError("the claim ranks no one row")
    # "A of Fiji has the most" is about all rows, and "A has the most among players of Fiji" is not.
    limits = [one for one in reading.filters if _limits_the_field(reading, one)]
    cells, lack = _column(reading, [number for number in reading.pool(limits) if number != own[0][0]], column)
    subject = reading.operand(own[0][0], column)
    if not subject.written or not cells:
        return missing(f"The source gives no {column} to compare for {subject.subject}.")
    if not ranks(said):
        if len(reading.figures) != 1 or reading.figures[0].dimension != PERCENT or figure_of(subject).unit:
            raise UnreadableError("it states no share")
        claimed = replace(claimed_by(reading.figures[0]), negated=said.has("negated"))
        return (
            missing(lack)
            if lack
            else [work(Operation.SHARE, [subject, *(cell for _, cell in cells)], claimed)]
        )
    return _rank(reading, subject, cells, lack)


def _column(
    reading: TableClaim, numbers: Sequence[int], column: str
) -> tuple[list[tuple[float, Operand]], str]:
    """The readable cells with their values, and what is missing from the column, if anything."""
    cells, lack = [], "" if reading.table.is_whole else "Only part of the table is in the evidence."
    for number in numbers:
        if not reading.table.is_total(reading.table.rows[number]):
            cell = reading.operand(number, column)
            try:
                cells.append((time_of(cell).first if cell.is_time else figure_of(cell).value, cell))
            except UnreadableError:
                lack = lack or f"The source gives no {column} for {cell.subject}."
    return cells, lack


def total_of(reading: TableClaim, numbers: Sequence[int], column: str) -> list[WorkedFact] | Working:
    cells, lack = _column(reading, numbers, column)
    if len(reading.figures) != 1 or compares(reading.said) or reading.said.has("each") or len(cells) < 2:
        raise UnreadableError("it states no total")
    if reading.unread - reading.context(reading.table.rows[numbers[0]]):
        raise UnreadableError("it may be the total of something else")
    if lack:
        return missing(lack)
    operation = Operation.MEAN if reading.said.has("mean") else Operation.SUM
    return [
        stated(
            operation, [cell for _, cell in cells], reading.figures[0], negated=reading.said.has("negated")
        )
    ]


def _limits_the_field(reading: TableClaim, named: NamedRows) -> bool:
    side = reading.sides[0].words
    is_beside = 0 <= named.words.start - side.stop <= 1 or 0 <= side.start - named.words.stop <= 1
    follows_among = any(token.key.startswith("among") for token in reading.tokens[: named.words.start])
    return reading.table.kinds[named.column] == "times" or follows_among or not is_beside


def _rank(
    reading: TableClaim, subject: Operand, others: list[tuple[float, Operand]], lack: str
) -> list[WorkedFact] | Working:
    said, negated = reading.said, reading.said.has("negated")
    is_loose = said.says("one of|among the|top N|bottom N|by N") or len(reading.figures) > 1
    if said.rank is None or is_loose or (negated and reading.figures):
        raise UnreadableError("the place is unclear")
    end, place = reading.direction(subject, said.rank[0]), said.rank[1]
    if said.has("nobody") and not said.says("(?:than|as) (?:\\w+ )?R"):
        raise UnreadableError("the place is unclear")
    rivals = [cell for _, cell in sorted(others, key=lambda other: -end * other[0])]
    values = [reading.value_fact(subject, figure) for figure in reading.figures]
    if lack:
        pair = [subject, rivals[0]][::end]
        beaten = work(Operation.DIFFERENCE, pair, replace(NO_LESS, negated=negated))
        return [beaten] if place == 1 and beaten.result < 0 else missing(lack)
    allows_a_tie = said.has("nobody") != said.has("equal")
    claimed = Claimed("", place, place, rounded=allows_a_tie, negated=negated)
    operation = Operation.RANK_FROM_TOP if end > 0 else Operation.RANK_FROM_BOTTOM
    return [work(operation, [subject, *rivals], claimed), *values]


def _extreme(reading: TableClaim, column: str) -> list[WorkedFact] | Working:
    """For a claim that names no row, such as "The highest price is 40"."""
    cells, lack = _column(reading, reading.pool([]), column)
    if (
        reading.said.rank is None
        or reading.said.cues.keys() - {"most", "least"}
        or reading.unread
        or len(reading.figures) != 1
    ):
        raise UnreadableError("the claim ranks no one row")
    if reading.said.outline.split()[0] != "the" or not cells:
        raise UnreadableError("it may be about most rows")
    end = reading.direction(cells[0][1], reading.said.rank[0])
    first = max(cells, key=lambda cell: end * cell[0])[1]
    return missing(lack) if lack else [reading.value_fact(first, reading.figures[0])]
