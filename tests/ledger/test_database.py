import importlib
import pkgutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import oracle.ledger
from oracle.core.errors import ConfigError, NewerFormatError, OutageError
from oracle.core.job import Judgement
from oracle.ledger import Ledger, migrations
from oracle.ledger.locks import LockBusyError
from oracle.ledger.schema import metadata
from oracle.ledger.spend import Spend, spent_today
from oracle.ledger.verdicts import Verdicts
from tests import samples

HOLDER = """
import pathlib, sys
from oracle.ledger import Ledger
with Ledger(pathlib.Path(sys.argv[1]), sys.argv[2], lease_seconds=1).lock("job") as lock:
    print("held", flush=True)
    input()
    lock.check()
"""


@contextmanager
def lock_holder(ledger):
    command = [sys.executable, "-c", HOLDER, ledger.home, ledger.url.render_as_string(hide_password=False)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as holder:
        try:
            assert holder.stdout.readline() == "held\n"
            yield holder
        finally:
            holder.kill()


def test_the_migrations_build_exactly_the_tables_that_the_code_uses(either_ledger):
    for module in pkgutil.iter_modules(oracle.ledger.__path__, "oracle.ledger."):
        importlib.import_module(module.name)

    def is_declared(name, kind, _):
        # A full-text index is made of tables that SQLAlchemy cannot describe.
        return "_fts" not in (name or "")

    with either_ledger.read() as connection:
        options = {"version_table": migrations.VERSION_TABLE, "include_name": is_declared}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_processes_that_start_together_migrate_once(home):
    script = "import pathlib, sys; from oracle.ledger import Ledger; Ledger(pathlib.Path(sys.argv[1]))"
    processes = [subprocess.Popen([sys.executable, "-c", script, home]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    with Ledger(home).read() as connection:
        assert connection.scalars(sa.text("SELECT * FROM ledger_version")).all() == [
            migrations.newest_revision()
        ]


def test_a_newer_ledger_is_refused(ledger):
    with ledger.write() as connection:
        connection.exec_driver_sql("UPDATE ledger_version SET version_num = '9999'")
    with pytest.raises(NewerFormatError, match="Upgrade VerifyMe"):
        Ledger(ledger.home)


def test_a_damaged_ledger_is_named_and_left_alone(home):
    home.mkdir()
    (home / "ledger.db").write_text("not a database" * 100)
    with pytest.raises(ConfigError, match="damaged"):
        Ledger(home)
    assert (home / "ledger.db").read_text() == "not a database" * 100


def test_an_unreachable_postgres_is_an_outage_that_hides_the_password(home, postgres_url):
    url = postgres_url.replace("verifyme@", "verifyme:hunter2secret@") + "_absent"
    with pytest.raises(OutageError, match=r"ledger\.url") as raised:
        Ledger(home, url)
    assert "hunter2secret" not in str(raised.value)


def test_a_dead_process_frees_its_lock(either_ledger):
    with lock_holder(either_ledger) as holder:
        with pytest.raises(LockBusyError), either_ledger.lock("job", timeout_seconds=0):
            pass
        holder.kill()
        with either_ledger.lock("job", timeout_seconds=30) as lock:
            lock.check()


def test_a_frozen_process_loses_its_lock_on_postgres_and_finds_out(home, postgres_url):
    ledger = Ledger(home, postgres_url)
    with lock_holder(ledger) as holder:
        holder.send_signal(signal.SIGSTOP)
        with ledger.lock("job", timeout_seconds=30):
            holder.send_signal(signal.SIGCONT)
            assert "LockLostError" in holder.communicate("\n")[1]


def test_a_record_is_kept_as_its_file_and_in_the_ledger_and_counts_its_tokens_once(either_ledger):
    verdicts, record = Verdicts(either_ledger), samples.record()
    verdicts.save(Judgement(record))
    verdicts.save(Judgement(record))
    verdicts.path_of(record).unlink()
    assert verdicts.path_of(verdicts.record(record.record_hash)).read_bytes() == record.data
    assert spent_today(either_ledger, Spend.TOKENS) == 300


def test_a_vote_is_open_only_on_its_own_chain(either_ledger):
    verdicts, vote = Verdicts(either_ledger), Judgement(samples.record(), 1)
    verdicts.save(vote, scope="first", job_key="post 1")
    assert verdicts.open_vote("first", samples.CLAIM) == verdicts.judgement_for("post 1") == vote
    assert verdicts.open_vote("second", samples.CLAIM) is None
