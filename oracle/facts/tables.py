"""The tables in some passages, put together again from their rows."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from oracle.core.evidence import Passage
from oracle.facts.outline import keys_of
from oracle.language.figures import figure_under
from oracle.language.measures import PERIOD_HEADING, TOTAL_ROW
from oracle.language.moments import moment_of
from oracle.language.table_rows import parse_row

LEFT_OUT = "[…]"
"""A line that stands for text left out. A table with one beside it is not all there."""

_LINE = re.compile(r"[^\n]+")
_NOTE = re.compile(r" ?\[note [^\]]*\]")
_TITLE_CHARACTERS = 200
_SAMPLE_ROWS = 30


@dataclass(frozen=True, slots=True)
class Row:
    """`lines` has where each of its lines is, as a wide row takes several. `titles` stand above it."""

    cells: dict[str, str]
    passage: int
    lines: list[tuple[int, int]]
    titles: tuple[str, ...]

    def value(self, column: str) -> str:
        return _NOTE.sub("", self.cells.get(column, ""))


@dataclass
class Table:
    origin: str
    columns: dict[str, None] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    is_whole: bool = True

    @functools.cached_property
    def kinds(self) -> dict[str, str]:
        """Whether each column holds "figures", "times" or "text"."""
        kinds = {}
        for column in self.columns:
            values = (row.value(column) for row in self.rows if column in row.cells)
            sample = [value for value, _ in zip(values, range(_SAMPLE_ROWS), strict=False)]
            times = [moment for value in sample if (moment := moment_of(value))]
            figures = sum(figure_under(column, value) is not None for value in sample)
            figures *= not _may_have_thousands_points(sample)
            is_dated = (
                any(not time.is_year for time in times) or PERIOD_HEADING.search(column) or _is_event(column)
            )
            is_times = 2 * len(times) > len(sample) and is_dated
            kinds[column] = "times" if is_times else "figures" if 2 * figures > len(sample) else "text"
        return kinds

    @functools.cached_property
    def label(self) -> str:
        """The column that names the rows."""
        return next(
            (column for column, kind in self.kinds.items() if kind == "text"), next(iter(self.columns))
        )

    @functools.cached_property
    def names(self) -> dict[tuple[str, ...], dict[str, list[int]]]:
        """The words of each cell that can name a row, with its columns and rows."""
        first = next(iter(self.columns))
        names: dict[tuple[str, ...], dict[str, list[int]]] = defaultdict(dict)
        for column, kind in self.kinds.items():
            if kind == "text" or column == first or (kind == "times" and PERIOD_HEADING.search(column)):
                by_value = defaultdict(list)
                for number, row in enumerate(self.rows):
                    by_value[row.value(column)].append(number)
                for value, numbers in by_value.items():
                    names[keys_of(value)].setdefault(column, []).extend(numbers)
        return dict(names)

    @functools.cached_property
    def names_with(self) -> dict[str, list[tuple[str, ...]]]:
        holders = defaultdict(list)
        for name in self.names:
            for key in set(name):
                holders[key].append(name)
        return dict(holders)

    def is_total(self, row: Row) -> bool:
        labels = {next(iter(row.cells.values())), row.value(self.label)}
        return any(
            TOTAL_ROW.fullmatch(label.rstrip(":")) or "total" in label.lower().split() for label in labels
        )


def _may_have_thousands_points(values: list[str]) -> bool:
    """Beside 950, a value of 1.200 is more likely twelve hundred than a little over one."""
    pointed = [value for value in values if "." in value]
    is_in_threes = all(re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+", value) for value in pointed)
    return bool(pointed) and is_in_threes and any(re.fullmatch(r"\d{2,3}", value) for value in values)


def _is_event(column: str) -> bool:
    return bool(re.search(r"(?i)(?:ed|born|built|birth|death|since|start|end|from|until)\b", column))


@functools.lru_cache(maxsize=4)
def tables_in(passages: tuple[Passage, ...]) -> list[Table]:
    """Rows of one source with the same columns are one table, as a table may run over pages and sections."""
    tables: list[Table] = []
    for number, passage in enumerate(passages):
        origin = (passage.url or "").partition("#")[0]
        table, is_cut = None, LEFT_OUT in passage.text
        for row in _rows(number, passage):
            if table is None or not _fits(row, table):
                table = next((one for one in tables[-20:] if one.origin == origin and _fits(row, one)), None)
            if table is None:
                tables.append(table := Table(origin))
            table.columns.update(dict.fromkeys(row.cells))
            table.rows.append(row)
            table.is_whole &= not is_cut
    return tables


def _fits(row: Row, table: Table) -> bool:
    shared = len(row.cells.keys() & table.columns.keys())
    return shared >= 2 and 3 * shared >= 2 * min(len(row.cells), len(table.columns))


def _rows(number: int, passage: Passage) -> Iterator[Row]:
    if "; " not in passage.text:
        return
    row: Row | None = None
    titles: tuple[str, ...] = ()
    first_title: tuple[str, ...] = ()
    for line in _LINE.finditer(passage.text):
        cells = parse_row(line[0])
        # A row with one value is no row to `parse_row`, but its table must know of the blank.
        if cells is None and row and line[0].startswith(f"{next(iter(row.cells))}: "):
            cells = [(column, "") for column in row.cells]
            cells[0] = cells[0][0], line[0].partition(": ")[2].removesuffix(".")
        if (
            cells
            and row
            and cells[0] == next(iter(row.cells.items()))
            and not row.cells.keys() & dict(cells[1:])
        ):
            row.cells.update(cells)
            row.lines.append(line.span())
            continue
        if row:
            yield row
        if cells:
            # Of two columns with one name, neither can be told from the other.
            names = [name for name, _ in cells]
            values = (
                dict(cells)
                if len(set(names)) == len(names)
                else {n: v * (names.count(n) == 1) for n, v in cells}
            )
            row = Row(values, number, [line.span()], titles)
        else:
            if len(line[0]) <= _TITLE_CHARACTERS and line[0] != LEFT_OUT:
                first_title = first_title or (line[0],)
                titles = tuple(dict.fromkeys((*first_title, *(() if row else titles[-1:]), line[0])))
            row = None
    if row:
        yield row
