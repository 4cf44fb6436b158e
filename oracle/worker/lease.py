"""A worker's right to act. It ends with the process, and on Postgres also when the process falls silent."""

import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from oracle.core.errors import OutageError
from oracle.ledger import Ledger
from oracle.ledger.locks import Lock, LockBusyError, LockLostError
from oracle.ledger.queue import Queue
from oracle.ledger.runs import Runs

log = logging.getLogger(__name__)

# `is_gone` takes the lock for an instant.
_PROBE_SECONDS = 0.5


class AlreadyRunningError(OutageError):
    def __init__(self) -> None:
        super().__init__(
            "Another `verifyme run` is at work on this ledger, and runs do not overlap. "
            "Let it finish, or set ledger.url to Postgres for several workers."
        )


class Lease:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock: Lock | None = None
        self.owner = ""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Each holding has a new name, so that work from a lost one can write nothing."""
        self.owner = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        name = _lock_name(self._ledger, self.owner)
        with ExitStack() as stack:
            try:
                self._lock = stack.enter_context(self._ledger.lock(name, timeout_seconds=_PROBE_SECONDS))
            except LockBusyError:
                raise AlreadyRunningError from None
            try:
                yield
            finally:
                self._lock = None

    def check(self) -> None:
        if (lock := self._lock) is None:
            raise LockLostError("this worker's lease")
        lock.check()

    def take_over(self) -> int:
        """Free the work of those who have died or lost their lease, and say how much there was."""
        queue, runs, freed = Queue(self._ledger), Runs(self._ledger), 0
        for owner in {*queue.owners(), *runs.running_workers()} - {self.owner}:
            if not self._ledger.is_postgres or is_gone(self._ledger, owner):
                count = queue.free(owner)
                runs.interrupt(owner)
                log.warning("taking over from a worker that is gone", extra={"worker": owner, "items": count})
                freed += count
        return freed


def is_gone(ledger: Ledger, owner: str, patience_seconds: float = 0) -> bool:
    """On SQLite, whether no worker at all is at work."""
    try:
        with ledger.lock(_lock_name(ledger, owner), timeout_seconds=patience_seconds):
            return True
    except LockBusyError:
        return False


def _lock_name(ledger: Ledger, owner: str) -> str:
    return f"worker {owner}" if ledger.is_postgres else "worker"
