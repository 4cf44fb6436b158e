"""How the oracle stands, for an operator. `verifyme status` and the operator's page both show this."""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from oracle.core.ballot import Ballot
from oracle.core.record import Record
from oracle.core.reply import Reply
from oracle.core.text import plural
from oracle.ledger import Ledger
from oracle.ledger.history import latest_records
from oracle.ledger.queue import Queue, State
from oracle.ledger.replies import Replies, ReplyState
from oracle.ledger.schema import now
from oracle.ledger.spend import Spend, spent_today
from oracle.ledger.track_records import TrackRecord, token_usage, track_records
from oracle.ledger.waiting import UNDELIVERED, UNFINISHED, UnsentReply, put_off_reasons, unfinished_items
from oracle.worker.health import Problem, Section, WorkerHealth, moment
from oracle.worker.panel_health import JudgesCost, latest_ballots, panel_problems

MOST_LISTED = 20
RUNS_LISTED = 5
_ITS_TURN = "It goes out as the feed's limits on comments allow."
_CAP_SETTINGS = {
    Spend.TOKENS: "worker.daily_tokens",
    Spend.SEARCHES: "evidence.daily_searches",
    Spend.FEES_GWEI: "chain.max_daily_fees_eth",
}


@dataclass(frozen=True)
class Overview:
    """Each part is read once, when it is first asked for. `caps` are the daily limits that are set."""

    ledger: Ledger
    worker: WorkerHealth
    price: Callable[[Reply], float | None]
    caps: Mapping[Spend, int] = field(default_factory=dict)
    replies_paused: str | None = None
    sections: Sequence[Section] = ()

    @cached_property
    def problems(self) -> list[Problem]:
        """The failures first. With none at all, a worker is running and all is well."""
        found = [self.worker.problem, *panel_problems(self._recent), *self._stalls(), *self._spent_caps()]
        found += (problem for section in self.sections for problem in section.problems)
        return sorted(filter(None, found), key=lambda problem: not problem.is_failure)

    @property
    def all_is_well(self) -> str:
        """What is said in place of problems."""
        last = "".join(f" Its last run began {moment(run.started_at)}." for run in self.worker.runs(1))
        return f"The worker is running, and nothing is wrong.{last}"

    @cached_property
    def queue(self) -> dict[State, int]:
        return Queue(self.ledger).counts()

    @property
    def unfinished(self) -> int:
        return sum(self.queue[state] for state in UNFINISHED)

    @cached_property
    def replies(self) -> dict[ReplyState, int]:
        return Replies(self.ledger).counts()

    @property
    def unsent(self) -> int:
        return sum(self.replies[state] for state in UNDELIVERED)

    def why_unsent(self, reply: UnsentReply) -> str:
        if reply.state == ReplyState.PARKED:
            return f"{reply.reason} Try it again with `verifyme retry {reply.key}`."
        return (
            " ".join(filter(None, (reply.reason, self.worker.hindrance))) or self.replies_paused or _ITS_TURN
        )

    @cached_property
    def spent(self) -> dict[Spend, int]:
        return {kind: spent_today(self.ledger, kind) for kind in Spend}

    @cached_property
    def judges(self) -> list[tuple[TrackRecord, Ballot | None]]:
        """Each with its last ballot, if it was asked lately."""
        latest = latest_ballots(self._recent)
        return [(judge, latest.get(judge.judge)) for judge in track_records(self.ledger)]

    @cached_property
    def cost_today(self) -> JudgesCost:
        return self._cost_since(now().date())

    @cached_property
    def cost_in_all(self) -> JudgesCost:
        return self._cost_since(datetime.date.min)

    def to_json(self) -> dict[str, Any]:
        queue, replies = Queue(self.ledger), Replies(self.ledger)
        put_off = queue.put_off(MOST_LISTED) + replies.put_off(MOST_LISTED)
        parked = [(item.key, item.reason) for item in queue.in_state(State.PARKED)]
        parked += [(reply.item_key, reply.reason) for reply in replies.in_state(ReplyState.PARKED)]
        return {
            "problems": [asdict(problem) for problem in self.problems],
            "worker": self.worker.state,
            "runs": [
                {
                    "started_at": run.started_at.isoformat(),
                    "finished_at": run.finished_at.isoformat() if run.finished_at else None,
                    "status": run.status,
                    "summary": run.summary,
                    "worker": run.worker,
                }
                for run in self.worker.runs(RUNS_LISTED)
            ],
            "queue": self.queue,
            "unfinished": [
                {"key": queued.item.key, "state": queued.item.state, "why": self.worker.why(queued)}
                for queued in unfinished_items(self.ledger, MOST_LISTED)
            ],
            "put_off": [{"key": key, "reason": reason} for key, reason in put_off],
            "parked": [{"key": key, "reason": reason} for key, reason in parked],
            "replies": self.replies,
            "replies_paused": self.replies_paused,
            "spent_today": self.spent,
            "judges_cost": {"today": asdict(self.cost_today), "in_all": asdict(self.cost_in_all)},
            **{section.key: section.data for section in self.sections},
        }

    @cached_property
    def _recent(self) -> list[Record]:
        return latest_records(self.ledger, MOST_LISTED)

    def _cost_since(self, day: datetime.date) -> JudgesCost:
        return JudgesCost.of(token_usage(self.ledger, since=day), self.price)

    def _stalls(self) -> Iterator[Problem]:
        if reasons := put_off_reasons(self.ledger):
            count = sum(count for _, count in reasons)
            lead = "The commonest cause: " * (len(reasons) > 1)
            yield Problem(f"{plural(count, 'item')} failed, and will be tried again. {lead}{reasons[0][0]}")
        # The run that is under way has no summary yet.
        last = next((run for run in self.worker.runs(2) if run.finished_at), None)
        if last and last.status == "error" and not any(reason in last.summary for reason, _ in reasons):
            yield Problem(f"The last run failed: {last.summary}")
        if parked := self.queue[State.PARKED] + self.replies[ReplyState.PARKED]:
            advice = "Try again with `verifyme retry KEY`, or `verifyme retry --all`."
            yield Problem(f"The worker has given up on {plural(parked, 'parked item')}.", advice)
        if self.replies_paused:
            yield Problem(f"Replies are paused, with {self.unsent:,} unsent. {self.replies_paused}")

    def _spent_caps(self) -> Iterator[Problem]:
        for kind, cap in self.caps.items():
            if 0 < cap <= self.spent[kind]:
                yield Problem(
                    f"Today's {_CAP_SETTINGS[kind]} is used up.", "Raise it, or wait for midnight UTC."
                )
