"""Locks between threads, processes and machines. A dead holder's lock is free at once."""

import hashlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakValueDictionary

import filelock
import sqlalchemy as sa

from oracle.core.errors import OutageError
from oracle.files import explained_write_errors

_POLL_SECONDS = 0.01
_LONGEST_POLL_SECONDS = 0.1
_turns: WeakValueDictionary[Path, threading.Semaphore] = WeakValueDictionary()
_naming = threading.Lock()


class LockBusyError(OutageError):
    def __init__(self, name: str) -> None:
        super().__init__(f"Another VerifyMe process holds the lock on {name}. Try again when it is done.")


class LockLostError(OutageError):
    def __init__(self, name: str) -> None:
        super().__init__(f"The lock on {name} was lost with the ledger connection. Trying again is safe.")


class Lock(Protocol):
    def check(self) -> None:
        """Raise `LockLostError` unless the lock is still ours. Call it right before an outside effect."""


class _FileLock:
    def check(self) -> None:
        """The system takes a file lock away only from a process that has ended."""


@contextmanager
def file_lock(folder: Path, name: str, timeout_seconds: float | None) -> Iterator[Lock]:
    path = folder / f"{_digest(name).hex()}.lock"
    deadline = None if timeout_seconds is None else time.monotonic() + timeout_seconds
    # Threads of one process sleep until it is their turn. Only other processes have to be polled.
    with _naming:
        turn = _turns.setdefault(path, threading.Semaphore())
    if not turn.acquire(timeout=timeout_seconds):
        raise LockBusyError(name)
    try:
        lock = filelock.FileLock(
            path, timeout=-1 if deadline is None else max(0, deadline - time.monotonic())
        )
        with explained_write_errors(path):
            try:
                lock.acquire(poll_interval=_POLL_SECONDS)
            except filelock.Timeout:
                raise LockBusyError(name) from None
        try:
            yield _FileLock()
        finally:
            lock.release()
    finally:
        turn.release()


class _Session:
    """A connection that holds locks. The server ends it, and so frees them, if the process falls silent."""

    def __init__(self, connection: sa.Connection, lease_seconds: float) -> None:
        self._connection = connection
        self._using = threading.Lock()
        self._closed = threading.Event()
        self.is_lost = False
        self.users = 0
        # Postgres would give a session a lock that it holds already, so threads take turns here.
        self.turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        connection.exec_driver_sql(f"SET idle_session_timeout = {round(lease_seconds * 1000)}")
        threading.Thread(target=self._keep_alive, args=(lease_seconds / 4,), daemon=True).start()

    def ask(self, name: str, question: sa.ColumnElement[Any]) -> Any:
        with self._using:
            # After one failure, a new connection would answer too, but without the locks.
            if not self.is_lost:
                try:
                    return self._connection.scalar(sa.select(question))
                except sa.exc.SQLAlchemyError:
                    self.is_lost = True
                    self._connection.invalidate()
            raise LockLostError(name)

    def close(self) -> None:
        self._closed.set()
        with self._using:
            self.is_lost = True
            self._connection.close()

    def _keep_alive(self, every_seconds: float) -> None:
        with suppress(LockLostError):
            while not self._closed.wait(every_seconds):
                self.ask("the ledger", sa.true())


@dataclass(frozen=True, slots=True)
class _AdvisoryLock:
    session: _Session
    name: str

    def check(self) -> None:
        self.session.ask(self.name, sa.true())


class AdvisoryLocks:
    """All the locks that a process holds on Postgres share one connection, which must be in autocommit."""

    def __init__(self, connect: Callable[[], sa.Connection], lease_seconds: float) -> None:
        self._connect = connect
        self._lease_seconds = lease_seconds
        self._joining = threading.Lock()
        self._session: _Session | None = None

    @contextmanager
    def lock(self, name: str, timeout_seconds: float | None) -> Iterator[Lock]:
        key = int.from_bytes(_digest(name), signed=True)
        deadline = math.inf if timeout_seconds is None else time.monotonic() + timeout_seconds
        with self._joined() as session:
            with _naming:
                turn = session.turns.setdefault(name, threading.Semaphore())
            if not turn.acquire(timeout=timeout_seconds):
                raise LockBusyError(name)
            try:
                pause = _POLL_SECONDS
                while not session.ask(name, sa.func.pg_try_advisory_lock(key)):
                    if time.monotonic() >= deadline:
                        raise LockBusyError(name)
                    time.sleep(pause)
                    pause = min(1.5 * pause, _LONGEST_POLL_SECONDS)
                try:
                    yield _AdvisoryLock(session, name)
                finally:
                    with suppress(LockLostError):
                        session.ask(name, sa.func.pg_advisory_unlock(key))
            finally:
                turn.release()

    @contextmanager
    def _joined(self) -> Iterator[_Session]:
        with self._joining:
            if self._session is None or self._session.is_lost:
                self._session = _Session(self._connect(), self._lease_seconds)
            session = self._session
            session.users += 1
        try:
            yield session
        finally:
            with self._joining:
                session.users -= 1
                if not session.users:
                    session.close()


def _digest(name: str) -> bytes:
    return hashlib.blake2b(name.encode(), digest_size=8).digest()
