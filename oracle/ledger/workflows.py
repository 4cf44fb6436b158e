"""The database in which DBOS keeps the worker's workflows."""

import sqlite3
from contextlib import closing
from importlib import import_module
from typing import Any

from oracle.ledger.database import Ledger


def workflow_database(ledger: Ledger) -> tuple[str, dict[str, Any]]:
    """Its URL, and the options for its engine."""
    # DBOS loads this on a turn's thread, and a query on another thread fails while it is half loaded.
    import_module("sqlalchemy.orm")
    if ledger.is_postgres:
        return ledger.url.render_as_string(hide_password=False), {}
    path = ledger.home / "workflows.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    return f"sqlite:///{path}", {"pool_events": [(_spare_the_disk, "connect")], "pool_pre_ping": False}


def _spare_the_disk(connection: sqlite3.Connection, _: object) -> None:
    """A power cut may then forget a finished step. Its result is in the ledger, so it is safe to repeat."""
    connection.execute("PRAGMA synchronous = NORMAL")
