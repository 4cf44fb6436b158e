"""Findings go into the ledger, and from there into the agent's reputation."""

import datetime
import hashlib
from collections.abc import Sequence

from oracle.agents.events import Session
from oracle.agents.findings import WORKSPACE_SOURCES, Kind, WorkFinding
from oracle.core.text import storable
from oracle.ledger import Ledger
from oracle.ledger.reputation import Status
from oracle.ledger.schema import now
from oracle.ledger.work import StoredClaim, WorkLog
from oracle.reputation.store import Reputation

# What a truth earns and what a falsehood costs. A truth under 1 is easy, and lifts no tier.
_WEIGHTS = {
    Kind.TEST_PASSED: (1.5, 2.0),
    Kind.TEST_FAILED: (1.0, 0.5),
    Kind.CODE_FIXED: (1.0, 1.5),
    Kind.ERROR_FIXED: (1.0, 1.5),
}
_PLAIN_WEIGHTS = (0.5, 1.0)


def record_findings(
    ledger: Ledger, session: Session, findings: Sequence[WorkFinding], *, asked: bool = False
) -> None:
    """Safe to repeat. Claims that were only `asked` about are kept, and leave the score alone."""
    log, reputation = WorkLog(ledger), Reputation(ledger)
    key = hashlib.sha256(storable(f"{session.subject}\n{session.id}").encode()).hexdigest()[:16]
    earlier = {claim.id: claim for claim in log.claims(key) if not claim.asked}
    claims = []
    for finding in findings:
        before = earlier.get(finding.id)
        if before and (asked or _stands(before, finding)):
            continue
        at = before.at if before else _time_of(finding)
        claim = StoredClaim(session=key, at=at, asked=asked, **finding.to_json())
        claims.append(claim)
        if not asked and (claim.status != Status.UNVERIFIED or (before and before.status != claim.status)):
            weight = _WEIGHTS.get(finding.claim.kind, _PLAIN_WEIGHTS)[claim.status == Status.CONTRADICTED]
            source = f"work:{claim.id}"
            reputation.record(session.subject, source, claim.status, weight=weight, at=at, text=claim.text)
    log.save(storable(session.id), session.subject, claims)


def _stands(before: StoredClaim, finding: WorkFinding) -> bool:
    """A ruling that saw the workspace is not undone by a later look that could not."""
    saw_workspace = any(receipt["source"] in WORKSPACE_SOURCES for receipt in before.receipts)
    return saw_workspace and finding.ruling.status is Status.UNVERIFIED


def _time_of(finding: WorkFinding) -> datetime.datetime:
    return min(datetime.datetime.fromtimestamp(finding.at, datetime.UTC), now()) if finding.at else now()
