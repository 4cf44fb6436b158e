"""Finding a PDF's tables: by their ruled cells, with pdfplumber, or else by phrases that line up."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from oracle.evidence.grids import could_name_columns, is_figure
from oracle.evidence.pdf_drawing import Box, Drawing, Word
from oracle.evidence.pdf_lines import Line, Phrase, line_text, lines_of
from oracle.evidence.tick_boxes import has_box

Column = tuple[float, float]

# More than this is a chart or a map, and the search for cells takes the square of it.
_MAX_CROSSINGS = 10_000
_LIST_MARK = re.compile(r"\W|\(?\w{1,2}[.)]|\[\w+\]")
_LEADER = re.compile(r"(?: ?\.){4,}")
_PROSE_WORDS = 7


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[list[str]]
    columns: list[Column]
    has_bold_head: bool


def blocks_of(drawing: Drawing) -> list[Line | Table]:
    """The page's lines and tables, in the order drawn."""
    tables: dict[int, Table] = {}
    for cells in _ruled_cells(drawing.rules):
        frame = Box(*(pick(cell[at] for cell in cells) for at, pick in enumerate((min, min, max, max))))
        inside = [word for word in drawing.words if frame.holds(word) and id(word) not in tables]
        if table := _ruled_table(cells, inside):
            tables |= dict.fromkeys(map(id, inside), table)
    blocks: list[Line | Table] = []
    loose: list[Word] = []
    placed: set[int] = set()
    for word in drawing.words:
        if (table := tables.get(id(word))) is None:
            loose.append(word)
        elif id(table) not in placed:
            placed.add(id(table))
            above = lines_of(loose)
            if above and (names := _heading_above(above[-1], table, word)):
                above, table = above[:-1], replace(table, rows=[names, *table.rows], has_bold_head=True)
            blocks += [*_with_aligned_tables(above), table]
            loose = []
    return [*blocks, *_with_aligned_tables(lines_of(loose))]


def _heading_above(line: Line, table: Table, first: Word) -> list[str] | None:
    """Headings that stand just over the ruled cells, in a shaded band or in none."""
    places = [_under(phrase, table.columns) for phrase in line]
    fits = all(len(place) == 1 for place in places) and len(line) >= max(2, len(table.columns) - 1)
    if table.has_bold_head or not fits or not 0 < line[0].main.baseline - first.baseline < 3 * first.size:
        return None
    names = _cells(line, table.columns)
    return names if could_name_columns(names) and sum(map(bool, names)) == len(line) else None


def _ruled_cells(rules: list[Box]) -> list[list[Any]]:
    edges = list(map(_edge, rules))
    if sum(edge["orientation"] == "v" for edge in edges) < 3:
        return []
    from pdfplumber import table

    edges = table.merge_edges(edges, 3, 3, 3, 3)
    directions = Counter(edge["orientation"] for edge in edges)
    if directions["h"] * directions["v"] > _MAX_CROSSINGS:
        return []
    edges = table.merge_edges([*edges, *map(_edge, _open_sides(edges))], 3, 3, 3, 3)
    return table.cells_to_tables(table.intersections_to_cells(table.edges_to_intersections(edges, 3, 3)))


def _edge(rule: Box) -> dict[str, Any]:
    return (
        {"x0": rule.left, "x1": rule.right, "top": rule.bottom, "bottom": rule.top}
        | {"width": rule.right - rule.left, "height": rule.top - rule.bottom, "doctop": rule.bottom}
        | {"orientation": "h" if rule.top == rule.bottom else "v", "object_type": "line"}
    )


def _open_sides(edges: list[Any]) -> Iterator[Box]:
    """Many tables rule only between their columns. The outer ones end where the rows' rules do."""
    across = [edge for edge in edges if edge["orientation"] == "h"]
    for down in (edge for edge in edges if edge["orientation"] == "v"):
        crossed = [
            edge
            for edge in across
            if edge["x0"] + 3 < down["x0"] < edge["x1"] - 3
            and down["top"] - 3 <= edge["top"] <= down["bottom"] + 3
        ]
        for end, outermost in (("x0", min), ("x1", max)) if crossed else ():
            side = outermost(edge[end] for edge in crossed)
            heights = [edge["top"] for edge in crossed if abs(edge[end] - side) <= 3]
            if min(heights) < max(heights):
                yield Box(side, min(heights), side, max(heights))


