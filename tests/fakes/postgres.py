"""A real Postgres server on loopback, started for the tests and stopped after them."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support import missing_tool


def _program_folder():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if not found[0]:
        missing_tool("Postgres (initdb)")
    return Path(found[0]).resolve().parent


@contextmanager
def postgres_server(*, fsync=False):
    """Gives a function that creates an empty database and returns its URL."""
    programs = _program_folder()
    # Postgres refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def new_database():
            name = f"test_{uuid.uuid4().hex}"
            with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"{address}/{name}"

        address = f"postgresql://verifyme@127.0.0.1:{port}"
        run("initdb", "-U", "verifyme", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync={fsync} -c max_connections=300"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", settings, "start")
        try:
            yield new_database
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
