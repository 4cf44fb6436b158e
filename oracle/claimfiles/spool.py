"""Rows that wait on disk, so that memory does not grow with a file."""

import io
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Generic, TypeVar

from oracle.claimfiles.evidence_files import EvidenceFile
from oracle.files import explained_write_errors

Row = TypeVar("Row")

_IN_MEMORY_BYTES = 2**18


class _Writer(pickle.Pickler):
    """An evidence file stays in memory, or each row that names it would write a copy."""

    def __init__(self, file: IO[bytes], shared: dict[int, EvidenceFile]) -> None:
        super().__init__(file)
        self._shared = shared

    def persistent_id(self, value: object) -> int | None:
        if not isinstance(value, EvidenceFile):
            return None
        self._shared[id(value)] = value
        return id(value)


class _Reader(pickle.Unpickler):
    def __init__(self, file: IO[bytes], shared: dict[int, EvidenceFile]) -> None:
        super().__init__(file)
        self._shared = shared

    def persistent_load(self, key: int) -> EvidenceFile:
        return self._shared[key]


class Spool(Generic[Row]):
    """Append all the rows, then read them back. The file has no name: no other program can touch it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._count = 0
        self._shared: dict[int, EvidenceFile] = {}

    def append(self, row: Row) -> None:
        _Writer(written := io.BytesIO(), self._shared).dump(row)
        with explained_write_errors(Path(tempfile.tempdir or "a temporary file")):
            self._file.write(written.getvalue())
            self._file.flush()
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        self._file.seek(0)
        return (_Reader(self._file, self._shared).load() for _ in range(self._count))

    def close(self) -> None:
        # After a full disk, closing tries the failed write again.
        with suppress(OSError):
            self._file.close()
