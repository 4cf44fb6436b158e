"""Each turn at an item is a DBOS workflow. DBOS remembers its finished steps, retries one, and resumes it.

The ledger keeps what DBOS cannot do:
- Its queues cannot serve authors in turn, stop at a run's allowance, or stop handing out work to a worker
  that has lost its lease. And its pool's threads would keep a stopped worker alive while a server hangs.
- It cannot tell that a worker on another machine is dead, or stop the writes of one that was only frozen.
- Its own recovery restarts all of a dead worker's turns at once, so one post that kills the process would
  use up every other's attempts too.
- A wait for the next run must show in `status`, and outlive DBOS's pruned history.
"""

import datetime
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from oracle.ledger import Ledger
from oracle.ledger.schema import now
from oracle.ledger.workflows import workflow_database
from oracle.net import TransientError
from oracle.worker.endings import Ending, describe, ending_of

if TYPE_CHECKING:
    from dbos import DBOS

# Change it only together with the order or the names of the steps.
APPLICATION_VERSION = "1"
_KEEP_FINISHED = datetime.timedelta(hours=1)
_KEEP_ABANDONED = datetime.timedelta(days=7)
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


@dataclass(frozen=True, slots=True)
class Step:
    """`run` takes the item's key, and gives None to go on. A passing fault is tried `attempts` times."""

    name: str
    run: Callable[[str], Ending | None]
    attempts: int = 1


class Workflows:
    """DBOS starts at the first turn, so that a run with nothing to do stays quick."""

    def __init__(self, ledger: Ledger, steps: Sequence[Step], lease: datetime.timedelta) -> None:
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
        from dbos import DBOS, DBOSPortableJSONSerializer, StepOptions

        url, engine_options = workflow_database(self._ledger)
        DBOS(
            config={
                "name": "verifyme",
                "system_database_url": url,
                "application_version": APPLICATION_VERSION,
                "executor_id": self._name,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "ERROR",
                "sys_db_pool_size": 3 if self._ledger.is_postgres else 5,
                "db_engine_kwargs": engine_options,
                "sys_db_idle_transaction_timeout_sec": self._lease.total_seconds(),
                "use_listen_notify": False,
                # Shutting down waits for this poll, which has nothing else to do here.
                "notification_listener_polling_interval_sec": 0.25,
            }
        )

        @DBOS.workflow(name="turn")
        def turn(key: str) -> Ending:
            for step in self._steps:
                retries = StepOptions(retries_allowed=True, max_attempts=step.attempts, interval_seconds=0.25)
                if ending := DBOS.run_step({"name": step.name, **retries}, _attempt, step, key):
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


def _attempt(step: Step, key: str) -> Ending | None:
    """The last attempt raises nothing, so that DBOS stores an ending and never an unmasked error."""
    from dbos import DBOS

    try:
        return step.run(key)
    except Exception as error:
        made = 1 + ((DBOS.step_status and DBOS.step_status.current_attempt) or 0)
        if isinstance(error, TransientError) and made < step.attempts:
            raise TransientError(describe(error)) from None
        return ending_of(error)
