"""The ledger of a process in which a hundred threads write at once."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from oracle.core.errors import OutageError
from oracle.ledger.database import Ledger

_MOST_WRITES_A_COMMIT = 16


@dataclass
class _Commit:
    transaction: ExitStack
    connection: sa.Connection
    writes: int = 0
    is_spoilt: bool = False
    done: Future[None] = field(default_factory=Future)


class CrowdedLedger(Ledger):
    """On SQLite, writes that wait for each other share one commit, and so one wait for the disk.

    Each is still all or nothing, and on disk when it ends. Readers take turns at one open connection,
    and must read their rows to the end. As on Postgres, each query sees the latest commit.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._reading = threading.RLock()
        self._reader: sa.Connection | None = None
        self._turn = threading.Lock()
        self._waiting: list[None] = []
        self._commit: _Commit | None = None
        super().__init__(*arguments, **options)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        if self.is_postgres:
            with super().read() as connection:
                yield connection
            return
        with self._reading, self._explained():
            reader = self._reader = self._reader or self.engine.connect().execution_options(bare=True)
            try:
                yield reader
            except BaseException:
                # Rows left unread would keep every later reader at that moment.
                self._reader = None
                reader.invalidate()
                reader.close()
                raise

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        if self.is_postgres:
            with super().write() as connection:
                yield connection
            return
        self._waiting.append(None)
        with self._turn:
            self._waiting.pop()
            if (commit := self._commit) is None:
                transaction = ExitStack()
                commit = self._commit = _Commit(transaction, transaction.enter_context(super().write()))
            try:
                with self._explained(), _all_or_nothing(commit):
                    yield commit.connection
            finally:
                commit.writes += 1
                if commit.is_spoilt or not self._waiting or commit.writes >= _MOST_WRITES_A_COMMIT:
                    self._commit = None
                    _finish(commit)
        commit.done.result()

    def close(self) -> None:
        with self._reading:
            if reader := self._reader:
                self._reader = None
                reader.close()
        super().close()


@contextmanager
def _all_or_nothing(commit: _Commit) -> Iterator[None]:
    """After some errors, such as a full disk, SQLite has undone the others' writes too."""
    commit.is_spoilt = True
    commit.connection.exec_driver_sql("SAVEPOINT write")
    try:
        yield
    except Exception as error:
        if not isinstance(error, sa.exc.OperationalError):
            commit.connection.exec_driver_sql("ROLLBACK TO write")
            commit.is_spoilt = False
        raise
    commit.is_spoilt = False


def _finish(commit: _Commit) -> None:
    try:
        with commit.transaction:
            if commit.is_spoilt:
                raise OutageError("A write to the ledger was undone with one that failed. Try again.")
    except Exception as error:
        commit.done.set_exception(error)
    else:
        commit.done.set_result(None)
