"""On SQLite, writes that wait for each other share one commit, and so one wait for the disk."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa

from oracle.core.errors import OutageError

_MOST_WRITES_A_COMMIT = 16


@dataclass
class _Commit:
    transaction: ExitStack
    connection: sa.Connection
    writes: int = 0
    is_spoilt: bool = False
    done: Future[None] = field(default_factory=Future)


class GroupCommit:
    """Each write is still all or nothing, and on disk when it ends."""

    def __init__(self, begin: Callable[[], AbstractContextManager[sa.Connection]]) -> None:
        self._begin = begin
        self._turn = threading.Lock()
        self._waiting: list[None] = []
        self._commit: _Commit | None = None

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        self._waiting.append(None)
        with self._turn:
            self._waiting.pop()
            if (commit := self._commit) is None:
                transaction = ExitStack()
                commit = self._commit = _Commit(transaction, transaction.enter_context(self._begin()))
            try:
                with _all_or_nothing(commit):
                    yield commit.connection
            finally:
                commit.writes += 1
                if commit.is_spoilt or not self._waiting or commit.writes >= _MOST_WRITES_A_COMMIT:
                    self._commit = None
                    _finish(commit)
        commit.done.result()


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
                raise OutageError(
                    "A write to the ledger was undone, because another in the same commit failed. Try again."
                )
    except Exception as error:
        commit.done.set_exception(error)
    else:
        commit.done.set_result(None)
