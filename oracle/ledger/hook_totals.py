"""The one query of a hook, which lives for one tool call and has no time to import SQLAlchemy."""

import sqlite3
from contextlib import closing
from pathlib import Path

from oracle.core.errors import OutageError

TOTALS_COLUMNS = ("credit", "easy_credit", "debit", "verified", "contradicted", "as_of")
StoredTotals = tuple[float, float, float, int, int, float]
_BUSY_SECONDS = 1.0


def read_totals(database: Path, subject: str) -> StoredTotals | None:
    """From an SQLite ledger, in one read by key. None for a stranger, or with no ledger yet."""
    query = f"SELECT {', '.join(TOTALS_COLUMNS)} FROM subjects WHERE subject = ?"
    totals: StoredTotals | None = None
    try:
        if database.exists():
            address = f"{database.absolute().as_uri()}?mode=rw"
            with closing(sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True)) as connection:
                totals = connection.execute(query, (subject,)).fetchone()
    except (sqlite3.Error, OSError) as error:
        # Another process is still creating the ledger, or it is older than the table.
        if "no such table" not in str(error):
            raise OutageError(
                f"Cannot read the ledger {database} ({error}). Run `verifyme doctor`."
            ) from None
    return totals
