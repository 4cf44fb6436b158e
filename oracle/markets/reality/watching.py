"""One pass over a contract: read its new logs, and give a turn to each question that is due."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from oracle.core.errors import VerifyMeError
from oracle.core.reality import Posted, Stage
from oracle.core.text import one_line
from oracle.ledger.locks import LockBusyError, LockLostError
from oracle.ledger.reality_logs import RealityLogs
from oracle.markets.reality.following import Alert
from oracle.markets.reality.tending import Tender, Turn

log = logging.getLogger(__name__)

# A new log ends a question's rest at once, so this only bounds what a missed one can cost.
_REST_SECONDS = 600
_RETRY_SECONDS = 300
_RETRY_WITH_A_BOND_SECONDS = 30
_REORDER_SECONDS = 60


class QuestionWatcher:
    def __init__(self, tender: Tender, logs: RealityLogs) -> None:
        self._tender = tender
        self._logs = logs
        self._follower = tender.follower
        self._node = tender.contract.node
        self._resting_until: dict[str, int] = {}

    def serve(self, alert: Alert, is_stopping: Callable[[], bool]) -> list[Exception]:
        """Gives what left work undone. Of several workers on one ledger, one makes the pass."""
        errors: list[Exception] = []
        with ExitStack() as held:
            try:
                held.enter_context(self._tender.work.lock())
            except LockBusyError:
                return errors
            for posted, chain_time in self._due(alert, is_stopping, errors):
                turn: Turn | None
                try:
                    turn = self._tender.tend(posted, alert)
                except LockLostError:
                    raise
                except Exception as error:
                    # One stranger's question must not keep the others from their turn.
                    errors.append(error)
                    turn = None
                if turn:
                    errors += [turn.error] if turn.error else []
                    _log(posted, turn)
                self._resting_until[posted.id] = self._next_turn(posted, turn, chain_time)
        return errors

    def _due(
        self, alert: Alert, is_stopping: Callable[[], bool], errors: list[Exception]
    ) -> Iterator[tuple[Posted, int]]:
        """In a long pass the logs are read again, so that a backlog never delays the defence of a bond."""
        done: set[str] = set()
        while not is_stopping():
            try:
                self._follower.catch_up(alert, is_stopping)
            except VerifyMeError as error:
                errors.append(error)
            touched, self._follower.touched = self._follower.touched, set()
            if self._follower.is_rewound:
                self._follower.is_rewound, self._resting_until = False, {}
            done -= touched
            chain_time, started = self._node.next_block_time(), time.monotonic()
            for posted in self._by_urgency(touched, done, chain_time):
                if is_stopping() or time.monotonic() - started > _REORDER_SECONDS:
                    break
                done.add(posted.id)
                yield posted, chain_time
            else:
                return

    def _by_urgency(self, touched: set[str], done: set[str], chain_time: int) -> list[Posted]:
        """Our own bonds come first, then the largest of others', as only small ones make cheap spam."""
        policy, ours = self._tender.policy, self._tender.work.money()
        unfinished = self._logs.unfinished(policy.arbitrators, policy.askers)
        resting = {posted.id: self._resting_until.get(posted.id, 0) for posted in unfinished}
        self._resting_until = {id: until for id, until in resting.items() if id not in touched}
        due = [
            posted
            for posted in unfinished
            if posted.id not in done and self._resting_until.get(posted.id, 0) <= chain_time
        ]

        def urgency(posted: Posted) -> tuple[bool, int]:
            return posted.id in ours, max((one.bond_wei for one in self._logs.answers(posted.id)), default=0)

        return sorted(due, key=urgency, reverse=True)

    def _next_turn(self, posted: Posted, turn: Turn | None, chain_time: int) -> int:
        if turn is None or turn.error or turn.progress.stage is Stage.WAITING:
            has_bond = self._tender.work.bonds(posted.id)
            return chain_time + (_RETRY_WITH_A_BOND_SECONDS if has_bond else _RETRY_SECONDS)
        if turn.progress.stage is Stage.HELD:
            return 0
        ahead = [at for at in (posted.opens_at, turn.progress.final_at) if at and at > chain_time]
        return min([chain_time + _REST_SECONDS, *ahead])


def _log(posted: Posted, turn: Turn) -> None:
    if turn.is_news:
        progress = turn.progress
        about = {"id": posted.id, "stage": progress.stage.value, "question": one_line(progress.title, 160)}
        log.info("question", extra=about | {"reason": progress.why})
