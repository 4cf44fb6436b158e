"""Worked facts from the few cells that a claim names."""

import re
from dataclasses import replace

from oracle.core.worked import Claimed, Operand, Operation, WorkedFact, Working
from oracle.facts.arithmetic import UnreadableError, work
from oracle.facts.claimed import claimed_time
from oracle.facts.from_columns import total_of
from oracle.facts.outline import keys_of
from oracle.facts.relating import compares, concluded, missing, relate
from oracle.facts.table_claim import TableClaim
from oracle.language.measures import PLACE_HEADING, measure_term
from oracle.language.moments import moments_in

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def over_named_cells(reading: TableClaim) -> list[WorkedFact] | Working:
    said, columns = reading.said, [one.column for one in reading.measures]
    groups = reading.rows_of_sides() or [reading.pool([])]
    if (
        len(groups) == 1 == len(columns)
        and len(groups[0]) > 1
        and said.has("sum", "mean")
        and not compares(said)
    ):
        return total_of(reading, groups[0], columns[0])
    if any(len(group) != 1 for group in groups) or (len(groups) > 1 and len(columns) > 1):
        raise UnreadableError("the claim names no one row")
    cells = [reading.operand(group[0], column) for group in groups for column in columns]
    if blank := next((cell for cell in cells if not cell.written), None):
        return missing(f"The source gives no {blank.measure} for {blank.subject}.")
    if said.is_change:
        cells = _later_first(reading, cells, groups[0][0])
    elif not compares(said) and len(cells) == len(columns) and (values := _values(reading, cells)):
        return values
    return relate(said, cells, reading.figures, reading.direction(cells[0], said.direction))


def by_place(reading: TableClaim) -> Working | None:
    """With no measure named, "second" and "ahead of" are about the table's own ranking."""
    said, table = reading.said, reading.table
    column = next((one for one in table.columns if PLACE_HEADING.fullmatch(one)), None)
    groups = reading.rows_of_sides() if column and not reading.unread and not reading.figures else []
    if column is None or not groups or any(len(group) != 1 for group in groups):
        return None
    cells = [reading.operand(group[0], column) for group in groups]
    if len(cells) == 1 and set(said.cues) == {"place"} and said.rank:
        place = said.rank[1]
        return concluded([work(Operation.VALUE, cells, Claimed(str(place), place, place))], decides=True)
    if len(cells) == 2 and len(said.cues) == 1 and said.says("ahead|behind|above|below"):
        return concluded(relate(said, cells, [], -said.direction), decides=True)
    return None


def _values(reading: TableClaim, cells: list[Operand]) -> list[WorkedFact] | None:
    """One row's cells against the figures, each figure going with the nearest heading."""
    moments = list(moments_in(reading.claim))
    if len(cells) == 1 and cells[0].is_time and len(moments) == 1 and not reading.said.cues:
        if any(
            figure.end <= moments[0].start or figure.start >= moments[0].end for figure in reading.figures
        ):
            return None
        reading.unread -= set(map(measure_term, keys_of(moments[0].text)))
        hedge = reading.figures[0].hedge if reading.figures else ""
        return [work(Operation.VALUE, cells, claimed_time(moments[0], hedge, cells[0]))]
    if len(cells) < 2 or len(cells) != len(reading.figures) or reading.said.has("negated", "mean"):
        return None
    facts = [reading.value_fact(cell, figure) for cell, figure in zip(cells, reading.figures, strict=True)]
    if reading.said.says("in N R") and not facts[-1].holds:
        raise UnreadableError('"30 points in two games" may be a part of the whole')
    return facts


def _later_first(reading: TableClaim, cells: list[Operand], number: int) -> list[Operand]:
    """The two ends of a change. "In 2023" alone is a change from the year before."""
    if len(cells) == 1:
        before = _year_before(reading, cells[0], number)
        is_by_rows = before.measure == cells[0].measure
        return [
            replace(cells[0], subject=str(int(before.subject) + 1)) if is_by_rows else cells[0],
            before,
        ]
    years = [_YEAR.findall(f"{cell.subject} {cell.measure}") for cell in cells]
    if len(cells) == 2 and all(years) and years[0] != years[1]:
        return cells if years[0] > years[1] else cells[::-1]
    if len(cells) == 2 and reading.said.says("(?:from|between) R (?:to|and) R"):
        return cells[::-1]
    raise UnreadableError("it is unclear which came first")


def _year_before(reading: TableClaim, cell: Operand, number: int) -> Operand:
    def earlier(text: str) -> str:
        return _YEAR.sub(lambda year: str(int(year[0]) - 1), text)

    if reading.said.says("since|from (?!N)\\w+"):
        raise UnreadableError("the change starts elsewhere")
    if earlier(cell.measure) != cell.measure and earlier(cell.measure) in reading.table.columns:
        return reading.operand(number, earlier(cell.measure))
    for named in reading.named:
        year = reading.table.rows[number].value(named.column)
        rows = (
            reading.table.names.get(keys_of(earlier(year)), {}).get(named.column)
            if _YEAR.fullmatch(year)
            else None
        )
        pool = (
            reading.pool([replace(named, rows=rows), *(o for o in reading.named if o is not named)])
            if rows
            else []
        )
        if len(pool) == 1:
            return reading.operand(pool[0], cell.measure, earlier(year))
    raise UnreadableError("the year before is not in the table")
