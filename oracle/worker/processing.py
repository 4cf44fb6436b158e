"""One turn at an item: take it, run its workflow, and write down how it ended."""

import datetime
import logging
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from oracle.ledger.queue import Item, Queue, State, update_held
from oracle.ledger.schema import now
from oracle.worker.alerts import Alerts
from oracle.worker.context import WorkerChain, WorkerContext
from oracle.worker.endings import Ending, ending_of
from oracle.worker.lease import Lease
from oracle.worker.steps import Steps
from oracle.worker.workflows import Workflows

log = logging.getLogger(__name__)

# An item that was in hand at several deaths in a row may be their cause: it runs alone, and is then parked.
ALONE_AFTER_INTERRUPTIONS = 8
PARKED_AFTER_INTERRUPTIONS = 16
_FIRST_WAIT = datetime.timedelta(seconds=30)
_LONGEST_WAIT = datetime.timedelta(minutes=30)


class ItemProcessor:
    def __init__(self, context: WorkerContext, chain: WorkerChain, lease: Lease, alerts: Alerts) -> None:
        self._context = context
        self._lease = lease
        self._is_prepared = False
        steps = Steps(context, chain, lease, alerts)
        self.workflows = Workflows(context.ledger, steps.in_order(), context.policy.lease)

    def prepare(self) -> None:
        """Load once, on this thread, what many turns would each load. A turn meets any failure again."""
        if not self._is_prepared:
            self._is_prepared = True
            with suppress(Exception):
                self._context.prepare()
                self.workflows.launched()

    def take(self, keys: Iterable[str]) -> list[Item]:
        workflow_ids = {key: f"{key}#{secrets.token_hex(6)}" for key in keys}
        return Queue(self._context.ledger).take(workflow_ids, self._lease.owner) if workflow_ids else []

    def process(self, item: Item, owner: str) -> Ending:
        if item.interruptions >= PARKED_AFTER_INTERRUPTIONS:
            item = replace(item, attempts=self._context.policy.max_attempts)
            reason = f"The worker died {item.interruptions} times in a row while on this item."
            ending = Ending(kind="failure", reason=reason)
        else:
            try:
                ending = self.workflows.run(
                    item.key, str(item.workflow_id), interrupted=item.interruptions > 0
                )
            except Exception as error:
                # Steps raise nothing, so this is the workflow store's failure and not the item's.
                ending = Ending(kind="outage", reason=ending_of(error)["reason"])
        self._release(item, owner, ending)
        return ending

    def _release(self, item: Item, owner: str, ending: Ending) -> None:
        policy, attempts, outages, wait = self._context.policy, item.attempts, 0, None
        match ending["kind"]:
            case "outage" | "setup":
                state, outages = State.WAITING, item.outages + 1
                wait = min(_FIRST_WAIT * 2 ** min(item.outages, 10), _LONGEST_WAIT)
            case "failure":
                attempts, wait = attempts + 1, _LONGEST_WAIT
                state = State.PARKED if attempts >= policy.max_attempts else State.WAITING
            case "unservable":
                state = State.PARKED
            case "pending":
                state, wait = State.PENDING, policy.quorum_poll
            case kind:
                state = State(kind)
        freed = {
            "owner": None,
            "workflow_id": None,
            "interruptions": 0,
            "retry_at": now() + wait if wait else None,
        }
        result = {"state": state, "reason": ending["reason"], "attempts": attempts, "outages": outages}
        is_news = not (state is item.state is State.PENDING)
        with self._context.ledger.write() as connection:
            update_held(connection, item.key, owner, freed | result | ({"is_news": True} if is_news else {}))
        level = logging.WARNING if state in (State.WAITING, State.PARKED) else logging.INFO
        why = {"reason": ending["reason"]} if ending["reason"] else {}
        log.log(level if is_news else logging.DEBUG, state.replace("_", " "), extra={"item": item.key, **why})
