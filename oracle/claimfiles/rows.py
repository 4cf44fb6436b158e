"""From a table's cells to claims, dates and evidence. A bad row carries its error and stops no other."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from oracle.claimfiles.evidence_files import EvidenceFile, EvidenceFiles
from oracle.claimfiles.tables import TableRow, column_key, stream_table
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.nesting import load_json
from oracle.core.text import one_line, without_colour_codes

_NO_VALUE = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "null", "none"}


@dataclass(frozen=True, slots=True)
class ClaimRow:
    """`columns` are the user's own cells."""

    line: int
    columns: dict[str, Any]
    claim: Claim | None = None
    evidence: tuple[Passage | EvidenceFile, ...] | None = None
    error: str | None = None

    @property
    def given(self) -> tuple[Passage, ...] | None:
        """None where the row leaves evidence to the search."""
        if self.evidence is None:
            return None
        parts = (item.passages if isinstance(item, EvidenceFile) else [item] for item in self.evidence)
        return tuple(chain.from_iterable(parts))

    def cell(self, key: str) -> Any:
        return _cell(self.columns, key)

    @property
    def id(self) -> str | int | None:
        value = self.cell("id")
        return value if value is None or isinstance(value, int) else str(value).strip() or None


ReadClaim = Callable[[str, ClaimRow], Claim]
"""Makes a row's claim from its main text and its other cells."""


def stream_claim_file(path: Path, encoding: str | None = None) -> tuple[Iterator[ClaimRow], str]:
    """The rows, each made when it is asked for, and the delimiter."""
    return stream_rows(path, encoding, "claim", _claim)


def stream_rows(
    path: Path, encoding: str | None, subject: str, read: ReadClaim
) -> tuple[Iterator[ClaimRow], str]:
    """The same for a file whose main column is headed `subject`."""
    rows, delimiter = stream_table(path, encoding, subject)
    if (first := next(rows, None)) is None:
        raise InputError(
            f"{path} holds no {subject}s. Write one {subject} a line, or a table with a {subject} column."
        )
    files = EvidenceFiles(path)
    return (_claim_row(row, files, subject, read) for row in chain([first], rows)), delimiter


def parse_date(value: object, name: str = "claim_date") -> datetime.date | None:
    """Read a date in any common spelling. One that can be read two ways is an error, never a guess."""
    from dateutil import parser

    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if is_blank(value):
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
        raise InputError(f'The {name} "{text}" is not a whole date. Write it as YYYY-MM-DD.')
    if readings[0] != readings[-1]:
        raise InputError(f'The {name} "{text}" can be read day first or month first. Write it as YYYY-MM-DD.')
    return readings[0].pop()


def _claim(text: str, row: ClaimRow) -> Claim:
    return Claim(text, parse_date(row.cell("claim_date")))


def _claim_row(row: TableRow, files: EvidenceFiles, subject: str, read: ReadClaim) -> ClaimRow:
    if row.error:
        return ClaimRow(row.line, row.cells, error=row.error)
    try:
        text = _cell(row.cells, subject)
        if not isinstance(text, str):
            raise InputError(f"The row has no text under {subject}. Add the {subject}, or delete the row.")
        claim = read(without_colour_codes(text), ClaimRow(row.line, row.cells))
        return ClaimRow(row.line, row.cells, claim, _evidence(_cell(row.cells, "evidence"), files))
    except InputError as error:
        return ClaimRow(row.line, row.cells, error=str(error))


def _cell(cells: dict[str, Any], key: str) -> Any:
    return next((value for name, value in cells.items() if column_key(name) == key), None)


def is_blank(value: object) -> bool:
    return value is None or str(value).strip().lower() in _NO_VALUE


def _evidence(value: object, files: EvidenceFiles) -> tuple[Passage | EvidenceFile, ...] | None:
    if is_blank(value):
        return None
    if isinstance(value, str) and re.match(r'\s*(\[\s*[\]{"]|\{\s*")', value):
        try:
            value = load_json(value, strict=False)
        except ValueError:
            raise InputError(
                "The evidence starts as JSON but is not valid. Mend it, or give plain text."
            ) from None
    items = (_evidence_item(item, files) for item in (value if isinstance(value, list) else [value]))
    return tuple(item for item in items if isinstance(item, EvidenceFile) or item.text.strip())


def _evidence_item(item: object, files: EvidenceFiles) -> Passage | EvidenceFile:
    if isinstance(item, str):
        return Passage(item)
    if isinstance(item, dict):
        cells = {key: _cell(item, key) for key in ("url", "title", "published")}
        details = {key: str(cell).strip() for key, cell in cells.items() if not is_blank(cell)}
        text, path = _cell(item, "text"), _cell(item, "path")
        if isinstance(path, str) and path.strip() and not (isinstance(text, str) and text.strip()):
            return files.read(path, details)
        if isinstance(text, str):
            return Passage(text, **details)
    raise InputError('Some evidence has no text. Write it as [{"text": "…", "url": "…"}] or [{"path": "…"}].')