def _ruled_table(cells: list[Any], words: list[Word]) -> Table | None:
    lefts, tops = sorted({cell[0] for cell in cells}), sorted({cell[3] for cell in cells}, reverse=True)
    columns = list(zip(lefts, [*lefts[1:], max(cell[2] for cell in cells)], strict=True))
    rows = [[""] * len(lefts) for _ in tops]
    placed: set[int] = set()
    stacked = 0
    for box in (Box(*cell) for cell in cells):
        own = [word for word in words if box.holds(word) and id(word) not in placed]
        placed.update(map(id, own))
        found = lines_of(own)
        lines = list(map(line_text, found))
        # A shaded row often has no rules between its cells.
        apart = _cells(found[0], columns) if len(found) == 1 and len(found[0]) > 1 else []
        is_several = (
            sum(bool(text) and box.left <= x < box.right for text, x in zip(apart, lefts, strict=False)) > 1
        )
        stacked += sum(map(is_figure, lines)) > 1 and box.top < tops[0]
        for row, top in zip(rows, tops, strict=True):
            if box.bottom < top <= box.top:
                for column, left in enumerate(lefts):
                    if box.left <= left < box.right:
                        row[column] = apart[column] if is_several else " ".join(lines)
    # Several figures in a cell are rows with no rules between them, which their alignment tells apart.
    is_stacked = stacked >= max(1, len(cells) // 8)
    if is_stacked or len(placed) < len(words) or sum(len(set(row) - {""}) > 1 for row in rows) < 1:
        return None
    head_line = min(cell[1] for cell in cells if cell[3] == tops[0])
    is_bold = all(word.is_bold for word in words if word.baseline > head_line)
    return Table(rows, columns, is_bold and not all(word.is_bold for word in words))


def _with_aligned_tables(lines: list[Line]) -> Iterator[Line | Table]:
    start = 0
    while start < len(lines):
        end = _end_of_run(lines, start)
        table = _aligned_table(lines[start:end]) if end - start > 1 else None
        yield from [table] if table else lines[start:end]
        start = end


def _has_cells(line: Line) -> bool:
    if len(line) < 2 or (len(line) == 2 and _LIST_MARK.fullmatch(line[0].text)):
        return False
    return any(len(phrase.words) < _PROSE_WORDS for phrase in line)


def _end_of_run(lines: list[Line], start: int) -> int:
    """Lines with several phrases, close together, and the short ones between them."""
    end = start + 1
    if not _has_cells(lines[start]):
        return end
    row = lines[start]
    for at in range(start + 1, len(lines)):
        gap = min(p.lowest for p in lines[at - 1]) - max(p.main.baseline for p in lines[at])
        if abs(gap) > 3.5 * lines[at][0].main.size or at - end > 2:
            break
        if _has_cells(lines[at]):
            end, row = at + 1, lines[at]
        elif _is_wrapped(lines[at], row):
            end += at == end
        elif lines[at][0].right > row[1].left:
            break
    return end


def _is_wrapped(line: Line, row: Line) -> bool:
    """Whether the line is the rest of a cell of the row above, and not a section's name."""
    phrase = line[0]
    if not 0 < row[0].main.baseline - phrase.main.baseline < 3 * phrase.main.size:
        return False
    under = [other for other in row if other.left < phrase.right and phrase.left < other.right]
    return len(under) == 1 and (under[0] is not row[0] or phrase.text[:1].islower())


def _aligned_table(lines: list[Line]) -> Table | None:
    columns = _columns(lines)
    if len(columns) < 2:
        return None
    rows: list[list[str]] = []
    last: Line = []
    for line in lines:
        cells = _cells(line, columns)
        if rows and len(line) == 1 and _is_wrapped(line, last):
            rows[-1] = [f"{above} {cell}".strip() for above, cell in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
            last = line
    if len(rows) > 2 and len(lines[0]) < len(lines[1]) and could_name_columns(rows[1]):
        rows[0] = _spread(lines[0], columns, rows[0])
    # A column of colons or dots only lays out the text.
    if any(re.fullmatch(r"[:.|)]+", "".join(column)) for column in zip(*rows, strict=True)):
        return None
    bold = [all(phrase.main.is_bold for phrase in line) for line in lines]
    has_bold_head = bold[0] and not all(bold)
    values = [cell for row in rows[1:] for cell in row[1:] if cell]
    has_figures = sum(is_figure(cell) or has_box(cell) for cell in values) * 4 > len(values)
    if len(rows) < 2 or not (has_figures or has_bold_head or (len(columns) > 2 and len(rows) > 2)):
        return None
    return Table(rows, columns, has_bold_head)


def _columns(lines: list[Line]) -> list[Column]:
    """The stretches that the fullest lines cover. A heading that spans several sets none of them."""
    columns: list[Column] = []
    for line in sorted(filter(_has_cells, reversed(lines)), key=lambda line: -len(line)):
        for phrase in line:
            under = _under(phrase, columns)
            if not under and (len(line) >= len(columns) or line is not lines[0]):
                columns = sorted([*columns, (phrase.left, phrase.right)])
            elif len(under) == 1 and (len(line) >= len(columns) or line is not lines[0]):
                left, right = columns[under[0]]
                columns[under[0]] = (min(left, phrase.left), max(right, phrase.right))
    spanning = sum(any(len(_under(phrase, columns)) > 1 for phrase in line) for line in lines[1:])
    return [] if spanning * 3 >= len(lines) else columns


def _under(phrase: Phrase, columns: list[Column]) -> list[int]:
    start, end = phrase.left, phrase.right
    return [at for at, (left, right) in enumerate(columns) if left < end and start < right]


def _cells(line: Line, columns: list[Column]) -> list[str]:
    cells = [""] * len(columns)
    for phrase in line:
        # Neighbours may stand too close to be told apart by their gap alone.
        words = [Phrase([word]) for word in phrase.words]
        is_split = len(line) > 1 and len(_under(phrase, columns)) > 1
        for part in words if is_split else [phrase]:
            middle = (part.left + part.right) / 2
            nearest = min(range(len(columns)), key=lambda at: abs(sum(columns[at]) / 2 - middle))
            at = (_under(part, columns) or [nearest])[0]
            cells[at] = f"{cells[at]} {_LEADER.sub('', part.text)}".strip()
    return cells


def _spread(line: Line, columns: list[Column], cells: list[str]) -> list[str]:
    """A heading over several columns names each. Equal groups are the rule, else the nearest heading."""
    groups = line[1:] if cells[0] else line
    if not groups:
        return cells
    size, left_over = divmod(len(columns) - 1, len(groups))
    if not left_over:
        return [cells[0], *(group.text for group in groups for _ in range(size))]
    nearest = (min(groups, key=lambda g: abs(g.left + g.right - sum(column))) for column in columns[1:])
    return [cells[0], *(group.text for group in nearest)]
