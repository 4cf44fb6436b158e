"""CSV and TSV files as evidence."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from oracle.core.errors import InputError
from oracle.evidence.grids import could_name_columns, grid_lines

_DELIMITERS = "\t;|,"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2**17

log = logging.getLogger(__name__)


def delimited_lines(text: str, name: str) -> Iterator[str]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if stated := re.match(r'"?sep=(.)"?\n', text):
        text, delimiter = "\n" + text[stated.end() :], stated[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _fit(text[:_SAMPLE_CHARACTERS], mark))
    return grid_lines(_rows(text, delimiter, name))


def _widths(sample: str, delimiter: str) -> Counter[int]:
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    return Counter(len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1)


def _fit(sample: str, delimiter: str) -> int:
    """How many rows it cuts into one number of cells. csv.Sniffer is misled by titles and decimal commas."""
    return max(_widths(sample, delimiter).values(), default=0)


def _rows(text: str, delimiter: str, name: str) -> Iterator[list[str]]:
    lines = text.split("\n")
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    widths = _widths(text[:_SAMPLE_CHARACTERS], delimiter)
    usual_width = max(widths, key=widths.__getitem__, default=0)
    width, first_line, ragged = 0, 1, []
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            break
        except csv.Error:
            if reader.line_num > first_line or lines[first_line - 1].count('"') % 2:
                raise InputError(
                    f"{name}, line {first_line}: a quotation mark is never closed. Close it, or double it."
                ) from None
            cells = next(csv.reader([lines[first_line - 1]], delimiter=delimiter, skipinitialspace=True))
        filled = sum(bool(cell.strip()) for cell in cells)
        if filled == usual_width > width and could_name_columns(cells):
            width = filled  # What came before was a preamble.
        elif width and any(cell.strip() for cell in cells[width:]):
            # No value can be matched with its column, so the line is kept as it was written.
            ragged.append(first_line)
            cells = [delimiter.join(cells)]
        elif filled < 2:
            width = 0
        elif not width:
            width = len(cells)
        yield cells
        first_line = reader.line_num + 1
    if ragged:
        log.warning(
            "%s: %d rows, from line %d, have more cells than the heading, so have no column names. "
            "Put quotes round values that hold the separator.",
            *(name, len(ragged), ragged[0]),
        )
