"""Whether a worker is at work, why each item waits, and the shapes in which an operator is told so."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property, partial

from oracle.ledger import Ledger
from oracle.ledger.history import last_judged_at
from oracle.ledger.queue import State
from oracle.ledger.runs import Run, Runs
from oracle.ledger.schema import now
from oracle.ledger.waiting import QueuedItem
from oracle.worker.lease import is_gone

_RUNS_SEEN = 50
_WORKERS_SEEN = 10
_SLACK = datetime.timedelta(minutes=5)
# Two readers who look at the same instant must not take each other for the worker.
_PATIENCE_SECONDS = 0.05
_START = "Start one with `verifyme run`."


@dataclass(frozen=True, slots=True)
class Problem:
    """A failure needs mending, and the rest only need knowing. Commands stand in `backticks`."""

    text: str
    advice: str = ""
    is_failure: bool = True


@dataclass(frozen=True, slots=True)
class Section:
    """A further part of the operator's page and of `status`, whose JSON has `data` under `key`.

    `page` is the path of a page with more. With no `summary` and no `rows`, only the JSON has the section.
    """

    key: str
    title: str
    data: object
    summary: str = ""
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    problems: Sequence[Problem] = ()
    page: str | None = None


class WorkerState(StrEnum):
    RUNNING = "running"
    SILENT = "silent"  # Its process is there, and does nothing.
    DIED = "died"
    STOPPED = "stopped"
    NEVER_STARTED = "never_started"


def moment(at: datetime.datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


class WorkerHealth:
    """As it is now: make a new one for each look. A run is due `every` so often."""

    def __init__(self, ledger: Ledger, every: datetime.timedelta) -> None:
        self._ledger = ledger
        self._every = every
        self._is_gone = cache(partial(is_gone, ledger, patience_seconds=_PATIENCE_SECONDS))
        self._runs = Runs(ledger).latest(_RUNS_SEEN)

    def runs(self, limit: int, offset: int = 0) -> list[Run]:
        """The latest first. One whose worker died is interrupted, though nobody has written that down yet."""
        return [
            replace(run, status="interrupted")
            if run.status == "running" and self._is_gone(run.worker)
            else run
            for run in Runs(self._ledger).latest(limit, offset)
        ]

    @cached_property
    def state(self) -> WorkerState:
        workers = list(dict.fromkeys(run.worker for run in self._runs))[:_WORKERS_SEEN]
        if not all(map(self._is_gone, workers or [""])):
            return WorkerState.SILENT if self._is_overdue else WorkerState.RUNNING
        if not self._runs:
            return WorkerState.NEVER_STARTED
        return WorkerState.STOPPED if self._runs[0].finished_at else WorkerState.DIED

    @property
    def problem(self) -> Problem | None:
        if self.state is WorkerState.RUNNING:
            return None
        if self._last_active is None:
            return Problem("No worker has run yet.", _START, is_failure=False)
        last = moment(self._last_active)
        if self.state is WorkerState.SILENT:
            return Problem(f"The worker has done nothing since {last}.", "Read its log, and restart it.")
        if self.state is WorkerState.DIED:
            started = moment(self._runs[0].started_at)
            return Problem(
                f"No worker is running. The last one died in the run that began {started}.", _START
            )
        # Between the runs of a timer there is no worker either.
        advice = _START if self._is_overdue else "Start one with `verifyme run`, unless a timer does."
        return Problem(f"No worker is running. The last run ended {last}.", advice, self._is_overdue)

    @property
    def hindrance(self) -> str | None:
        """Why nothing at all moves, if that is so."""
        if self.state is WorkerState.RUNNING:
            return None
        return (
            "The worker is not responding." if self.state is WorkerState.SILENT else "No worker is running."
        )

    def why(self, queued: QueuedItem) -> str:
        """Why an unfinished item is where it is, and what moves it on."""
        item = queued.item
        if item.state not in (State.WAITING, State.PENDING):
            retry = f" Try it again with `verifyme retry {item.key}`." * (item.state is State.PARKED)
            return f"{item.reason or ''}{retry}"
        return " ".join(filter(None, (item.reason, self._what_comes_next(queued))))

    def _what_comes_next(self, queued: QueuedItem) -> str:
        if queued.owner and self._is_gone(queued.owner):
            return "Its worker died while on it, and the next worker goes on from there."
        if self.hindrance:
            return self.hindrance
        if queued.owner:
            return "The worker is on it now."
        if queued.retry_at and queued.retry_at > now():
            return f"The next try is by {moment(queued.retry_at)}."
        if queued.item.claim is None:
            return "It waits for a run with room for it (feed.max_claims_per_run)."
        return "It waits for its turn."

    @cached_property
    def _last_active(self) -> datetime.datetime | None:
        return max((run.finished_at or run.started_at for run in self._runs), default=None)

    @cached_property
    def _is_overdue(self) -> bool:
        """Whether two runs have been missed. A long run that still makes verdicts has missed none."""
        if self._last_active is None:
            return False
        judged_at = None if self._runs[0].finished_at else last_judged_at(self._ledger)
        return now() - max(self._last_active, judged_at or self._last_active) > 2 * self._every + _SLACK
