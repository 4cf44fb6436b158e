"""A state folder as text: each database as SQL, and the rest as it is."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg

from tests.fakes.postgres import _program_folder

RELEASES = sorted(Path(__file__).parent.glob("v*"))
# The saved chains leave their key out. All that still have something to sign were made with this one.
CHAIN_KEY = "0x" + "11" * 32
POSTGRES_DUMP = "postgres.sql"
# The deploying transaction's bytes are most of the size, and are not read again.
_DROP_DEPLOYMENT = "DELETE FROM transactions WHERE length(raw) > 10000"


def dump(path):
    """Unlike `iterdump`, this keeps a full-text index and the format's number."""
    with closing(sqlite3.connect(path)) as database:
        schema = database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOTNULL").fetchall()
        virtual = tuple(f"{name}_" for _, name, sql in schema if sql.startswith("CREATE VIRTUAL"))
        lines = [f"PRAGMA user_version = {database.execute('PRAGMA user_version').fetchone()[0]}"]
        for kind, name, sql in schema:
            if kind != "table":
                continue
            if not name.startswith(("sqlite_", *virtual)):
                lines.append(" ".join(sql.split()))
            if f"{name}_" not in virtual:
                columns = database.execute("SELECT name FROM pragma_table_info(?)", (name,))
                values = " || ',' || ".join(f'quote("{column}")' for (column,) in columns)
                rows = database.execute(f'SELECT {values} FROM "{name}"')
                lines += (f'REPLACE INTO "{name}" VALUES ({row})' for (row,) in rows)
        # Triggers come last, or they would fire on the rows above.
        lines += (sql for kind, _, sql in schema if kind != "table")
    return "".join(f"{line};\n" for line in lines)


def dump_postgres(url):
    """Every schema, as statements that any client and any version of the server take."""
    with psycopg.connect(url) as ledger:
        ledger.execute(_DROP_DEPLOYMENT)
    command = [_program_folder() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    text = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    notes = r"^--\n(--.*\n)+\n*|^(SET \w+ = .*;|\\(un)?restrict .*)\n+"
    return "SET check_function_bodies = false;\n" + re.sub(notes, "", text, flags=re.M)


def texts_of(home):
    """The state folder's files, by their saved names."""
    texts = {}
    for path in sorted(home.rglob("*.db")):
        with closing(sqlite3.connect(path)) as database, database:
            if path.name == "ledger.db":
                database.execute(_DROP_DEPLOYMENT)
            if path.name == "chain.db":
                database.execute("DELETE FROM facts WHERE name = 'key'")
                database.execute("UPDATE blocks SET tx = x'' WHERE length(tx) > 10000")
        texts[path.relative_to(home).with_suffix(".sql")] = dump(path)
    for pattern in ("*.jsonl", "records/*/*.json", "calibration/*", "evaluations/*", "agents/*"):
        texts |= {path.relative_to(home): path.read_text("utf-8") for path in home.glob(pattern)}
    return texts


def save(texts, saved, private):
    for word in private:
        if found := [
            name for name, text in texts.items() if word in text or word.encode().hex() in text.lower()
        ]:
            raise SystemExit(f"{found[0]} holds {word}, so {saved.name} was not saved.")
    shutil.rmtree(saved, ignore_errors=True)
    for name, text in texts.items():
        (saved / name).parent.mkdir(parents=True, exist_ok=True)
        (saved / name).write_bytes(text.encode())
    print(f"Saved {sum(map(len, texts.values())):,} characters in {saved}.")


def restore(saved, home, postgres_url=None):
    for source in filter(lambda path: path.is_file(), saved.rglob("*")):
        target = home / source.relative_to(saved)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.name == POSTGRES_DUMP:
            with psycopg.connect(postgres_url) as database:
                database.execute(source.read_text("utf-8"))
        elif source.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(".db"))) as database, database:
                database.execute("PRAGMA journal_mode = WAL")
                database.executescript(f"BEGIN;\n{source.read_text('utf-8')}COMMIT;")
                if source.name == "chain.sql":
                    database.execute("INSERT INTO facts VALUES ('key', ?)", (CHAIN_KEY,))
        else:
            target.write_bytes(source.read_bytes())
