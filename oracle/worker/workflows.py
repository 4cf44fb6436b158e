"""Each turn at an item is a DBOS workflow. Whoever takes over an interrupted one resumes it.

The ledger decides who owns an item, and DBOS remembers which of its steps are done.
"""

import datetime
import secrets
import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, cast

# DBOS loads this on a turn's thread, and a query on another thread fails while it is half loaded.
import sqlalchemy.orm  # noqa: F401

from oracle.ledger import Ledger
from oracle.ledger.schema import now
from oracle.worker.steps import Ending, Step

if TYPE_CHECKING:
    from dbos import DBOS

# Change it only together with the order or the names of the steps.
APPLICATION_VERSION = "1"
_KEEP_FINISHED = datetime.timedelta(hours=1)
_KEEP_ABANDONED = datetime.timedelta(days=7)
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


def _spare_the_disk(connection: sqlite3.Connection, _: object) -> None:
    """A power cut may then forget a finished step. Its result is in the ledger, so it is safe to repeat."""
    connection.execute("PRAGMA synchronous = NORMAL")


_SQLITE_OPTIONS = {"pool_events": [(_spare_the_disk, "connect")], "pool_pre_ping": False}


class Workflows:
    """DBOS starts at the first turn, so that a run with nothing to do stays quick."""

    def __init__(self, ledger: Ledger, steps: Sequence[tuple[str, Step]], lease: datetime.timedelta) -> None:
        self._lease = lease
        self._ledger = ledger
        self._steps = steps
        # A name of its own keeps DBOS from recovering, here, what the ledger has given to another.
        self._name = f"worker-{secrets.token_hex(6)}"
        self._starting = threading.Lock()
        self._dbos: type[DBOS] | None = None

    def run(self, key: str, workflow_id: str, *, interrupted: bool) -> Ending:
        from dbos import SetWorkflowID

        dbos = self.launched()
        status = dbos.get_workflow_status(workflow_id) if interrupted else None
        if status is None:
            with SetWorkflowID(workflow_id):
                return self._turn(key)
        if status.status == "SUCCESS":
            return cast(Ending, status.output)
        if status.status not in ("PENDING", "ENQUEUED") or status.app_version != APPLICATION_VERSION:
            return self._turn(key)
        handle = dbos.resume_workflow(workflow_id, queue_name=self._name)
        dbos.wake_queue(self._name)
        return cast(Ending, handle.get_result(polling_interval_sec=0.1))

    def prune(self) -> None:
        if dbos := self._dbos:
            for keep, states in ((_KEEP_FINISHED, _FINISHED), (_KEEP_ABANDONED, None)):
                wanted: dict[str, Any] = {
                    "status": states,
                    "end_time": (now() - keep).isoformat(),
                    "limit": 500,
                }
                while old := dbos.list_workflows(**wanted, load_input=False, load_output=False):
                    dbos.delete_workflows([workflow.workflow_id for workflow in old])

    def close(self) -> None:
        if dbos := self._dbos:
            self._dbos = None
            try:
                dbos.delete_queue(self._name)
            finally:
                dbos.destroy(destroy_registry=True)

    def launched(self) -> "type[DBOS]":
        with self._starting:
            if self._dbos is None:
                self._dbos = self._launch()
            return self._dbos

    def _launch(self) -> "type[DBOS]":
        from dbos import DBOS, DBOSPortableJSONSerializer

        DBOS(
            config={
                "name": "verifyme",
                "system_database_url": self._database_url(),
                "application_version": APPLICATION_VERSION,
                "executor_id": self._name,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "ERROR",
                "sys_db_pool_size": 5,
                "db_engine_kwargs": {} if self._ledger.is_postgres else _SQLITE_OPTIONS,
                "sys_db_idle_transaction_timeout_sec": self._lease.total_seconds(),
                "use_listen_notify": False,
                # Shutting down waits for this poll, which has nothing else to do here.
                "notification_listener_polling_interval_sec": 0.25,
            }
        )

        @DBOS.workflow(name="turn")
        def turn(key: str) -> Ending:
            for name, step in self._steps:
                if ending := DBOS.run_step({"name": name}, step, key):
                    return ending
            raise AssertionError("The last step always ends the turn.")

        self._turn = turn
        try:
            DBOS.listen_queues([self._name])
            with self._ledger.lock("workflow tables"):
                DBOS.launch()
            DBOS.register_queue(self._name, polling_interval_sec=5)
        except BaseException:
            DBOS.destroy(destroy_registry=True)
            raise
        return DBOS

    def _database_url(self) -> str:
        if self._ledger.is_postgres:
            return self._ledger.url.render_as_string(hide_password=False)
        path = self._ledger.home / "workflows.db"
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        return f"sqlite:///{path}"
