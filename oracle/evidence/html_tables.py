"""An HTML table as a grid, with each merged cell in every place that it covers."""

import re
from collections.abc import Callable

from lxml.html import HtmlElement

from oracle.core.nesting import IntricateError
from oracle.evidence.confined import MAX_CHARACTERS
from oracle.evidence.grids import grid_lines, unmarked_header_rows

MAX_CELLS = 2_000_000

_LONGEST_UNHEADED_CELL = 500


class TableReader:
    """For the tables of one page. A few bytes can span many cells, so they share the limits."""

    def __init__(self, text_of: Callable[[HtmlElement], str]) -> None:
        self._text_of = text_of
        self._cells = self._characters = 0

    def lines(self, table: HtmlElement) -> list[str] | None:
        """None for a table that only lays out the page."""
        rows = table.xpath("./thead/tr") + table.xpath("./tr | ./tbody/tr | ./form/tr")
        rows += table.xpath("./tfoot/tr")
        if not rows or table.get("role") == "presentation" or _is_layout(table, rows):
            return None
        grid = self._grid(rows)
        lines = [self._text_of(caption) for caption in table.findall("caption")]
        for line in grid_lines(grid, _header_rows(rows, grid)):
            self._characters += len(line)
            if self._characters > MAX_CHARACTERS:
                raise IntricateError(f"over the limit of {MAX_CHARACTERS:,} characters in tables")
            lines.append(line)
        return lines

    def _grid(self, rows: list[HtmlElement]) -> list[list[str]]:
        places: list[dict[int, str]] = [{} for _ in rows]
        for top, row in enumerate(rows):
            left = 0
            for cell in _cells(row):
                while left in places[top]:
                    left += 1
                text, width = self._text_of(cell), min(_span(cell, "colspan") or 1, 1000)
                for below in range(top, min(len(rows), top + (_span(cell, "rowspan") or len(rows)))):
                    if rows[below].getparent() is not row.getparent():
                        break
                    self._count(width * (1 + len(text) // 100) + max(0, left - len(places[below])))
                    places[below].update(dict.fromkeys(range(left, left + width), text))
        return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in places]

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise IntricateError(f"over the limit of {MAX_CELLS:,} table cells")


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _span(cell: HtmlElement, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(name, ""))
    return int(digits[1]) if digits else 1


def _is_layout(table: HtmlElement, rows: list[HtmlElement]) -> bool:
    if all(len(_cells(row)) < 2 for row in rows):
        return True
    if table.find("thead") is not None or any(row.find("th") is not None for row in rows):
        return False
    if len(rows) < 2 or table.find(".//table") is not None:
        return True
    return len(rows) < 4 and any(
        len(cell.text_content()) > _LONGEST_UNHEADED_CELL for row in rows for cell in _cells(row)
    )


def _header_rows(rows: list[HtmlElement], grid: list[list[str]]) -> int | None:
    def is_heading(row: HtmlElement) -> bool:
        is_in_head = next(row.iterancestors()).tag == "thead"
        return is_in_head or not any(cell.text_content().strip() for cell in row.findall("td"))

    def is_bold(row: HtmlElement) -> bool:
        return not row.xpath(".//text()[normalize-space() and not(ancestor::b or ancestor::strong)]")

    marked = next((at for at, row in enumerate(rows) if not is_heading(row)), 0)
    if any(len(set(cells)) > 1 for cells in grid[:marked]):
        return marked
    # Headings down the side of two columns, as in a fact box, name the values beside them.
    if max(map(len, grid)) == 2 and any(row.find("th") is not None for row in rows[marked:]):
        return 0
    return unmarked_header_rows(grid, is_bold=is_bold(rows[0]) and not all(map(is_bold, rows[1:2])))
