"""The user's own columns, written back with the verdicts beside them. Text never becomes a formula."""

import codecs
import csv
import datetime
import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from oracle.claimfiles.tables import column_key
from oracle.core.errors import InputError
from oracle.core.job import Outcome, OutcomeKind
from oracle.core.text import printable, storable
from oracle.files import replacing
from oracle.judges.missing import what_is_missing

RESULT_COLUMNS = ("verdict", "confidence", "quote", "source", "tx_hash", "note", "missing")

Result = dict[str, Any]
Judged = tuple[dict[str, Any], Result]
"""A row's own cells, and ours."""

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d.,]+%?")


def check_destination(out: Path, source: Path) -> None:
    """Refuse a bad `--out` before any work is done."""
    if out.suffix.lower() not in (".csv", ".tsv", ".xlsx", ".jsonl"):
        raise InputError(f"Cannot tell the format of {out}. End its name in .csv, .tsv, .xlsx or .jsonl.")
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name a file for the results.")
    if out.exists() and out.samefile(source):
        raise InputError(f"{out} is the claim file itself. Name another file for the results.")


def result_of(outcome: Outcome) -> Result:
    if outcome.kind is OutcomeKind.OUTAGE:
        return {"note": "outage: run the command again"}
    if outcome.kind in (OutcomeKind.PENDING, OutcomeKind.LAPSED):
        return {"note": "waiting for a quorum"}
    result: Result = {
        "verdict": outcome.verdict.answer.value,
        "confidence": outcome.verdict.confidence,
        "tx_hash": outcome.settlement.tx_hash if outcome.settlement else None,
        "note": outcome.verdict.reason.value if outcome.verdict.reason else None,
    }
    if (record := outcome.supporting_record) and record.citations:
        quote, passage = record.citations[0]
        result |= {"quote": quote.text, "source": passage.url or passage.title}
    if missing := what_is_missing(outcome.supporting_record):
        result["missing"] = missing.text
    return result


def write_results(out: Path, columns: Sequence[str], delimiter: str, results: Iterable[Judged]) -> None:
    """Write row by row, and replace `out` in one step. `columns` and `delimiter` are the claim file's."""
    taken = set(map(column_key, columns))
    header = [*columns, *(_free_name(name, taken) for name in RESULT_COLUMNS)]
    rows = ([*map(cells.get, columns), *map(result.get, RESULT_COLUMNS)] for cells, result in results)
    with replacing(out) as file:
        match out.suffix.lower():
            case ".xlsx":
                _write_workbook(file, chain([header], rows))
            case ".jsonl":
                objects = (dict(zip(header, row, strict=True)) for row in rows)
                file.writelines(json.dumps(fields, default=str).encode() + b"\n" for fields in objects)
            case suffix:
                usual = ";" if delimiter == ";" else ","
                _write_delimited(file, chain([header], rows), "\t" if suffix == ".tsv" else usual)


def _free_name(name: str, taken: set[str]) -> str:
    return _free_name(f"verifyme_{name}", taken) if name in taken else name


def _as_text(value: object) -> str:
    if isinstance(value, list | dict):
        return storable(json.dumps(value, ensure_ascii=False))
    return "" if value is None else storable(str(value))


def _write_delimited(file: BinaryIO, rows: Iterable[Sequence[Any]], delimiter: str) -> None:
    def inert(text: str) -> str:
        return f"'{text}" if _FORMULA_START.match(text) and not _NUMBER.fullmatch(text) else text

    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), delimiter=delimiter)
    writer.writerows([inert(_as_text(cell)) for cell in row] for row in rows)


def _write_workbook(file: BinaryIO, rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Verdicts")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        # A spreadsheet keeps 15 digits, so a longer id goes in as text.
        is_number = isinstance(value, int | float) and abs(value) < 1e15
        if value is None or is_number or isinstance(value, datetime.date):
            return value
        text = WriteOnlyCell(sheet, re.sub("[\ufffe\uffff]", "\ufffd", printable(_as_text(value))))
        text.data_type = "s"
        return text

    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(file)
