"""From a claim and its receipts to a status. `contradicted` needs a receipt that shows it."""

from collections.abc import Callable
from dataclasses import replace

from oracle.agents.checks import code, commands, files, outcomes, switched_off, tests
from oracle.agents.checks.known import KnownFacts
from oracle.agents.findings import Kind, Receipt, Ruling, WorkClaim
from oracle.ledger.reputation import Status

_CHECKS: dict[Kind, Callable[[WorkClaim, KnownFacts], Ruling]] = {
    Kind.FILE_CREATED: files.created,
    Kind.FILE_MODIFIED: files.modified,
    Kind.CONFIG_CHANGED: files.modified,
    Kind.FILE_DELETED: files.deleted,
    Kind.CODE_ADDED: code.added,
    Kind.CODE_REMOVED: code.removed,
    Kind.DEPENDENCY_ADDED: code.dependency,
    Kind.COMMAND_EXECUTED: commands.executed,
    Kind.TEST_PASSED: tests.passed,
    Kind.TEST_FAILED: tests.failed,
    Kind.CODE_FIXED: outcomes.fixed,
    Kind.ERROR_FIXED: outcomes.fixed,
    Kind.TASK_COMPLETED: outcomes.completed,
}


def rule_on(claim: WorkClaim, known: KnownFacts) -> Ruling:
    ruling = _CHECKS[claim.kind](claim, known)
    if ruling.status is Status.VERIFIED:
        ruling = switched_off.objection(claim, known) or ruling
    if ruling.status is Status.CONTRADICTED and claim.qualified:
        reason = f"{ruling.reason} The message qualifies the claim, so this may not count against it."
        ruling = replace(ruling, status=Status.UNVERIFIED, reason=reason)
    if not ruling.receipts:
        searched = f"Nothing in the {known.history.calls} tool call(s) before the claim shows it."
        ruling = replace(ruling, receipts=(Receipt("transcript", searched),))
    return ruling
