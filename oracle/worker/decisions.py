"""The worker's part in approval: it keeps the chat up to date, and lets decided work go on."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from oracle.approval.chat import ApprovalChat
from oracle.approval.objections import carry_out_objection
from oracle.approval.replies import carry_out_replies
from oracle.core.approval import HoldPolicy, Kind, count_of
from oracle.core.errors import ConfigError, OutageError
from oracle.core.ports import Chain
from oracle.ledger import Ledger
from oracle.ledger.held import HeldWork
from oracle.ledger.pending import PendingList
from oracle.worker.alerts import Alerts
from oracle.worker.context import WorkerContext
from oracle.worker.corrections import write_corrections
from oracle.worker.health import Problem, Section

log = logging.getLogger(__name__)

# A worker that is told to stop waits this long for Telegram at most.
_LONG_POLL_SECONDS = 3
_PAUSE_SECONDS = 30


def pending_section(ledger: Ledger, policy: HoldPolicy) -> Section:
    """The pending list's part of `status` and of the operator's page."""
    counts = PendingList(ledger).count_waiting()
    advice = "Decide with `verifyme pending list`, or under Pending on the operator's page."
    return Section(
        "pending",
        "Pending",
        counts,
        count_of(counts) if counts or policy.hold != "none" else "",
        problems=[Problem(count_of(counts), advice, is_failure=False)] if counts else [],
        page="/operator/pending",
    )


class Decisions:
    def __init__(self, context: WorkerContext, chain: Chain, alerts: Alerts) -> None:
        self._context = context
        self._chain = chain
        self._alerts = alerts
        self._held = HeldWork(context.ledger)
        self._entries = PendingList(context.ledger)
        telegram, users = context.telegram, context.policy.telegram_users
        self._chat = ApprovalChat(context.ledger, telegram, users) if telegram else None
        self._paused_until = -math.inf

    def carry_out(self) -> bool:
        """True if replies may have become due. Votes are cast by those who serve their items and polls."""
        self.tidy()
        context = self._context
        for entry in self._entries.to_carry_out(Kind.OBJECTION):
            researcher, needs_quorum = context.pipeline.researcher, self._chain.requests.needs_quorum()
            carry_out_objection(
                context.ledger, entry, researcher, context.read_page, needs_quorum=needs_quorum
            )
        if not self._entries.to_carry_out(Kind.REPLY):
            return False
        # A reply whose verdict has changed since is withdrawn, and not posted only to be corrected.
        for served in self._context.feeds:
            write_corrections(self._context, served, self._chain)
        carry_out_replies(self._context.ledger)
        return True

    def tidy(self) -> None:
        if self._held.any_verdicts():
            self._held.close_ended()
        self._held.wake_items()

    def listen(self, wait_seconds: int = 0) -> None:
        if self._chat:
            with self._sparing_the_run():
                self._chat.listen(wait_seconds)

    def show(self) -> None:
        if self._chat:
            with self._sparing_the_run():
                self._chat.show()

    def attend_chat(self) -> None:
        if time.monotonic() >= self._paused_until:
            self.show()
            self.listen(_LONG_POLL_SECONDS)
            self.show()

    @contextmanager
    def _sparing_the_run(self) -> Iterator[None]:
        """The command line and the page still decide while Telegram fails."""
        try:
            yield
        except (ConfigError, OutageError) as error:
            self._paused_until = time.monotonic() + _PAUSE_SECONDS
            if isinstance(error, ConfigError):
                self._alerts.raise_once("approval chat", f"Nothing can be decided in Telegram. {error}")
            else:
                log.warning("Telegram was not reached; the pending list is kept", extra={"reason": error})
