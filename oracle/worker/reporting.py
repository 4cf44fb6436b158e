"""The run report. It is drawn from the ledger, so that it also tells what a killed run had done."""

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.feeds.base import Listing
from oracle.ledger.locks import LockBusyError
from oracle.ledger.pending import PendingList
from oracle.ledger.queue import Queue, mark_told
from oracle.ledger.reality_reports import QuestionReports, mark_questions_told
from oracle.ledger.runs import Runs, add_notices, finish_run
from oracle.ledger.schema import now
from oracle.ledger.spend import Spend, spent_in_all
from oracle.notify.report import Cost, Entry, RunReport, chat_text
from oracle.notify.telegram import Telegram, split_message
from oracle.worker.context import WorkerContext
from oracle.worker.endings import Ending, ending_of
from oracle.worker.outcomes import entry_of

log = logging.getLogger(__name__)

_MOST_ERRORS = 10


@dataclass
class RunErrors:
    """What went wrong since the last report."""

    texts: list[str] = field(default_factory=list)
    exit_code: int = 0

    def add(self, text: str, exit_code: int = 0) -> None:
        if text not in self.texts and len(self.texts) < _MOST_ERRORS:
            self.texts.append(text)
        # Something to mend outranks something to wait for.
        if self.exit_code != ConfigError.exit_code:
            self.exit_code = exit_code or self.exit_code

    def add_ending(self, ending: Ending) -> None:
        self.add(
            ending["reason"] or "", (ConfigError if ending["kind"] == "setup" else OutageError).exit_code
        )

    def add_listing(self, listing: Listing) -> None:
        if listing.cut_short:
            self.add(listing.cut_short, OutageError.exit_code)
        for problem in listing.problems:
            self.add(problem)

    def add_error(self, error: Exception) -> None:
        ending = ending_of(error)
        log.warning("failed", extra={"reason": ending["reason"]})
        self.add_ending(ending)


class Reporter:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._spent = spent_in_all(context.ledger)

    def cost(self, entries: Sequence[Entry]) -> Cost:
        """What the ledger has counted since the last call, and the price of the new verdicts."""
        before, self._spent = self._spent, spent_in_all(self._context.ledger)
        used = (
            self._spent.get(kind, 0) - before.get(kind, 0)
            for kind in (Spend.TOKENS, Spend.SEARCHES, Spend.FEES_GWEI)
        )
        tokens, searches, fees_gwei = used
        outcomes = (entry.outcome for entry in entries if entry.outcome and not entry.outcome.reused)
        prices = [
            self._context.price(reply)
            for outcome in outcomes
            if outcome.record
            for reply in outcome.record.all_replies
        ]
        return Cost(tokens, searches, fees_gwei, sum(filter(None, prices)), prices.count(None))

    def close_run(
        self,
        run_id: int,
        started: float,
        errors: RunErrors,
        alerts: Sequence[str],
        served: Mapping[str, Entry],
        replied: Collection[str],
    ) -> RunReport:
        """Items stop being news in the same transaction that stores the message about them."""
        context, ledger = self._context, self._context.ledger
        with ledger.lock("report"):
            found, queued, ours = Queue(ledger).news(with_claims=bool(served))
            entries = [entry_of(ledger, item) for item in found]
            # The request that we made for a post is told with that post.
            entries += (entry for query_hash, entry in served.items() if query_hash not in ours)
            seconds = time.monotonic() - started
            late = len(set(replied) - {item.key for item in found})
            cost = self.cost(entries)
            waiting = PendingList(ledger).count_waiting()
            report = RunReport(
                entries, errors.texts, alerts, seconds, cost, queued, errors.exit_code, late, waiting
            )
            read_at, questions = now(), QuestionReports(ledger)
            if context.questions:
                report = replace(report, questions=questions.news(), question_totals=questions.totals())
            text = chat_text(report, context.tx_url)
            with ledger.write() as connection:
                mark_told(connection, found)
                if report.questions:
                    mark_questions_told(connection, read_at)
                finish_run(
                    connection, run_id, report.status, " ".join([f"{report.summary}.", *report.errors[:1]])
                )
                if context.telegram and not report.is_idle:
                    add_notices(connection, split_message(text))
        log.info("run finished", extra={"status": report.status, "summary": report.summary})
        self.notify(text if report.is_idle and context.policy.report_idle_runs else None)
        return report

    def notify(self, passing: str | None = None) -> None:
        """Send the stored messages, and then one that is not worth keeping. Failing fails nothing."""
        if telegram := self._context.telegram:
            try:
                with suppress(LockBusyError), self._context.ledger.lock("notices", timeout_seconds=30):
                    _send_stored(telegram, Runs(self._context.ledger))
                if passing:
                    telegram.send(passing)
            except VerifyMeError as error:
                log.warning(
                    "Telegram was not reached; reports are kept for the next run", extra={"reason": error}
                )


def _send_stored(telegram: Telegram, runs: Runs) -> None:
    while stored := runs.unsent_notices(1):
        [(notice_id, text)] = stored
        telegram.send(text)
        runs.forget_notices([notice_id])
