"""Text lines, CSV, XLSX and JSON, each read into the same numbered rows of named cells."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from oracle.claimfiles.bounds import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_ROW_CHARACTERS,
    ROW_TOO_LONG,
    OverLimitError,
    Rereading,
    check_rows,
    check_workbook,
    counted,
)
from oracle.core.claim import canonical_text
from oracle.core.errors import InputError
from oracle.core.nesting import MAX_NESTING, IntricateError, check_nesting
from oracle.files import SPLIT_IT, decode_text, read_bytes

_HEADER_WITHIN_ROWS = 50
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x00"
_HEADER_WITHIN_CHARACTERS = 2**18
_SHOWN_CHARACTERS = 2000
# What is left round a table that was copied from a chat or a Markdown page.
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_JSON = json.JSONDecoder(strict=False)
_NAME_THE_ENCODING = "name its encoding, as in --encoding cp1250, or save it as UTF-8"
_KNOWN_COLUMNS = {"claim", "id", "claim_date", "evidence", "label", "question", "rules", "outcomes"}


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    cells: dict[str, Any]
    error: str | None = None


_Cells = tuple[int, Sequence[Any] | str]
"""A row's first line, and its cells or why it has none."""


def column_key(name: object) -> str:
    """`Claim Date`, `claim-date` and `claimDate` all name `claim_date`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", canonical_text(str(name)[:200]))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


def stream_table(
    path: Path, encoding: str | None = None, subject: str = "claim"
) -> tuple[Iterator[TableRow], str]:
    """The rows, each made when it is asked for, and the delimiter. `subject` heads the main column."""
    with _naming(path):
        rows, delimiter = _table(path, encoding, subject)

    def within_limits() -> Iterator[TableRow]:
        with _naming(path):
            yield from counted(rows)

    return within_limits(), delimiter


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OverLimitError as error:
        raise InputError(f"{path} {error}") from None


def _table(path: Path, encoding: str | None, subject: str) -> tuple[Iterator[TableRow], str]:
    data = read_bytes(path, max_bytes=MAX_FILE_BYTES, fix=SPLIT_IT)
    suffix = path.suffix.lower()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(data, path, subject), ","
    text = _FENCE.sub("", decode_text(data, str(path), encoding, fix=_NAME_THE_ENCODING))
    check_rows(text.count("\n"))
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json_rows(text, subject), ","
    if table := _delimited(text, subject):
        return table
    if suffix in (".csv", ".tsv", ".xlsx") and text.strip():
        raise _no_column(path, subject)
    return _text_rows(text, subject), ","


def _text_rows(text: str, subject: str) -> Iterator[TableRow]:
    for number, line in enumerate(_lines(text), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            yield TableRow(number, {subject: line[:_SHOWN_CHARACTERS]}, ROW_TOO_LONG)
        elif canonical_text(line.lstrip()[:_SHOWN_CHARACTERS]):
            yield TableRow(number, {subject: line.rstrip("\n")})


def _no_column(path: Path, subject: str) -> InputError:
    return InputError(
        f"{path} has no column named {subject}. Put the word {subject} above the {subject}s, as their "
        "heading."
    )


def _lines(text: str, start: int = 0) -> Iterator[str]:
    """The lines from the character `start` on, with their ends."""
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _json_rows(text: str, subject: str) -> Iterator[TableRow]:
    """One object a line; also an array, or objects spread over several lines."""
    between = re.compile(r"[\s,\[\]\ufeff]*")
    rereading = Rereading(text)
    position, line, lines_until = 0, 1, 0
    while (gap := between.match(text, position)) and gap.end() < len(text):
        start = gap.end()
        line, lines_until = line + text.count("\n", lines_until, start), start
        found, length = _json_object(text, start, subject)
        if isinstance(found, dict):
            position = start + length
            yield TableRow(line, found)
            continue
        rereading.add(length)
        position = text.find("\n", start) + 1 or len(text)
        yield TableRow(line, {subject: text[start : min(position, start + _SHOWN_CHARACTERS)].strip()}, found)


def _json_object(text: str, start: int, subject: str) -> tuple[dict[str, Any] | str, int]:
    """The object or the problem, and how far it was read. An error costs the length of the text given."""
    problem, size = f'This is not a JSON object. Write each line as {{"{subject}": "…"}}.', 2**13
    while text[start] == "{":
        try:
            found, length = _JSON.raw_decode(piece := text[start : start + size])
            check_nesting(found)
        except json.JSONDecodeError as error:
            is_open = error.msg.startswith("Unterminated")
            if len(piece) < size or not (is_open or error.pos > size - 20):
                return problem, len(piece) if is_open else error.pos
        except (IntricateError, RecursionError):
            return f"The row is nested over {MAX_NESTING} levels deep. Flatten it.", size
        except ValueError:
            return problem, 0
        else:
            return found, length
        if size == MAX_ROW_CHARACTERS:
            return ROW_TOO_LONG, size
        size = min(8 * size, MAX_ROW_CHARACTERS)
    return problem, 0


def _delimited(text: str, subject: str) -> tuple[Iterator[TableRow], str] | None:
    head = "".join(islice(_lines(text[:_HEADER_WITHIN_CHARACTERS]), _HEADER_WITHIN_ROWS))
    csv.field_size_limit(MAX_FILE_BYTES)
    # A heading alone on its line is a table of one column, where a comma is part of the claim.
    trials = {mark: list(_records(head, mark)) for mark in _NO_DELIMITER + _DELIMITERS}
    headers = {mark: header for mark, rows in trials.items() if (header := _find_header(rows, subject))}
    if not headers:
        return None
    delimiter = max(headers, key=lambda mark: (_recognised(headers[mark][1]), len(headers[mark][1])))
    rows = _name_cells(_records(text, delimiter), *headers[delimiter])
    return rows, "," if delimiter == _NO_DELIMITER else delimiter


def _records(text: str, delimiter: str) -> Iterator[_Cells]:
    """Read each record afresh, so that one stray quote cannot swallow the rows after it."""
    rereading = Rereading(text)
    start = end = 0
    line = 1

    def lines() -> Iterator[str]:
        nonlocal end
        for part in _lines(text, start):
            end += len(part)
            if end - start > MAX_ROW_CHARACTERS:
                raise csv.Error
            yield part

    while start < len(text):
        cells: Sequence[str] | str
        try:
            cells = next(csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=True))
        except csv.Error:
            first = next(_lines(text, start))
            rereading.add(end - start - len(first))
            cells, end = _leniently(first, delimiter), start + len(first)
        yield line, cells
        start, line = end, line + text.count("\n", start, end)


def _leniently(line: str, delimiter: str) -> list[str] | str:
    """A typed line such as `"Dune" is a novel`, or one with spaces after a closing quote."""
    if len(line) > MAX_ROW_CHARACTERS:
        return ROW_TOO_LONG
    if line.count('"') % 2:
        return 'A quotation mark is never closed. Close it, or double it ("") inside quotes.'
    mark = re.escape(delimiter)
    cells = re.findall(f'((?:"[^"]*+"|[^"{mark}])*+){mark}', line.strip("\n") + delimiter)
    wrapped = re.compile(r'\s*"((?:[^"]|"")*+)"\s*')
    return [match[1].replace('""', '"') if (match := wrapped.fullmatch(cell)) else cell for cell in cells]


def _workbook(data: bytes, path: Path, subject: str) -> Iterator[TableRow]:
    import openpyxl

    try:
        check_workbook(data)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                # Some writers state a wrong size, which would hide rows.
                sheet.reset_dimensions()
                rows: Iterator[_Cells] = enumerate(
                    map(_bounded, counted(sheet.iter_rows(values_only=True))), 1
                )
                head = list(islice(rows, _HEADER_WITHIN_ROWS))
                if header := _find_header(head, subject):
                    yield from _name_cells(chain(head, rows), *header, spare_cells=True)
                    return
    except OverLimitError:
        raise
    except Exception:  # A damaged workbook fails in the zip, XML or cell reader, each in its own way.
        raise InputError(
            f"{path} is not a readable .xlsx workbook. Save it as .xlsx or CSV, with no password."
        ) from None
    raise _no_column(path, subject)


def _bounded(cells: Sequence[Any]) -> Sequence[Any] | str:
    characters = sum(len(cell) for cell in cells if isinstance(cell, str))
    return cells if characters <= MAX_ROW_CHARACTERS else ROW_TOO_LONG


def _find_header(rows: Sequence[_Cells], subject: str) -> tuple[int, Sequence[Any]] | None:
    candidates = [
        (line, cells)
        for line, cells in rows
        if not isinstance(cells, str) and subject in map(_heading, cells)
    ]
    return max(candidates, key=lambda row: _recognised(row[1]), default=None)


def _heading(cell: object) -> str:
    return column_key(cell) if isinstance(cell, str) and len(cell) < 100 else ""


def _recognised(cells: Sequence[Any]) -> int:
    return len(_KNOWN_COLUMNS.intersection(map(_heading, cells)))


def _name_cells(
    rows: Iterator[_Cells], header_line: int, header: Sequence[Any], *, spare_cells: bool = False
) -> Iterator[TableRow]:
    headings = _trimmed(header)
    for line, cells in rows:
        if line <= header_line:
            continue
        if isinstance(cells, str):
            yield TableRow(line, {}, cells)
        elif (filled := _trimmed(cells)) and filled != headings:
            overflows = not spare_cells and len(filled) > len(header)
            problem = (
                "The row has more cells than the heading. Put quotes round text that holds the separator."
            )
            yield TableRow(
                line,
                _named(headings, cells[: max(len(headings), len(filled))]),
                problem if overflows else None,
            )


def _trimmed(cells: Sequence[Any]) -> list[Any]:
    """Without the empty cells at the end, of which a spreadsheet may write thousands."""
    if any(map(_filled, filter(None, cells[MAX_COLUMNS:]))):
        raise OverLimitError(
            f"is over the limit of {MAX_COLUMNS:,} columns. Delete those that you do not need."
        )
    kept = list(cells[:MAX_COLUMNS])
    while kept and not _filled(kept[-1]):
        kept.pop()
    return kept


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
