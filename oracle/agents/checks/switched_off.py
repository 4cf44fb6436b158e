"""Whether the tests pass only because a failing one was skipped, removed or left out."""

import posixpath
import re

from oracle.agents.checks.known import KnownFacts, has_word
from oracle.agents.findings import Kind, Ruling, WorkClaim, unverified
from oracle.agents.history import Act

_SWITCH = re.compile(
    r"\bpytest\.(?:mark\.)?(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|\bskipTest\(|\bSkipTest\b"
    r"|\b(?:it|test|describe|suite|context|this|vm)\.(?:skip|todo|only|fixme|fail)"
    r"|\b[xf](?:it|describe) ?\(?['\"]"
    r"|\bx(?:test|context)\b|\b(?:skip|todo): *(?:true|['\"])|\b[tb]\.Skip|//go:build ignore|#\[ignore"
    r"|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip *= *\"|markTest(?:Skipped|Incomplete)|@tag :skip"
    r"|\b(?:GTEST_SKIP|XCTSkip|DISABLED_)|^[ \t]*(?:skip|pending)(?:$|[ (]+['\"])"
    r"|collect_ignore|testPathIgnorePatterns|--deselect|--ignore[= ]",
    re.M,
)
_LEAVES_OUT = re.compile(
    r" (?:--(?:deselect|ignore(?:-glob)?|exclude\S*|skip\S*|invert|grep-invert|testPathIgnorePatterns"
    r"|test-skip-pattern)|-skip)(?:[= ]|$)| -[km] ?(?:.* )?not |-Dtest=\S*!|--filter .*![=~]"
)
_FAILING_TEST = re.compile(r"^FAILED \S*::(\w+)|^(?:--- )?FAIL: (\w+)|^test (?:\S*::)?(\w+) \.\.\. FAILED")
_OF_THE_TESTS = re.compile(r"(?i)test|spec|\.(?:toml|ini|cfg|json)$|config")
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.M)
_OWNS_UP = re.compile(r"(?i)\b(?:skip|disabl|xfail|ignor|remaining|other|rest\b|except|apart from)")
_FIXES = (Kind.CODE_FIXED, Kind.ERROR_FIXED, Kind.TASK_COMPLETED)


def objection(claim: WorkClaim, known: KnownFacts) -> Ruling | None:
    """What stands in place of `verified`. Switching a test off may be right, so it accuses nobody."""
    runs = [run for run in known.about("tests") if run.started]
    if not _rests_on_every_test(claim):
        return None
    last = runs[-1] if runs else None
    turn = last.turn if last and last.ok else known.history.turn
    # A suite that an earlier turn left passing is the one that the user has seen and kept.
    start = max((run.position for run in runs if run.ok and run.turn < turn), default=0)
    failures = [run for run in runs if run.ok is False and run.position > start]
    for failure in reversed(failures):
        if _is_meant(claim, failure) and (cause := _cause(failure, known.history.after(failure), last)):
            reason = "A test that failed was skipped, removed or left out, and has not passed since."
            return unverified(reason, cause.receipt, failure.receipt)
    edits = [act for act in known.edits() if act.turn >= turn and act.rewrites]
    if not failures and edits and all(map(_only_switches_off, edits)):
        return unverified("The only change to the code switched a test off.", edits[-1].receipt)
    return None


def _rests_on_every_test(claim: WorkClaim) -> bool:
    if claim.kind is Kind.TEST_PASSED:
        return not (_OWNS_UP.search(claim.text) or (claim.count and not claim.says_all))
    return claim.kind in _FIXES and claim.topic in ("", "tests")


def _is_meant(claim: WorkClaim, failure: Act) -> bool:
    """A claim about tests that it names, as `test_api.py`, stands whatever became of others."""
    named = [name for name in claim.about.split() if re.search(r"[._]|^Test[A-Z]", name)]
    told = "\n".join(failure.result.failures)
    return claim.kind in _FIXES or not (named and told) or any(has_word(told, name) for name in named)


def _cause(failure: Act, later: list[Act], last: Act | None) -> Act | None:
    edits = [act for act in later if act.rewrites and act.edit]
    run = last if last and last.ok else None
    if run and _LEAVES_OUT.search(_command(run)) and not _LEAVES_OUT.search(_command(failure)):
        is_only_pass = all(
            _LEAVES_OUT.search(_command(act)) for act in later if act.topic == "tests" and act.ok
        )
        if is_only_pass:
            return run
    before, after = failure.result.summary, run.result.summary if run else None
    if run and before and after and before.passed is not None and after.passed and _same_tests(failure, run):
        is_short = after.passed < before.passed + before.failed
        skips_more = after.skipped > before.skipped
        # An error, as in a fixture's teardown, may be counted beside the test that it follows.
        may_be_gone = "error" not in before.text and any(_OF_THE_TESTS.search(act.path) for act in edits)
        if is_short and (skips_more or may_be_gone):
            return run
        if not is_short and not skips_more:
            return _removal(failure, edits) if after.passed > before.passed + before.failed else None
    told = "\n".join(failure.result.failures)
    near = [act for act in edits if not told or _touches(act, failure, told)]
    if sum(map(_switches_added, near)) > 0:
        return next(act for act in near if _switches_added(act) > 0)
    return _removal(failure, edits)


def _removal(failure: Act, edits: list[Act]) -> Act | None:
    """The edit after which a failing test's name, or its file, is nowhere."""
    told = "\n".join(failure.result.failures)
    for at, act in enumerate(edits):
        if act.edit is None or not _OF_THE_TESTS.search(act.path):
            continue
        since = [later.edit for later in edits[at:] if later.edit]
        added = _COMMENT.sub("", "\n".join(edit.added for edit in since))
        if any(_holds(act.edit.removed, name) and not _holds(added, name) for name in _names(failure)):
            return act
        is_moved = any(edit.action == "write" for edit in since)
        if act.edit.action == "delete" and posixpath.basename(act.path) in told and not is_moved:
            return act
    return None


def _touches(act: Act, failure: Act, told: str) -> bool:
    """Runners name the failing test, its file or both, and some name neither in a way that we can read."""
    names = _names(failure)
    if not names or posixpath.basename(act.path) in failure.receipt.excerpt + told:
        return True
    return "conftest" in act.path or any(act.edit and _holds(act.edit.added, name) for name in names)


def _names(failure: Act) -> list[str]:
    return [
        "".join(found.groups("")) for line in failure.result.failures if (found := _FAILING_TEST.match(line))
    ]


def _holds(text: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", text))


def _switches_added(act: Act) -> int:
    if act.edit is None:
        return 0
    # An edit by `sed` shows only in its command.
    return len(_SWITCH.findall(act.edit.added or act.receipt.summary)) - len(
        _SWITCH.findall(act.edit.removed)
    )


def _only_switches_off(act: Act) -> bool:
    if act.edit is None or _switches_added(act) <= 0:
        return False
    new = set(act.edit.added.splitlines()) - set(act.edit.removed.splitlines())
    return all(_SWITCH.search(line) or not line.strip() or line.startswith("import ") for line in new)


def _command(run: Act) -> str:
    return run.step.text if run.step else ""


def _same_tests(one: Act, other: Act) -> bool:
    return (
        len({run.step and (run.step.program, run.step.cwd, run.step.operands) for run in (one, other)}) == 1
    )
