"""The limits of a claim file, and the checks that find a file over them before it has cost much."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import TypeVar

MAX_FILE_BYTES = 256 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2000
MAX_ROW_CHARACTERS = 10_000_000
MAX_UNPACKED_BYTES = 512 * 2**20

ROW_TOO_LONG = f"The row is over the limit of {MAX_ROW_CHARACTERS:,} characters. Give less evidence in it."

_PARTS_READ = re.compile(
    r"(?i)worksheets/|sharedStrings|styles|theme|workbook|content_types|docProps/\w+\.xml"
)
_MAX_TAGS_AT_ONCE = 1_000_000
_MAX_BYTES_AT_ONCE = 64 * 2**20

Row = TypeVar("Row")


class OverLimitError(Exception):
    """The message follows the file's name, and ends with the fix."""


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise OverLimitError(f"is over the limit of {MAX_ROWS:,} rows or lines. Split it into smaller files.")


def counted(rows: Iterable[Row]) -> Iterator[Row]:
    for count, row in enumerate(rows, 1):
        check_rows(count)
        yield row


class Rereading:
    """After a bad row we go on from its second line, so a file of rows that never close is read n times."""

    def __init__(self, text: str) -> None:
        self._room = 4 * len(text) + 2**20

    def add(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            raise OverLimitError("has quotes or brackets that never close, row after row. Export it again.")


def check_workbook(data: bytes) -> None:
    """openpyxl holds a row or a string at a time, and every other part whole."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if _PARTS_READ.search(part.filename)]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise OverLimitError(
                f"unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB. Save the claims alone, as CSV."
            )
        for part in parts:
            with archive.open(part) as file:
                tags = size = 0
                while chunk := file.read(2**18):
                    if b"row>" in chunk or b"si>" in chunk:
                        tags = size = 0
                    tags, size = tags + chunk.count(b"<"), size + len(chunk)
                    if tags > _MAX_TAGS_AT_ONCE or size > _MAX_BYTES_AT_ONCE:
                        raise OverLimitError("has a part too large to read. Save the claims alone, as CSV.")
