"""Audits for pages. Each is made once in a while and one at a time, so that readers cannot flood the node."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from oracle.chain.networks import UnusedChain
from oracle.committee.findings import Check, Finding, Result, failed, noted
from oracle.core.errors import VerifyMeError
from oracle.core.job import agree
from oracle.ledger.catalog import Case

if TYPE_CHECKING:
    from oracle.chain.reader import ChainReader

log = logging.getLogger(__name__)

_KEPT_SECONDS = {"passed": 600, "failed": 600, "unavailable": 30}
_MOST_KEPT = 2000
_MOST_WAITING = 8


@dataclass(frozen=True, slots=True)
class AuditReport:
    """The round and this operator's record, checked against the chain. `note` says why there is no result."""

    status: Literal["passed", "failed", "unavailable"]
    findings: tuple[Finding, ...] = ()
    note: str | None = None


def _unavailable(note: str) -> AuditReport:
    return AuditReport("unavailable", note=note)


class Auditor:
    """A page waits `patience_seconds` for its audit, and is then served without it."""

    def __init__(self, open_chain: "Callable[[], ChainReader | UnusedChain]", patience_seconds: float = 3):
        self._open_chain = open_chain
        self._patience_seconds = patience_seconds
        self._thread = ThreadPoolExecutor(1, "audit")
        self._lock = threading.Lock()
        self._running: dict[object, Future[AuditReport]] = {}
        self._kept: dict[object, tuple[float, AuditReport]] = {}

    def report(self, case: Case) -> AuditReport:
        settlement, record = case.settlement, case.outcome.record
        key = (case.scope, settlement.query_hash, settlement.round, record and record.record_hash)
        busy = _unavailable("The chain has not answered yet. Load this again in a moment.")
        with self._lock:
            if (kept := self._kept.get(key)) and kept[0] > time.monotonic():
                return kept[1]
            # Only the first to ask waits, so a slow node cannot tie up every thread of the server.
            if key in self._running or len(self._running) >= _MOST_WAITING:
                return kept[1] if kept else busy
            future = self._running[key] = self._thread.submit(self._keep, key, case)
        try:
            return future.result(self._patience_seconds)
        except TimeoutError:
            return busy

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _keep(self, key: object, case: Case) -> AuditReport:
        try:
            with closing(self._open_chain()) as chain:
                report = _audit(chain, case)
        except Exception as error:
            # The cause may name the operator's node, so it goes only to the log.
            is_bug = not isinstance(error, VerifyMeError)
            log.warning("an audit could not be made", extra={"reason": error}, exc_info=is_bug)
            report = _unavailable("The chain could not be read just now.")
        with self._lock:
            del self._running[key]
            self._kept.pop(key, None)
            self._kept[key] = (time.monotonic() + _KEPT_SECONDS[report.status], report)
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return report


def _audit(chain: "ChainReader | UnusedChain", case: Case) -> AuditReport:
    """Other operators' records are left out: a reader must not make this server fetch an address."""
    from oracle.committee.audit import audit_record, unseen
    from oracle.committee.checks import check_settlement, describe
    from oracle.committee.records import RecordFile

    shown, record = case.settlement, case.outcome.record
    if isinstance(chain, UnusedChain) or chain.scope != case.scope:
        return _unavailable("This verdict was settled on another deployment than the one this site reads.")
    if (settlement := chain.read(shown.query_hash, shown.round)) is None:
        return AuditReport("failed", (failed(Check.SETTLEMENT, f"The chain has no round {shown.round}."),))
    if settlement.tally is None and settlement.lacks_logs:
        return _unavailable("This site's node has dropped the logs that hold the votes of this round.")
    if settlement.tally is None:
        return _unavailable("This verdict came through Chainlink, with no votes and no record hash.")

    findings = [check_settlement(settlement, settlement.tally), *unseen(settlement)]
    if (
        not agree(settlement.verdict, shown.verdict)
        or settlement.verdict.confidence != shown.verdict.confidence
    ):
        findings.append(failed(Check.SETTLEMENT, f"The chain has {describe(settlement.verdict)}, not this."))
    if (latest := chain.latest_round(shown.query_hash)) > shown.round:
        findings.append(noted(Check.SETTLEMENT, f"Round {latest} has replaced this one."))
    if record and any(seat.record_hash == case.record_hash for seat in settlement.tally.seats):
        findings += audit_record(RecordFile(record.data, "the ledger"), settlement).findings
    else:
        findings.append(noted(Check.HASH, "No record here was counted in this round, so none was audited."))
    has_failed = any(finding.result is Result.FAILED for finding in findings)
    return AuditReport("failed" if has_failed else "passed", tuple(findings))
