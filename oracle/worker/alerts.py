"""What the operator must hear of, at most once a day for each cause."""

import datetime
import logging
import math
import time

from oracle.chain.networks import ether
from oracle.core.errors import VerifyMeError
from oracle.core.record import Record
from oracle.ledger.runs import add_notices
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, start_hold
from oracle.notify.telegram import Telegram, split_message
from oracle.worker.context import WorkerChain, WorkerContext

log = logging.getLogger(__name__)

_QUIET = datetime.timedelta(days=1)


class LedgerAlarm:
    """For when the ledger itself fails, and so can neither keep an alert nor say that it was sent."""

    def __init__(self, telegram: Telegram | None) -> None:
        self._telegram = telegram
        self._quiet_until = -math.inf

    def sound(self, reason: str) -> None:
        if self._telegram and time.monotonic() >= self._quiet_until:
            try:
                self._telegram.send(
                    f"VerifyMe alert: The worker cannot go on, and has lost nothing. {reason}"
                )
                self._quiet_until = time.monotonic() + _QUIET.total_seconds()
            except VerifyMeError as error:
                log.warning("Telegram was not reached", extra={"reason": error})


class Alerts:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._raised: list[str] = []

    def raise_once(self, cause: str, text: str) -> None:
        with self._context.ledger.write() as connection:
            if not start_hold(connection, f"alert {cause}", now() + _QUIET):
                return
            if self._context.telegram:
                add_notices(connection, split_message(f"VerifyMe alert: {text}"))
        log.warning("alert", extra={"text": text})
        self._raised.append(text)

    def clear(self, cause: str) -> None:
        """The cause is gone, so its return is news."""
        holds = TimesAndCounts(self._context.ledger)
        if holds.held_until(f"alert {cause}"):
            holds.hold(f"alert {cause}", now())

    def collect(self) -> list[str]:
        """Those raised since the last call."""
        raised, self._raised = self._raised, []
        return raised

    def about_judges(self, record: Record) -> None:
        for ballot in record.ballots:
            if ballot.down:
                self.raise_once(f"judge {ballot.judge}", f"The judge {ballot.judge} is down: {ballot.error}")

    def about_balance(self, chain: WorkerChain) -> None:
        balance = chain.balance_wei()
        if balance < self._context.policy.low_balance_wei:
            self.raise_once("balance", f"Low balance: {ether(balance)} on {chain.name}. Top the key up.")
        else:
            self.clear("balance")
