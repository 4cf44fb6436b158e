"""OpenClaw's database. It may hold API keys too, so it is opened read-only and one table is read."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from oracle.agents.events import Event, Session
from oracle.agents.hosts.openclaw import agent_name
from oracle.agents.transcripts import pi
from oracle.agents.transcripts.entries import DAMAGED, MAX_LINE_BYTES, TOO_LONG, Entries, entry_of, head_of
from oracle.core.errors import InputError


def is_database(path: Path) -> bool:
    return head_of(path).startswith(b"SQLite format 3\0")


def read(path: Path) -> Iterator[tuple[Session, Iterator[Event]]]:
    folders = path.absolute().parts[-4:-1]
    agent = agent_name(folders[1] if folders[::2] == ("agents", "agent") else "")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 4 * MAX_LINE_BYTES)
            database.execute("BEGIN")
            for (name,) in database.execute("SELECT DISTINCT session_id FROM transcript_events").fetchall():
                yield pi.read(partial(_entries, database, name), str(name), agent)
    except sqlite3.Error as error:
        raise InputError(
            f"{path} is not an OpenClaw transcript database ({error}). Give its openclaw-agent.sqlite."
        ) from None


def _entries(database: sqlite3.Connection, session_id: str) -> Entries:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    query = "SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq"
    for row in database.execute(query, (session_id,)):
        try:
            text = row["event_json"]
            if text is None:
                text = zstd.ZstdDecompressor().decompress(row["event_zstd"], MAX_LINE_BYTES + 1)
            entry = TOO_LONG if len(text) > MAX_LINE_BYTES else entry_of(text)
        except (TypeError, IndexError, zstd.ZstdError):
            entry = None
        yield row["seq"], entry if isinstance(entry, dict) else DAMAGED
