"""A state folder as text: each SQLite file as SQL, and the rest as it is."""

import sqlite3
from contextlib import closing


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


def restore(saved, home):
    for source in filter(lambda path: path.is_file(), saved.rglob("*")):
        target = home / source.relative_to(saved)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(".db"))) as database:
                database.execute("PRAGMA journal_mode = WAL")
                database.executescript(f"BEGIN;\n{source.read_text('utf-8')}COMMIT;")
        else:
            target.write_bytes(source.read_bytes())
