"""Locks between threads, processes and machines. A dead holder's lock is free at once."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakValueDictionary

import filelock
import sqlalchemy as sa

from oracle.core.errors import OutageError
from oracle.files import explained_write_errors

_POLL_SECONDS = 0.01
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


class _AdvisoryLock:
    """Lives as long as its own connection, which the server ends if the holder falls silent."""

    def __init__(self, connection: sa.Connection, name: str) -> None:
        self._connection = connection
        self._name = name
        self._turn = threading.Lock()
        self._lost = False
        self.released = threading.Event()

    def check(self) -> None:
        with self._turn:
            # After one failure, a new connection would answer too, but without the lock.
            if not self._lost:
                try:
                    self._connection.exec_driver_sql("SELECT 1")
                except sa.exc.SQLAlchemyError:
                    self._lost = True
            if self._lost:
                raise LockLostError(self._name)

    def keep_alive(self, every_seconds: float) -> None:
        with suppress(LockLostError):
            while not self.released.wait(every_seconds):
                self.check()


@contextmanager
def advisory_lock(
    connection: sa.Connection, name: str, timeout_seconds: float | None, lease_seconds: float
) -> Iterator[Lock]:
    """Lock on an autocommit connection, which the caller closes afterwards to release it."""
    key = int.from_bytes(_digest(name), signed=True)
    connection.exec_driver_sql(f"SET idle_session_timeout = {round(lease_seconds * 1000)}")
    started = time.monotonic()
    while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(key))):
        if timeout_seconds is not None and time.monotonic() - started >= timeout_seconds:
            raise LockBusyError(name)
        time.sleep(_POLL_SECONDS)
    lock = _AdvisoryLock(connection, name)
    heartbeat = threading.Thread(target=lock.keep_alive, args=(lease_seconds / 4,), daemon=True)
    heartbeat.start()
    try:
        yield lock
    finally:
        lock.released.set()
        heartbeat.join()
        # Closing releases it too, but only after a moment in which it would still look busy.
        with suppress(sa.exc.SQLAlchemyError):
            connection.execute(sa.select(sa.func.pg_advisory_unlock(key)))


def _digest(name: str) -> bytes:
    return hashlib.blake2b(name.encode(), digest_size=8).digest()
