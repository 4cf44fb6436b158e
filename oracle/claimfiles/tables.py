"""Text lines, CSV, XLSX and JSON, each read into the same numbered rows of named cells."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from oracle.core.claim import canonical_text
from oracle.core.errors import InputError
from oracle.files import decode_text, read_bytes

MAX_FILE_BYTES = 256 * 2**20
_HEADER_WITHIN_ROWS = 50
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x00"
# What is left round a table that was copied from a chat or a Markdown page.
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_KNOWN_COLUMNS = {"claim", "id", "claim_date", "evidence", "label"}


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    cells: dict[str, Any]
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[TableRow]
    delimiter: str = ","


_Cells = tuple[int, Sequence[Any] | None]
"""A row's first line and its cells, which are None where its quotes do not pair up."""


def column_key(name: object) -> str:
    """`Claim Date`, `claim-date` and `claimDate` all name `claim_date`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", canonical_text(str(name)))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


def read_table(path: Path) -> Table:
    rows, delimiter = stream_table(path)
    return Table(list(rows), delimiter)


def stream_table(path: Path) -> tuple[Iterator[TableRow], str]:
    """The rows, each made when it is asked for, and the delimiter."""
    data = read_bytes(path, max_bytes=MAX_FILE_BYTES)
    suffix = path.suffix.lower()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(data, path), ","
    text = _FENCE.sub("", decode_text(data, str(path)))
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json_rows(text), ","
    if table := _delimited(text):
        return table
    if suffix in (".csv", ".tsv", ".xlsx") and text.strip():
        raise _no_claim_column(path)
    lines = enumerate(_lines(text), 1)
    return (TableRow(n, {"claim": line.rstrip("\n")}) for n, line in lines if canonical_text(line)), ","


def _no_claim_column(path: Path) -> InputError:
    return InputError(
        f"{path} has no column named claim. Put the word claim above the claims, as their heading."
    )


def _lines(text: str, start: int = 0) -> Iterator[str]:
    """The lines from the character `start` on, with their ends."""
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _json_rows(text: str) -> Iterator[TableRow]:
    """One object a line; also an array, or objects spread over several lines."""
    decoder = json.JSONDecoder(strict=False)
    between = re.compile(r"[\s,\[\]\ufeff]*")
    position, line, counted = 0, 1, 0
    while (gap := between.match(text, position)) and gap.end() < len(text):
        start = gap.end()
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, dict):
            yield TableRow(line, value)
            continue
        position = text.find("\n", start) + 1 or len(text)
        problem = 'This is not a JSON object. Write each line as {"claim": "…"}.'
        yield TableRow(line, {"claim": text[start:position].strip()}, problem)


def _delimited(text: str) -> tuple[Iterator[TableRow], str] | None:
    head = "".join(islice(_lines(text), _HEADER_WITHIN_ROWS))
    csv.field_size_limit(MAX_FILE_BYTES)
    # A heading alone on its line is a table of one column, where a comma is part of the claim.
    trials = {mark: list(_records(head, mark)) for mark in _NO_DELIMITER + _DELIMITERS}
    headers = {mark: header for mark, rows in trials.items() if (header := _find_header(rows))}
    if not headers:
        return None
    delimiter = max(headers, key=lambda mark: (_recognised(headers[mark][1]), len(headers[mark][1])))
    rows = _name_cells(_records(text, delimiter), *headers[delimiter])
    return rows, "," if delimiter == _NO_DELIMITER else delimiter


def _records(text: str, delimiter: str) -> Iterator[_Cells]:
    """Read each record afresh, so that one stray quote cannot swallow the rows after it."""
    start, line = 0, 1
    while start < len(text):
        reader = csv.reader(_lines(text, start), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            yield line, next(reader)
            used = reader.line_num
        except csv.Error:
            yield line, _leniently(next(_lines(text, start)), delimiter)
            used = 1
        start += sum(map(len, islice(_lines(text, start), used)))
        line += used


def _leniently(line: str, delimiter: str) -> list[str] | None:
    """A typed line such as `"Dune" is a novel`, or one with spaces after a closing quote."""
    if line.count('"') % 2:
        return None
    cells = re.split(f'{re.escape(delimiter)}(?=(?:[^"]*"[^"]*")*[^"]*$)', line.strip("\n"))
    wrapped = re.compile(r'\s*"((?:[^"]|"")*)"\s*')
    return [match[1].replace('""', '"') if (match := wrapped.fullmatch(cell)) else cell for cell in cells]


def _workbook(data: bytes, path: Path) -> Iterator[TableRow]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                # Some writers state a wrong size, which would hide rows.
                sheet.reset_dimensions()
                rows: Iterator[_Cells] = enumerate(sheet.iter_rows(values_only=True), 1)
                head = list(islice(rows, _HEADER_WITHIN_ROWS))
                if header := _find_header(head):
                    yield from _name_cells(chain(head, rows), *header, spare_cells=True)
                    return
    except Exception:  # A damaged workbook fails in the zip, XML or cell reader, each in its own way.
        raise InputError(
            f"{path} is not a readable .xlsx workbook. Save it as .xlsx or CSV, with no password."
        ) from None
    raise _no_claim_column(path)


def _find_header(rows: Sequence[_Cells]) -> tuple[int, Sequence[Any]] | None:
    candidates = [(line, cells) for line, cells in rows if cells and "claim" in map(_heading, cells)]
    return max(candidates, key=lambda row: _recognised(row[1]), default=None)


def _heading(cell: object) -> str:
    return column_key(cell) if isinstance(cell, str) and len(cell) < 100 else ""


def _recognised(cells: Sequence[Any]) -> int:
    return len(_KNOWN_COLUMNS.intersection(map(_heading, cells)))


def _name_cells(
    rows: Iterator[_Cells], header_line: int, header: Sequence[Any], *, spare_cells: bool = False
) -> Iterator[TableRow]:
    for line, cells in rows:
        if line <= header_line:
            continue
        if cells is None:
            yield TableRow(
                line, {}, 'A quotation mark is never closed. Close it, or double it ("") inside quotes.'
            )
        elif any(map(_filled, cells)) and list(cells) != list(header):
            overflows = not spare_cells and any(map(_filled, cells[len(header) :]))
            problem = (
                "The row has more cells than the heading. Put quotes round text that holds the separator."
            )
            yield TableRow(line, _named(header, cells), problem if overflows else None)


def _named(header: Sequence[Any], cells: Sequence[Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for index in range(max(len(header), len(cells))):
        heading, cell = (row[index] if index < len(row) else None for row in (header, cells))
        if _filled(heading) or _filled(cell):
            name = str(heading).strip() if _filled(heading) else "column"
            named[name if _filled(heading) and name not in named else f"{name} {index + 1}"] = cell
    return named


def _filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())
