"""From a table's cells to claims, dates and evidence. A bad row carries its error and stops no other."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from oracle.claimfiles.tables import TableRow, column_key, stream_table
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.nesting import load_json
from oracle.core.text import one_line, without_colour_codes

_NO_VALUE = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "null", "none"}


@dataclass(frozen=True, slots=True)
class ClaimRow:
    """`columns` are the user's own cells. `given` is None where the row leaves evidence to the search."""

    line: int
    columns: dict[str, Any]
    claim: Claim | None = None
    given: tuple[Passage, ...] | None = None
    error: str | None = None

    def cell(self, key: str) -> Any:
        return _cell(self.columns, key)

    @property
    def id(self) -> str | int | None:
        value = self.cell("id")
        return value if value is None or isinstance(value, int) else str(value).strip() or None


def stream_claim_file(path: Path, encoding: str | None = None) -> tuple[Iterator[ClaimRow], str]:
    """The rows, each made when it is asked for, and the delimiter."""
    rows, delimiter = stream_table(path, encoding)
    if (first := next(rows, None)) is None:
        raise InputError(f"{path} holds no claims. Write one claim a line, or a table with a claim column.")
    return map(_claim_row, chain([first], rows)), delimiter


def parse_date(value: object) -> datetime.date | None:
    """Read a date in any common spelling. One that can be read two ways is an error, never a guess."""
    from dateutil import parser

    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if _is_blank(value):
        return None
    text = one_line(str(value), 60)
    # Dotted dates put the day first everywhere; a date that starts with its year never does.
    orders = (
        [False] if re.match(r"\d{4}", text) else [True] if re.match(r"\d\d?\. ?\d", text) else [False, True]
    )
    # A part that is missing is filled in from the default, and so differs between the two.
    defaults = [datetime.datetime(year, n, n, tzinfo=datetime.UTC) for year, n in ((2000, 1), (2004, 3))]
    try:
        readings = [
            {
                parser.parse(text, default=default, dayfirst=order, ignoretz=True).date()
                for default in defaults
            }
            for order in orders
        ]
    except (ValueError, ArithmeticError):
        readings = [set()]
    if len(readings[0]) != 1 or not re.search(r"\d{4}", text):
        raise InputError(f'The claim_date "{text}" is not a whole date. Write it as YYYY-MM-DD.')
    if readings[0] != readings[-1]:
        raise InputError(
            f'The claim_date "{text}" can be read day first or month first. Write it as YYYY-MM-DD.'
        )
    return readings[0].pop()


def _claim_row(row: TableRow) -> ClaimRow:
    if row.error:
        return ClaimRow(row.line, row.cells, error=row.error)
    try:
        text = _cell(row.cells, "claim")
        if not isinstance(text, str):
            raise InputError("The row has no text under claim. Add the claim, or delete the row.")
        claim = Claim(without_colour_codes(text), parse_date(_cell(row.cells, "claim_date")))
        return ClaimRow(row.line, row.cells, claim, _evidence(_cell(row.cells, "evidence")))
    except InputError as error:
        return ClaimRow(row.line, row.cells, error=str(error))


def _cell(cells: dict[str, Any], key: str) -> Any:
    return next((value for name, value in cells.items() if column_key(name) == key), None)


def _is_blank(value: object) -> bool:
    return value is None or str(value).strip().lower() in _NO_VALUE


def _evidence(value: object) -> tuple[Passage, ...] | None:
    if _is_blank(value):
        return None
    if isinstance(value, str) and re.match(r'\s*(\[\s*[\]{"]|\{\s*")', value):
        try:
            value = load_json(value, strict=False)
        except ValueError:
            raise InputError(
                "The evidence starts as JSON but is not valid. Mend it, or give plain text."
            ) from None
    passages = map(_passage, value if isinstance(value, list) else [value])
    return tuple(passage for passage in passages if passage.text.strip())


def _passage(item: object) -> Passage:
    if isinstance(item, str):
        return Passage(item)
    if isinstance(item, dict) and isinstance(text := _cell(item, "text"), str):
        details = (_cell(item, key) for key in ("url", "title", "published"))
        return Passage(text, *(None if _is_blank(detail) else str(detail).strip() for detail in details))
    raise InputError('Some evidence has no text. Write it as [{"text": "…", "url": "…", "title": "…"}].')
