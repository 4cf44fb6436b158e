"""Rows that wait on disk, so that memory does not grow with a file."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from oracle.files import explained_write_errors

Row = TypeVar("Row")

_IN_MEMORY_BYTES = 2**18


class Spool(Generic[Row]):
    """Append all the rows, then read them back. The file has no name: no other program can touch it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._count = 0

    def append(self, row: Row) -> None:
        with explained_write_errors(Path(tempfile.tempdir or "a temporary file")):
            self._file.write(pickle.dumps(row))
            self._file.flush()
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        # After a full disk, closing tries the failed write again.
        with suppress(OSError):
            self._file.close()
