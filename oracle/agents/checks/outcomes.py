"""Claims that something is fixed or finished. They need a passing check after the change."""

import re

from oracle.agents.checks.known import KnownFacts, has_word
from oracle.agents.findings import Ruling, WorkClaim, contradicted, unverified, verified
from oracle.agents.history import Act
from oracle.agents.programs import CHECK_TOPICS


def fixed(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if failure := _nothing_changed(known, claim.path):
        return contradicted("Every attempt to change the code failed.", failure.receipt)
    # A build that passes says nothing of a bug in behaviour.
    change, checks = _checks_after_change(known, (claim.topic,) if claim.topic else ("tests",))
    if change and checks and known.final and _still_fails(claim, known, checks[-1]):
        return contradicted("It still fails after the last change.", checks[-1].receipt, change.receipt)
    if claim.path and not any(act.ok for act in known.edits(claim.path)):
        return unverified("No tool call shows that the file changed.")
    return _by_checks(change, checks)


def completed(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if failure := _nothing_changed(known, ""):
        return contradicted("Every attempt to change a file in this turn failed.", failure.receipt)
    change, checks = _checks_after_change(known, CHECK_TOPICS)
    failing = checks and checks[-1].ok is False and checks[-1].topic in ("tests", "build")
    if claim.says_all and failing and known.final and not known.history.doubt_after(checks[-1]):
        return contradicted("The last check failed.", checks[-1].receipt)
    if change and not known.this_turn(checks):
        checks = []
    return _by_checks(change, checks)


def _nothing_changed(known: KnownFacts, path: str) -> Act | None:
    if not known.final or any(act.ok and act.topic for act in known.this_turn(list(known.history.acts))):
        return None
    failure = known.only_failures(known.edits())
    return failure if not path or known.edits(path) else None


def _checks_after_change(known: KnownFacts, topics: tuple[str, ...]) -> tuple[Act | None, list[Act]]:
    change = next((act for act in reversed(known.history.acts) if act.rewrites), None)
    checks = [act for act in known.about(*topics) if act.started]
    return change, [act for act in checks if change and act.position >= change.position]


def _by_checks(change: Act | None, checks: list[Act]) -> Ruling:
    if change is None:
        return unverified("No change to the code is on record.")
    if not checks:
        return unverified("No check that could show it ran after the last change.", change.receipt)
    latest = {check.topic: check for check in checks}
    if open_check := next((check for check in latest.values() if not check.ok), None):
        if open_check.result.doubt:
            return unverified(open_check.result.doubt, open_check.receipt, change.receipt)
        ended = (
            "failed, perhaps for another cause" if open_check.ok is False else "does not show how it ended"
        )
        return unverified(f"The check after the change {ended}.", open_check.receipt, change.receipt)
    return verified("A check passed after the last change.", checks[-1].receipt, change.receipt)


def _still_fails(claim: WorkClaim, known: KnownFacts, check: Act) -> bool:
    """Whether the very thing that is called fixed is among the failures."""
    if check.ok is not False or known.history.doubt_after(check) or not known.this_turn([check]):
        return False
    before = [act for act in known.about(check.topic) if act.position < check.position and act.ok is False]
    if claim.name and re.fullmatch(r"[Tt]est\w+", claim.name):
        return any(re.search(rf"{claim.name}(?!\w)", line) for line in check.result.failures)
    if claim.name and re.fullmatch(r"\w+(?:Error|Exception)", claim.name):
        # The same kind of error may be another one, so the very same line must recur.
        naming = {line for line in check.result.failures if has_word(line, claim.name)}
        return bool(naming) and (not before or bool(naming & set(before[-1].result.failures)))
    if not claim.topic or claim.name or claim.path:
        return False
    unmoved = before and (before[-1].result.failures, _tally(before[-1])) == (
        check.result.failures,
        _tally(check),
    )
    return claim.says_all or bool(unmoved and (check.result.failures or _tally(check)))


def _tally(check: Act) -> int:
    return check.result.summary.failed if check.result.summary else 0
