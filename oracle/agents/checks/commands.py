"""Claims that a command ran, or that a build, a type check or a linter passes."""

import posixpath

from oracle.agents.checks.known import KnownFacts
from oracle.agents.findings import Ruling, WorkClaim, contradicted, unverified, verified
from oracle.agents.history import Act
from oracle.agents.programs import CHECK_TOPICS
from oracle.agents.shell import ShellStep, steps_of

_INTERPRETERS = ("python", "node", "bash", "sh", "ruby", "php", "perl", "tsx", "deno", "go")


def executed(claim: WorkClaim, known: KnownFacts) -> Ruling:
    attempts = _attempts(claim, known)
    if not attempts:
        return unverified("No tool call ran it.")
    attempts = known.this_turn(attempts) or attempts
    started = [act for act in attempts if act.started]
    last = (started or attempts)[-1]
    if started and not claim.says_success:
        return verified("A tool call ran it.", last.receipt)
    is_check = claim.topic in CHECK_TOPICS
    if started and is_check and (change := known.history.change_after(last)):
        return unverified("The last run predates a change to the files.", last.receipt, change.receipt)
    if last.ok:
        return verified("It ran and succeeded.", last.receipt)
    if last.ok is None:
        return unverified("It ran, but the record does not show how it ended.", last.receipt)

    later = known.history.after(last)
    doubt = known.history.doubt_after(last) or next((act for act in later if act.topic and act.ok), None)
    # An earlier success may be the one that is meant, unless the code has changed since.
    successes = [
        act
        for act in _attempts(claim, known)
        if act.ok is not False and not (is_check and known.history.change_after(act))
    ]
    if not claim.name and (not last.started or "nothing to commit" in last.receipt.excerpt):
        # A script that we cannot see into may have done it before.
        turn = known.this_turn(list(known.history.acts))
        successes += [act for act in turn if act.opaque and act.ok]
    if other := doubt or (successes[-1] if successes else None):
        return unverified("One attempt failed, but another may have worked.", last.receipt, other.receipt)
    if not known.this_turn([last]) or (is_check and claim.says_success and not last.started):
        return unverified("No run of this turn shows how it went.", last.receipt)
    return contradicted("It failed." if last.started else "It never started.", last.receipt)


def _attempts(claim: WorkClaim, known: KnownFacts) -> list[Act]:
    wanted = next((step for step in steps_of(claim.name) if step.program != "cd"), None)
    if wanted:
        return [act for act in known.history.acts if act.step and _is_same(wanted, act.step)]
    if claim.topic in ("types", "lint", "build") and not known.about(claim.topic):
        # A project's own `check` task that passed is the usual way to run these.
        return [act for act in known.about("check") if act.ok and claim.topic != "build"]
    if claim.topic == "check":
        return known.about("check") or [act for act in known.about(*CHECK_TOPICS)[-1:] if act.ok]
    return known.about(claim.topic) if claim.topic else []


def _is_same(wanted: ShellStep, ran: ShellStep) -> bool:
    """Whether `ran` has the wanted words: "stats.py" was run by `python3 ./stats.py -v`, not by `cat`."""
    words = [ran.program, *map(posixpath.basename, ran.words[1:])]
    if wanted.program != ran.program and not (ran.program in _INTERPRETERS and wanted.program in words):
        return False
    return all(posixpath.basename(word) in words for word in wanted.words[1:] if word != "run")
