"""Starts the real command in processes forked from a warm one, as importing would take most of the time."""

import datetime
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

WARM = (
    "dbos openai alembic.command psycopg sqlalchemy.dialects.postgresql.psycopg rich.console oracle.cli.app "
    "oracle.cli.main oracle.cli.run_report oracle.wiring.chain oracle.wiring.worker oracle.worker.loop "
    "oracle.extract.rules oracle.extract.hosted openai.resources.chat openai.resources.responses "
    "httpcore httpcore2 truststore jiter coincurve Crypto.Hash.keccak dbos._sys_db_sqlite "
    "oracle.wiring.checkup"
)


class Launcher:
    def __init__(self):
        root = Path(__file__).parents[2]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._server = subprocess.Popen([sys.executable, "-m", __name__], cwd=root, text=True, **pipes)
        self._turn = threading.Lock()

    def ask(self, **request):
        with self._turn:
            print(json.dumps(request), file=self._server.stdin, flush=True)
            return json.loads(self._server.stdout.readline())

    def close(self):
        self._server.communicate()


class Process:
    """With `die_at`, it is killed as it is about to commit its nth write, to any database."""

    def __init__(self, launcher, arguments, env, output, die_at=None):
        self._launcher, self._output, self.code = launcher, output, None
        for suffix in (".out", ".err"):
            output.with_suffix(suffix).touch()
        start = {"arguments": arguments, "env": env, "cwd": str(Path.cwd()), "output": str(output)}
        self.pid = launcher.ask(**start, die_at=die_at)

    @property
    def out(self):
        return self._output.with_suffix(".out").read_text()

    @property
    def err(self):
        return self._output.with_suffix(".err").read_text()

    def is_running(self):
        if self.code is None:
            self.code = self._launcher.ask(poll=self.pid)
        return self.code is None

    def signal(self, number):
        if self.is_running():
            os.kill(self.pid, number)

    def wait(self, seconds=240):
        wait_until(lambda: not self.is_running(), seconds)
        return self


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)


def _die_at(wanted):
    import sqlalchemy as sa

    commits = iter(range(1, 10**9))

    @sa.event.listens_for(sa.Engine, "before_cursor_execute")
    def note_write(connection, cursor, statement, *_):
        if statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE")):
            connection.info["wrote"] = True

    @sa.event.listens_for(sa.Engine, "commit")
    def count(connection):
        if connection.info.pop("wrote", False) and next(commits) == wanted:
            os.kill(os.getpid(), signal.SIGKILL)


def _set_clock_ahead(days):
    from oracle.ledger import schema

    def now(zone):
        return datetime.datetime.now(zone) + datetime.timedelta(days=days)

    schema.datetime = SimpleNamespace(UTC=datetime.UTC, datetime=SimpleNamespace(now=now))


def _become(request):
    from oracle.cli.main import run

    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    for descriptor, suffix in ((1, ".out"), (2, ".err")):
        os.dup2(os.open(request["output"] + suffix, os.O_WRONLY), descriptor)
    if request["die_at"]:
        _die_at(request["die_at"])
    if days := request["env"].get("DAYS_AHEAD"):
        _set_clock_ahead(int(days))
    code = run(request["arguments"])
    sys.stdout.flush()
    os._exit(code)


def _serve():
    from oracle.cli.app import build_app
    from oracle.core.evidence import origin_of
    from oracle.core.post import Post
    from oracle.extract.rules import RuleExtractor

    for name in WARM.split():
        importlib.import_module(name)
    build_app()
    RuleExtractor().extract(Post("warm", content="The Danube flows through ten countries."))
    origin_of("https://example.org")
    gc.freeze()
    for line in sys.stdin:
        request = json.loads(line)
        if "poll" in request:
            pid, status = os.waitpid(request["poll"], os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if pid else None
        elif not (answer := os.fork()):
            _become(request)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    _serve()
