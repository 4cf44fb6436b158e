"""From a grid of cells to lines that each stand alone. Every format's tables come through here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest

from oracle.core.text import one_line
from oracle.evidence.tick_boxes import draw_typed_boxes, has_box, spell_boxes, with_open_item_denied
from oracle.language.sentences import cut_between_words, sentence_spans
from oracle.language.table_rows import MAX_ROW_CHARACTERS, Cell, write_row

Row = Sequence[str]
"""A merged cell's text stands in each place that it covers."""

_MAX_HEADER_ROWS = 4
_HEADER_WITHIN_ROWS = 20
_MAX_KEY_CHARACTERS = 100
_LONG_CELL = 500
_FIGURE = re.compile(r"[-+−(<>~≈$€£¥ ]*\d[\d.,'’ :/-]*(?:[%)$€£ ]*|[eE][-+]?\d+)")
_PERIOD = re.compile(r"(?:1[6-9]|2[01])\d\d(?:[-/]\d\d?|[-/]\d{4}|-\d\d-\d\d)?|\d\d?[./]\d\d?[./]\d{4}")
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,])|\d\.\d{3},\d")
_DECIMAL_POINT = re.compile(r"(?<![\d.])\d+\.\d\d?(?![\d.])|\b0\.\d")
_IN_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})+(?![\d.])")


def grid_lines(rows: Iterable[Row], header_rows: int | None = None) -> Iterator[str]:
    """A line for each row, with its columns' names. Titles and notes stay plain lines.

    `header_rows` is how many rows the file marks as headings. With None they are told by their look.
    """
    rest = map(_trimmed, map(_with_box_on_its_item, rows))
    head = list(islice(rest, _HEADER_WITHIN_ROWS))
    if _has_decimal_commas(head):
        head, rest = list(map(_without_thousands_points, head)), map(_without_thousands_points, rest)
    start = _start_of_table(head) if header_rows is None else 0
    yield from (line for cells in head[:start] if cells for line in _row_lines([], [*dict.fromkeys(cells)]))
    names: list[str] | None = None
    header: list[list[str]] = []
    last: list[str] = []
    after_gap = False
    for number, cells in enumerate(chain(head[start:], rest)):
        if not cells or _is_note(cells, header, is_under_way=bool(last)):
            yield from filter(None, dict.fromkeys(cells))
            after_gap = True
            continue
        if last and cells in header:
            continue
        if after_gap and last and header_rows is None and starts_a_table(cells, last):
            names, header, last = None, [], []
        after_gap = False
        if names is None:
            if _extends(header, cells) if header_rows is None else number < header_rows:
                header.append(cells)
                continue
            names = _names(header)
        last = cells
        for part in _side_by_side(names, cells):
            yield from _row_lines(names[part], cells[part])
    if names is None:
        # Headings over nothing were the content.
        yield from (line for cells in header for line in _row_lines([], cells))


def unmarked_header_rows(rows: Sequence[Row], *, is_bold: bool) -> int | None:
    """In a document, two columns are as often names beside values as a table under headings."""
    pairs = [row for row in rows if len(set(row)) > 1]
    if is_bold or not pairs or max(map(len, pairs)) > 2:
        return None
    figures = [is_figure(row[1]) for row in pairs]
    return None if not figures[0] and sum(figures) >= max(1, 0.8 * (len(pairs) - 1)) else 0


def is_figure(text: str) -> bool:
    return len(text) < 40 and bool(_FIGURE.fullmatch(text.partition(" [note ")[0]))


def _has_decimal_commas(rows: list[list[str]]) -> bool:
    figures = [cell for cells in rows for cell in cells if is_figure(cell)]
    return any(map(_DECIMAL_COMMA.search, figures)) and not any(map(_DECIMAL_POINT.search, figures))


def _without_thousands_points(cells: list[str]) -> list[str]:
    """Away from its table, 1.200 would be read as a little over one."""
    return [
        _IN_THOUSANDS.sub(lambda found: found[0].replace(".", ""), cell) if is_figure(cell) else cell
        for cell in cells
    ]


def _with_box_on_its_item(row: Row) -> Row:
    """A checklist may give its boxes a column. The item must not be read without its box."""
    if len(row) == 2 and has_box(line := " ".join(map(draw_typed_boxes, row))) and min(map(len, row)) <= 3:
        return [line]
    return row


