"""An Excel workbook's sheets, with each value in the units that its cell shows."""

import datetime
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock

from oracle.evidence.confined import Reading, check_length
from oracle.evidence.grids import grid_lines
from oracle.evidence.prose import tidy_characters
from oracle.evidence.raised import write_raised

DAMAGED = "is not a readable Excel workbook. Save it again as .xlsx or CSV, with no password."

_NO_RESULT = "(not calculated)"
_LEFT_OUT = {"pictures": r"xl/media/.", "charts": r"xl/charts/chart\d", "comments": r"xl/comments"}


def read(data: bytes) -> Reading:
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        sheets = (archive.read(name) for name in names if name.startswith("xl/worksheets/"))
        lacks_results = any(re.search(rb"</f>(?:<v ?/>|<v></v>)?</c>", sheet) for sheet in sheets)
    unread = [kind for kind, part in _LEFT_OUT.items() if any(re.match(part, name) for name in names)]
    if lacks_results and (count := _mark_missing_results(book, data)):
        unread.append(f"formulas with no saved result ({count}; open the workbook and save it again)")
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    unread += [f'the hidden sheet "{sheet.title}"' for sheet in book.worksheets if sheet not in shown]
    parts, characters = {}, 0
    for sheet in shown:
        lines = []
        for line in grid_lines(_rows(sheet)):
            check_length(characters := characters + len(line))
            lines.append(line)
        is_named = lines and not re.fullmatch(r"Sheet ?\d*", sheet.title)
        parts[sheet.title] = "\n".join([sheet.title, *lines] if is_named else lines)
    return Reading(parts, None, unread)


def _mark_missing_results(book: Any, data: bytes) -> int:
    """A program that writes formulas seldom works them out, and their cells would read as empty."""
    count = 0
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
        sheet.reset_dimensions()
        for formula in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell = book[sheet.title][formula.coordinate]
            if cell.value is None and cell.data_type == "n":
                cell.value = _NO_RESULT
                count += 1
    return count


def _rows(sheet: Any) -> Iterator[list[str]]:
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    # `iter_rows` would make every empty cell up to the last one that has a style.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None and not cell.font.strike and (text := _shown(cell).strip()):
            texts[row][column] = tidy_characters(text)
    for merged in sheet.merged_cells.ranges:
        if text := texts.get(merged.min_row, {}).get(merged.min_col, ""):
            for row, column in merged.cells:
                texts[row][column] = text
    columns = sorted({column for row in texts.values() for column in row})
    for row in sorted(texts):
        if row - 1 not in texts:
            yield []
        yield [texts[row].get(column, "") for column in columns]


def _shown(cell: Any) -> str:
    match value := cell.value:
        case CellRichText():
            return _rich_text(value)
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return _number(value, cell.number_format)
        case datetime.datetime() if value.time() == datetime.time():
            has_day = "d" in cell.number_format.lower() or value.day > 1
            return value.date().isoformat() if has_day else f"{value:%Y-%m}"
        case datetime.datetime() | datetime.time():
            return str(value.replace(microsecond=0)).removesuffix(":00")
        case _:
            return str(value)


def _rich_text(runs: CellRichText) -> str:
    text = ""
    for run in runs:
        if not isinstance(run, TextBlock):
            text += str(run)
        elif not run.font.strike:
            text += write_raised(text, run.text) if run.font.vertAlign == "superscript" else run.text
    return text


def _number(value: float, number_format: str) -> str:
    """With the format's percent sign, currency and unit, but not its rounding."""
    pattern = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', number_format.partition(";")[0])
    pattern = re.sub(r"\[[^\]]*\]|[_*].", "", pattern)
    tokens = re.findall(r'"[^"]*"|\\.|General|E[+-]|.', pattern)
    places = [at for at, token in enumerate(tokens) if token in ("0", "#", "?", "General")]
    number = Decimal(f"{value:.15g}")
    if not places:
        return f"{number:f}"
    before, after = tokens[: places[0]], tokens[places[-1] + 1 :]
    prefix, suffix = ("".join(t.strip('"\\') for t in side if t not in ".,") for side in (before, after))
    if "%" in before + after:
        number *= 100
    # Commas after the digits show thousands or millions, which only a suffix such as "M" makes plain.
    if suffix.strip():
        number /= 1000 ** after.count(",")
    digits = f"{abs(number).normalize():f}"
    if set(pattern) == {"0"}:
        digits = digits.zfill(len(pattern))
    return f"{'-' if number < 0 else ''}{prefix.lstrip()}{digits}{suffix}"
