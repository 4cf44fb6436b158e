"""The embedded chain's SQLite file, which processes and threads share."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from oracle.core.errors import ConfigError, NewerFormatError, OutageError
from oracle.files import explained_write_errors

STORE_FORMAT = 1
_BUSY_SECONDS = 60
_SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE nodes (hash BLOB PRIMARY KEY, value BLOB NOT NULL)",
    """CREATE TABLE blocks (
        number INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, parent_hash BLOB NOT NULL,
        timestamp INTEGER NOT NULL, state_root BLOB NOT NULL,
        tx_hash BLOB UNIQUE, tx BLOB, receipt TEXT)""",
    f"PRAGMA user_version = {STORE_FORMAT}",
)


class Block(NamedTuple):
    """Every block but the first holds one transaction, with its receipt as JSON-RPC gives it."""

    number: int
    hash: bytes
    parent_hash: bytes
    timestamp: int
    state_root: bytes
    tx_hash: bytes | None = None
    tx: bytes | None = None
    receipt: str | None = None


class BlockStore:
    """Use within `transaction`. Nothing is cached, so each one sees what other processes committed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._turn = threading.RLock()
        with explained_write_errors(path), self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite does not wait its turn to switch a new file to write-ahead logging.
            with FileLock(f"{path}.open.lock"):
                if not path.exists():
                    os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))  # It will hold a key.
                self._db = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
                self._prepare()

    def _prepare(self) -> None:
        (found,) = self._db.execute("PRAGMA user_version").fetchone()
        if found > STORE_FORMAT:
            raise NewerFormatError(f"The embedded chain in {self.path}", found, STORE_FORMAT)
        self._db.execute("PRAGMA synchronous = FULL")
        if not found:
            self._db.execute("PRAGMA journal_mode = WAL")
            with self.transaction(write=True):
                for statement in _SCHEMA:
                    self._db.execute(statement)

    def close(self) -> None:
        with self._turn:
            self._db.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        with self._turn, self._explained():
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._db.commit()
            finally:
                self._db.rollback()

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else None

    def add_fact(self, name: str, value: str) -> None:
        self._db.execute("INSERT INTO facts VALUES (?, ?)", (name, value))

    def node(self, key: bytes) -> bytes | None:
        row = self._db.execute("SELECT value FROM nodes WHERE hash = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None

    def add_node(self, key: bytes, value: bytes) -> None:
        self._db.execute("INSERT OR IGNORE INTO nodes VALUES (?, ?)", (key, value))

    def head(self) -> Block | None:
        return self._block("ORDER BY number DESC LIMIT 1")

    def block_by_number(self, number: int) -> Block | None:
        return self._block("WHERE number = ?", number)

    def block_with(self, tx_hash: bytes) -> Block | None:
        return self._block("WHERE tx_hash = ?", tx_hash)

    def add_block(self, block: Block) -> None:
        self._db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", block)

    def _block(self, clause: str, *values: object) -> Block | None:
        row = self._db.execute(f"SELECT * FROM blocks {clause}", values).fetchone()
        return Block(*row) if row else None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None

    def _explain(self, error: sqlite3.DatabaseError) -> Exception:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return OutageError(
                    f"The disk is full or failing: cannot write {self.path}. Free some space and try again."
                )
            case sqlite3.SQLITE_BUSY:
                return OutageError(f"Another process keeps {self.path} locked. Stop it, or try again later.")
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return ConfigError(
                    f"{self.path} is damaged. Restore it from a backup, or move it away to start a new chain."
                )
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                return ConfigError(f"Cannot write {self.path}. Set VERIFYME_HOME to a folder of your own.")
        return error
