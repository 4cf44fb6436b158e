"""The database in which DBOS keeps the worker's workflows."""

import sqlite3
from contextlib import closing
from typing import Any

# DBOS would load this on a thread of its own, while another thread may find it half loaded.
import sqlalchemy.orm  # noqa: F401

from oracle.ledger.database import Ledger


def workflow_database(ledger: Ledger) -> tuple[str, dict[str, Any]]:
    """Its URL, and the options for its engine."""
    if ledger.is_postgres:
        return ledger.url.render_as_string(hide_password=False), {}
    path = ledger.home / "workflows.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    return f"sqlite:///{path}", {"pool_events": [(_spare_the_disk, "connect")], "pool_pre_ping": False}


def _spare_the_disk(connection: sqlite3.Connection, _: object) -> None:
    """A power cut may then forget a finished step. Its result is in the ledger, so it is safe to repeat."""
    connection.execute("PRAGMA synchronous = NORMAL")
