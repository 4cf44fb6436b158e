"""The connection to the ledger: SQLite in the state folder, or Postgres."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import sqlalchemy as sa

from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.core.text import one_line
from oracle.files import explained_write_errors
from oracle.ledger import migrations
from oracle.ledger.group_commit import GroupCommit
from oracle.ledger.locks import AdvisoryLocks, Lock, file_lock
from oracle.redaction import protect, redact

SQLITE_FILE = "ledger.db"
DEFAULT_LEASE_SECONDS = 60.0
_BUSY_SECONDS = 60
# With the one for locks and three for workflows, ten workers stay within a stock server's 100.
_CONNECTIONS_FOR_MANY_THREADS = 4
_Value = TypeVar("_Value")
_Columns = TypeVarTuple("_Columns")

Connection = sa.Connection
"""A transaction, for those who hand it from `Ledger.write` to this package's functions."""


class Ledger:
    """Opens the database, creating or upgrading it once however many processes start together.

    On Postgres, a process that is silent for `lease_seconds` loses its locks and open transactions.

    `many_threads` suits SQLite to a hundred threads. Their writes share commits, and readers take turns at
    one open connection, so must read their rows to the end. Each query sees the latest commit. On Postgres
    they take turns at a few connections.
    """

    def __init__(
        self,
        home: Path,
        url: str | None = None,
        *,
        lease_seconds: float = DEFAULT_LEASE_SECONDS,
        many_threads: bool = False,
    ):
        self.home = home
        self.url = _parse(url) if url else sa.URL.create("sqlite", database=str(home / SQLITE_FILE))
        self.is_postgres = self.url.get_backend_name() == "postgresql"
        self._lease_seconds = lease_seconds
        with explained_write_errors(home):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.is_postgres:
            kept = _CONNECTIONS_FOR_MANY_THREADS
            self.engine = self._postgres_engine(pool_pre_ping=True, pool_size=kept, max_overflow=20)
            locking = self._postgres_engine(poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
            self._locks = AdvisoryLocks(locking.connect, lease_seconds)
        else:
            self.engine = _sqlite_engine(self.url)
        self._shares = many_threads and not self.is_postgres
        is_rationed = many_threads and self.is_postgres
        self._places = threading.Semaphore(_CONNECTIONS_FOR_MANY_THREADS) if is_rationed else None
        self._thread = threading.local()
        self._commits = GroupCommit(self._begin)
        self._reading = threading.RLock()
        self._reader: sa.Connection | None = None
        self._migrate()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with (
            self._explained(),
            self._place(),
            self._shared_reader() if self._shares else self.engine.connect() as connection,
        ):
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction, on disk when it ends. It blocks other writers: make no outside call in it."""
        with self._explained(), self._commits.write() if self._shares else self._begin() as connection:
            yield connection

    def rows(self, query: sa.Select[*_Columns], **values: object) -> Sequence[sa.Row[*_Columns]]:
        with self.read() as connection:
            return connection.execute(query, values).all()

    def first(self, query: sa.Select[*_Columns], **values: object) -> sa.Row[*_Columns] | None:
        return next(iter(self.rows(query, **values)), None)

    def column(self, query: sa.Select[_Value], **values: object) -> list[_Value]:
        return [value for (value,) in self.rows(query, **values)]

    def scalar(self, query: sa.Select[_Value], **values: object) -> _Value | None:
        return next(iter(self.column(query, **values)), None)

    def count_by(self, column: sa.ColumnElement[_Value]) -> dict[_Value, int]:
        """How many rows have each value."""
        return dict(self.rows(sa.select(column, sa.func.count()).group_by(column)))

    def change(self, statement: sa.Update | sa.Delete, **values: object) -> int:
        """Run one statement as a transaction, and give the number of rows that it changed."""
        with self.write() as connection:
            return connection.execute(statement, values).rowcount

    def check_readable(self) -> None:
        self.scalar(sa.select(sa.column("version_num")).select_from(sa.table(migrations.VERSION_TABLE)))

    @contextmanager
    def lock(self, name: str, *, timeout_seconds: float | None = None) -> Iterator[Lock]:
        """Exclude all others who share this ledger, threads too. It is no transaction, and not re-entrant.

        Raises `LockBusyError` after `timeout_seconds`; by default it waits. On SQLite each name
        leaves an empty file, so draw names from a bounded set.
        """
        with ExitStack() as held:
            if self.is_postgres:
                with self._explained():
                    lock = held.enter_context(self._locks.lock(name, timeout_seconds))
            else:
                folder = Path(self.url.database or "").with_suffix(".locks")
                lock = held.enter_context(file_lock(folder, name, timeout_seconds))
            yield lock

    def close(self) -> None:
        with self._reading:
            if reader := self._reader:
                self._reader = None
                reader.close()
        self.engine.dispose()

    @contextmanager
    def _begin(self) -> Iterator[sa.Connection]:
        writer = self.engine.execution_options(writes=True)
        with self._explained(), self._place(), writer.begin() as connection:
            yield connection

    @contextmanager
    def _place(self) -> Iterator[None]:
        """A thread that has a place needs no second, or all could wait for each other."""
        if self._places is None or getattr(self._thread, "has_place", False):
            yield
            return
        with self._places:
            self._thread.has_place = True
            try:
                yield
            finally:
                self._thread.has_place = False

    @contextmanager
    def _shared_reader(self) -> Iterator[sa.Connection]:
        with self._reading:
            reader = self._reader = self._reader or self.engine.connect().execution_options(bare=True)
            try:
                yield reader
            except BaseException:
                # Rows left unread would keep every later reader at that moment.
                self._reader = None
                reader.invalidate()
                reader.close()
                raise

    def _migrate(self) -> None:
        with self.read() as connection:
            if migrations.is_current(connection):
                return
        with self.lock("migration"):
            if not self.is_postgres:
                # The mode is stored in the file, and cannot be set inside a transaction.
                with self._explained(), self.engine.execution_options(bare=True).connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            with self.write() as connection:
                migrations.upgrade(connection)

    def _postgres_engine(self, **options: Any) -> sa.Engine:
        timeout = f"-c idle_in_transaction_session_timeout={round(self._lease_seconds * 1000)}"
        arguments = {"connect_timeout": 10, "options": f"{self.url.query.get('options', '')} {timeout}"}
        return sa.create_engine(self.url, hide_parameters=True, connect_args=arguments, **options)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            if (explained := self._explain(error)) is None:
                raise
            raise explained from None

    def _explain(self, error: sa.exc.DBAPIError) -> VerifyMeError | None:
        cause = one_line(redact(str(error.orig)).partition("\n")[0], 200)
        place = f"on {self.url.host or 'Postgres'}" if self.is_postgres else self.url.database
        code = getattr(error.orig, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return OutageError(
                f"The disk is full or failing: cannot write {place}. Free some space and try again."
            )
        if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            return ConfigError(f"The ledger {place} is damaged ({cause}). Restore it from a backup.")
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
            return ConfigError(
                f"Cannot write the ledger {place} ({cause}). Check its folder and permissions."
            )
        if code.startswith("SQLITE_BUSY"):
            return OutageError(f"Another program keeps the ledger {place} locked. Close it and try again.")
        if self.is_postgres and (error.connection_invalidated or isinstance(error, sa.exc.OperationalError)):
            return OutageError(
                f"The ledger {place} is out of reach ({cause}). Check the server and ledger.url."
            )
        return None


def _parse(url: str) -> sa.URL:
    advice = "Write postgresql://user@host/database, or leave it out for SQLite."
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise ConfigError(f"ledger.url is not a database address. {advice}") from None
    protect(parsed.password or "")
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() == "sqlite" and parsed.database not in (None, "", ":memory:"):
        return parsed
    raise ConfigError(f"ledger.url names a database that is not supported. {advice}")


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, hide_parameters=True, connect_args=arguments, max_overflow=-1)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        options = connection.get_execution_options()
        if not options.get("bare"):
            # A reader that turns writer fails at once if another wrote meanwhile; IMMEDIATE waits instead.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")

    return engine