def _trimmed(row: Row) -> list[str]:
    cells = [spell_boxes(draw_typed_boxes(one_line(cell))) if cell else "" for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _start_of_table(head: list[list[str]]) -> int:
    """Passes the narrower rows above the headings, such as `Exported on, 3 May`."""
    counts = [len(set(cells) - {""}) + (cells[:1] == [""]) for cells in head]
    start = next((at for at, count in enumerate(counts) if count == max(counts)), 0)
    if not start or not could_name_columns(head[start]):
        return 0
    below = head[start + 1 : start + 2]
    if head[start - 1] and (not below or could_name_columns(below[0])):
        return 0
    # A whole table may stand above a wider one.
    if any(
        could_name_columns(cells) and len(cells) == len(under) > 1 and starts_a_table(cells, under)
        for cells, under in pairwise(head[:start])
    ):
        return 0
    while start and len(set(head[start - 1])) > 1 and _extends([head[start - 1]], head[start]):
        start -= 1
    return start


def _is_note(cells: list[str], header: list[list[str]], *, is_under_way: bool) -> bool:
    """One text alone on its row, or merged across it: a title, a section's name or a footnote."""
    filled = [cell for cell in cells if cell]
    if len(set(filled)) > 1:
        return False
    if not header and not is_under_way:
        # A heading over several columns, beside an empty corner, names those columns.
        return len(filled) == 1 or bool(cells[0])
    return bool(cells[0]) and not (len(filled) > 1 and is_figure(cells[0]))


def could_name_columns(cells: list[str]) -> bool:
    figures = [cell for cell in cells if is_figure(cell) and not _PERIOD.fullmatch(cell.partition(" [")[0])]
    # Rounds, weeks or ages may head columns too.
    counts_up = all(map(str.isdecimal, figures)) and len(figures) > 2
    return not figures or (counts_up and len({int(cell) - at for at, cell in enumerate(figures)}) == 1)


def starts_a_table(cells: list[str], last: list[str]) -> bool:
    """Whether words stand in every column where the table above had figures."""
    under_figures = [new for new, old in zip(cells, last, strict=False) if new and is_figure(old)]
    return bool(under_figures) and could_name_columns(cells) and any(map(_is_words, under_figures))


def _is_words(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}", text)) and text.lower() not in ("na", "nan", "none", "null", "tbd")


def _extends(header: list[list[str]], cells: list[str]) -> bool:
    """Whether the row is a heading: the first, or one that tells apart the columns under a shared name."""
    if not header:
        return could_name_columns(cells) and not cells[0].endswith(":")
    if len(header) == _MAX_HEADER_ROWS or not could_name_columns(cells):
        return False
    if all(cell[0] + cell[-1] in ("()", "[]") for cell in cells if cell):
        return True  # A row of units.
    above = header[-1]
    start = next(at for at, cell in enumerate(above) if cell)
    corner_is_shared = not cells[0] or start > 0 or above[0] in (cells[0], *above[1:2])
    # Groups that start in the first column leave several gaps, over a row that is all words.
    is_grouped = "" in above and len(cells) - len(set(above) - {""}) > 1 and all(map(_is_words, cells))
    columns = list(zip_longest(*header, cells, fillvalue=""))
    return (corner_is_shared or is_grouped) and any(
        columns[at][-1] and (not any(columns[at][:-1]) or columns[at][:-1] == columns[at - 1][:-1])
        for at in range(start + 1, len(columns))
    )


def _names(header: list[list[str]]) -> list[str]:
    columns = [list(parts) for parts in zip_longest(*header, fillvalue="")]
    for at in range(1, len(columns)):
        # An export leaves a merged heading in its first column alone.
        for level in range(len(header) - 1):
            if columns[at][level] or not columns[at][-1] or not columns[at - 1][-1]:
                break
            columns[at][level] = columns[at - 1][level]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in columns]


def _side_by_side(names: list[str], values: list[str]) -> list[slice]:
    """A long numbered list is often printed in halves, each under the same headings. Each has its own row."""
    first = next(filter(None, names), "")
    if not first or names.count(first) < 2:
        return [slice(None)]
    starts = [at for at, name in enumerate(names) if name == first]
    width = max(at for at, name in enumerate(names) if name) + 1 - starts[-1]
    parts = [slice(start, start + width) for start in starts]
    is_repeated = width > 1 and list(filter(None, names)) == names[parts[0]] * len(parts)
    filled = [part for part in parts if any(values[part])]
    # Two teams and their scores also repeat their headings, but belong together.
    is_numbered = filled and all(is_figure(values[part.start]) for part in filled)
    return filled if is_repeated and is_numbered else [slice(None)]


def _row_lines(names: list[str], values: list[str]) -> Iterator[str]:
    if not names:
        filled = [value for value in values if value]
        yield f"{filled[0].rstrip(': ')}: {filled[1]}" if len(filled) == 2 else "; ".join(filled)
        return
    named = enumerate(zip_longest(names, values, fillvalue=""))
    cells = [(name or (f"Column {at + 1}" if at else "Row"), value) for at, (name, value) in named if value]
    cells = with_open_item_denied(list(dict.fromkeys(cells)))
    if len(line := write_row(cells)) <= MAX_ROW_CHARACTERS:
        yield line
    else:
        yield from _wide_row_lines(cells)


def _wide_row_lines(cells: list[Cell]) -> Iterator[str]:
    """Each line starts with what names the row: its first short cell, or two if that is only a number."""
    short = [cell for cell in cells if len(cell[0]) + len(cell[1]) <= _MAX_KEY_CHARACTERS]
    key = short[: 2 if short and is_figure(short[0][1]) else 1]
    line, size = list(key), len(write_row(key))
    for cell in ((name, part) for name, text in cells if (name, text) not in key for part in _parts(text)):
        added = len(write_row([cell])) + 2
        if size + added > MAX_ROW_CHARACTERS:
            yield write_row(line)
            line, size = list(key), len(write_row(key))
        line.append(cell)
        size += added
    yield write_row(line)


def _parts(text: str) -> list[str]:
    if len(text) <= _LONG_CELL:
        return [text]
    spans = (part for span in sentence_spans(text) for part in cut_between_words(text, span, _LONG_CELL))
    return [text[start:end] for start, end in spans]
