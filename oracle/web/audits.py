"""Audits for pages and lists. Each is made once in a while, so that readers cannot flood the node."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from oracle.chain.networks import UnusedChain
from oracle.chain.reader import ChainReader
from oracle.core.errors import VerifyMeError
from oracle.ledger.cases import Case
from oracle.ledger.catalog import Catalog, Entry
from oracle.ledger.listing import summary_of
from oracle.web.case_audit import AuditReport, CaseAudit, Status, audit_case, audit_without_chain

log = logging.getLogger(__name__)

_RETRY_SECONDS = 30
_MOST_KEPT = 5000

_Key = tuple[int, bytes]
"""A round, and the fingerprint of all that is stored of its claim. So an edit is audited at once."""


@dataclass(frozen=True, slots=True)
class Listed:
    """An entry as its rounds give it. `is_replaced` tells that the chain has a later round."""

    entry: Entry
    audit: Status
    is_replaced: bool


@dataclass(frozen=True, slots=True)
class _Kept:
    audit: CaseAudit
    summary: dict[str, Any]
    at: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True)
class _Lane:
    """One thread of audits. A pass is trusted for `pass_seconds`."""

    patience_seconds: float
    pass_seconds: float
    most_waiting: int
    thread: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1, "audit"))
    waiting: set[_Key] = field(default_factory=set)


class Auditor:
    """A page waits `patience_seconds` for its audit, and a list a third of that. Then it comes unchecked."""

    def __init__(self, open_chain: Callable[[], ChainReader | UnusedChain], patience_seconds: float = 3):
        self._open_chain = open_chain
        # Apart, so that a page never queues behind a long list.
        self._pages = _Lane(patience_seconds, pass_seconds=600, most_waiting=8)
        self._lists = _Lane(patience_seconds / 3, pass_seconds=86400, most_waiting=200)
        self._lock = threading.Lock()
        self._kept: dict[_Key, _Kept] = {}

    def audit(self, case: Case) -> CaseAudit:
        return self._results(self._pages, [case])[0].audit

    def report(self, case: Case) -> AuditReport:
        return self.audit(case).report(case)

    def listed(self, catalog: Catalog, entries: Sequence[Entry]) -> list[Listed]:
        """The list's own rows are only an index, so what it shows is taken from the audited rounds."""
        cases = catalog.cases(entries)
        entries = [entry for entry in entries if entry.query_hash in cases]
        results = self._results(self._lists, [cases[entry.query_hash] for entry in entries])
        return [
            Listed(
                replace(entry, **kept.summary),
                kept.audit.status,
                max(kept.audit.rounds, default=0) > kept.summary["round"],
            )
            for entry, kept in zip(entries, results, strict=True)
        ]

    def close(self) -> None:
        for lane in (self._pages, self._lists):
            lane.thread.shutdown(wait=False, cancel_futures=True)

    def _results(self, lane: _Lane, cases: list[Case]) -> list[_Kept]:
        keyed = [((case.stored.number, case.history.fingerprint), case) for case in cases]
        with self._lock:
            has_room = len(lane.waiting) < lane.most_waiting
            due = {key: case for key, case in keyed if has_room and self._is_due(lane, key)}
            lane.waiting.update(due)
        # Only the first to ask waits, so a slow node cannot tie up every thread of the server.
        if due:
            wait([lane.thread.submit(self._audit_all, lane, due)], lane.patience_seconds)
        busy = "The chain has not answered yet. Load this again in a moment."
        return [self._kept.get(key) or _result(case, audit_without_chain(case, busy)) for key, case in keyed]

    def _is_due(self, lane: _Lane, key: _Key) -> bool:
        if key in lane.waiting or (kept := self._kept.get(key)) is None:
            return key not in lane.waiting
        is_settled = kept.audit.rounds and kept.audit.status != "failed"
        return time.monotonic() - kept.at > (lane.pass_seconds if is_settled else _RETRY_SECONDS)

    def _audit_all(self, lane: _Lane, due: dict[_Key, Case]) -> None:
        try:
            with closing(self._open_chain()) as chain:
                for key, case in list(due.items()):
                    self._keep(lane, key, _result(case, _audit(chain, case)))
                    del due[key]
        except Exception as error:
            for key, case in due.items():
                self._keep(lane, key, _result(case, _given_up(case)))
            _log(error)

    def _keep(self, lane: _Lane, key: _Key, result: _Kept) -> None:
        with self._lock:
            lane.waiting.discard(key)
            self._kept.pop(key, None)
            self._kept[key] = result
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]


def _result(case: Case, audit: CaseAudit) -> _Kept:
    rounds = [audit.rounds[number] for number in sorted(audit.rounds) if number <= case.latest_round]
    return _Kept(audit, summary_of(case.history, rounds if case.latest_round in audit.rounds else ()))


def _audit(chain: ChainReader | UnusedChain, case: Case) -> CaseAudit:
    """A row so damaged that the chain cannot be asked about it must not hold up the rest of its list."""
    try:
        return audit_case(chain, case)
    except (ValueError, TypeError) as error:
        _log(error)
        return _given_up(case)


def _given_up(case: Case) -> CaseAudit:
    return audit_without_chain(case, "The chain could not be read just now.")


def _log(error: Exception) -> None:
    # The cause may name the operator's node, so it goes only to the log.
    is_bug = not isinstance(error, VerifyMeError)
    log.warning("an audit could not be made", extra={"reason": error}, exc_info=is_bug)
