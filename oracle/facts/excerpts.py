"""The rows of long tables that a claim needs, for when the tables do not fit among the passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from oracle.core.evidence import Passage
from oracle.core.worked import Operation, WorkedFact
from oracle.facts.arithmetic import RANKS
from oracle.facts.from_tables import table_working
from oracle.facts.table_claim import TableClaim
from oracle.facts.tables import LEFT_OUT, Row, tables_in
from oracle.facts.working import tried
from oracle.language.table_rows import write_row

MAX_COLUMN_ROWS = 20_000
"""A longer column would make the record too large to audit."""

_MOST_TABLES = 3
_MOST_NAMED_ROWS = 6
_MOST_PAGES = 3
_FULL_ROWS_CHARACTERS = 4000


def table_excerpts(claim: str, passages: Sequence[Passage]) -> list[Passage]:
    """The rows that the claim names, or the whole column that it ranks or adds up."""
    given = tuple(passages)
    readings = [TableClaim(claim, table, given) for table in tables_in(given)]
    worked = [(reading, tried(partial(table_working, reading))) for reading in readings if reading.measures]
    worked.sort(key=lambda pair: not (pair[1] and pair[1].facts))
    excerpts = [_excerpt(reading, working.facts if working else (), given) for reading, working in worked]
    return [passage for excerpt in list(filter(None, excerpts))[:_MOST_TABLES] for passage in excerpt]


def _excerpt(reading: TableClaim, facts: Sequence[WorkedFact], passages: Sequence[Passage]) -> list[Passage]:
    table = reading.table
    if facts:
        places = {(one.passage, one.start) for fact in facts for one in fact.operands[:MAX_COLUMN_ROWS]}
        rows = [row for row in table.rows if any((row.passage, start) in places for start, _ in row.lines)]
    else:
        numbers = {number for side in reading.sides for number in side.rows[:_MOST_NAMED_ROWS]}
        rows = [table.rows[number] for number in sorted(numbers)]
    is_whole = table.is_whole and any(map(_has_all_it_needs, facts))
    needed = {next(iter(table.columns)), table.label, *(one.column for one in reading.measures)}
    needed |= {named.column for named in reading.named}
    is_long = sum(end - start for row in rows for start, end in row.lines) > _FULL_ROWS_CHARACTERS
    pages: dict[int, list[Row]] = {}
    for row in rows:
        pages.setdefault(row.passage, []).append(row)
    if len(pages) > _MOST_PAGES:
        pages = {rows[0].passage: rows}
    excerpts = []
    for number, own in pages.items():
        lines: list[str] = []
        titles: tuple[str, ...] = ()
        for row in own:
            lines += row.titles if row.titles != titles else ()
            titles, text = row.titles, passages[row.passage].text
            cells = (cell for cell in row.cells.items() if cell[0] in needed)
            lines += [write_row(cells)] if is_long else [text[start:end] for start, end in row.lines]
        url = passages[number].url if own[-1].passage == number else table.origin
        excerpts.append(
            replace(passages[number], url=url, text="\n".join(lines + [LEFT_OUT] * (not is_whole)))
        )
    return excerpts


def _has_all_it_needs(fact: WorkedFact) -> bool:
    """A rank's rivals come best first, so those that are cut off behind it change nothing."""
    if fact.operation in RANKS:
        return fact.result < MAX_COLUMN_ROWS - 1
    is_over_a_column = fact.operation in (Operation.SUM, Operation.MEAN, Operation.SHARE)
    return is_over_a_column and len(fact.operands) <= MAX_COLUMN_ROWS
