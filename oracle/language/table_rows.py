"""The one written form of a table's row, whatever file it came from: `Town: Aldby; Population: 1200.`"""

import re
from collections.abc import Iterable

from oracle.core.text import one_line

Cell = tuple[str, str]
"""A column's name, and the row's value in it."""

MAX_ROW_CHARACTERS = 1000
"""A line up to this long is one sentence, and is never cut. A wider row is written as several lines."""

_MAX_NAME_CHARACTERS = 200
_CELL_END = re.compile(r";+(?= |$)")
_NAME_END = re.compile(r" ?:+ ")


def write_row(cells: Iterable[Cell]) -> str:
    """Empty cells are left out. Marks inside a cell that would read as ours become commas."""
    written = (f"{_name(name)}: {value}" for name, text in cells if (value := _plain(text)))
    line = "; ".join(written)
    return line if not line or line.endswith(".") else f"{line}."


def parse_row(line: str) -> list[Cell] | None:
    """The cells of a line that `write_row` wrote, in order. None for any line without two named values."""
    if len(line) > MAX_ROW_CHARACTERS or not line.endswith(".") or "; " not in line or "\n" in line:
        return None
    parts = [part.partition(": ") for part in line[:-1].split("; ")]
    if all(value and 0 < len(name) <= _MAX_NAME_CHARACTERS for name, _, value in parts):
        return [(name, value) for name, _, value in parts]
    return None


def _plain(text: str) -> str:
    line = one_line(text)
    return _CELL_END.sub(",", line).rstrip(", ") if ";" in line else line


def _name(text: str) -> str:
    name = _NAME_END.sub(", ", _plain(text)).rstrip(":, ") if ":" in text else _plain(text)
    return one_line(name, _MAX_NAME_CHARACTERS) or "Column"
