"""How one step of a command went, by its exit status and by what it printed."""

import re
from typing import NamedTuple

from oracle.agents.events import CallState, ToolCall
from oracle.agents.false_passes import why_no_pass
from oracle.agents.programs import only_reads, topic_of
from oracle.agents.shell import ShellStep, succeeded
from oracle.agents.summaries import (
    RunSummary,
    could_not_compile,
    failure_lines,
    never_started,
    reports_clean,
    summary_of,
)

_PRINTS_LOGS = ("cat", "tail", "head", "grep", "sed", "less", "git", "gh", "curl", "wget")
_PUSH_REFUSED = re.compile(r"failed to push|! \[(?:remote )?rejected")


class RunResult(NamedTuple):
    """`ok` is None where the record does not tell. A refused or mistyped command never `started`.

    `doubt` says why a run of tests in which none failed is no pass.
    """

    ok: bool | None = None
    summary: RunSummary | None = None
    failures: tuple[str, ...] = ()
    started: bool = True
    doubt: str = ""


def is_wrapper(call: ToolCall, steps: list[ShellStep], index: int) -> bool:
    """Whether a script that we do not know printed a test runner's summary, and so ran the tests."""
    step = steps[index]
    code = step.body or (step.text if {"-c", "-e"} & set(step.words) else "")
    if code and not re.search("pytest|unittest|jest|vitest| test", code):
        return False
    is_last = all(only_reads(later) for later in steps[index + 1 :])
    alone = is_last and not any(topic_of(other) == "tests" for other in steps)
    return alone and not _shows_other_text(steps) and summary_of(call.output) is not None


def result_of(call: ToolCall, steps: list[ShellStep], index: int, topic: str) -> RunResult:
    if call.state is CallState.REFUSED:
        return RunResult(False, started=False)
    ok, failures = succeeded(call, steps, index), tuple(failure_lines(call.output))
    summary = summary_of(call.output) if topic == "tests" else None
    working = [step for step in steps if not only_reads(step) and not step.text.startswith("git add")]
    if not summary and ok is not True and len(working) == 1:
        if call.exit_code in (126, 127) or never_started(call.output):
            return RunResult(False, None, failures, started=False)
        if topic == "tests" and call.state is CallState.FAILED and call.exit_code is None and not failures:
            return RunResult()
    if topic == "tests":
        passed = _tests_passed(call, steps, index, summary, ok)
        doubt = "" if passed is False else why_no_pass(steps[index].text, call.output, summary, ok)
        return RunResult(None if doubt else passed, summary, failures, doubt=doubt)
    if ok is None and call.state is not CallState.UNFINISHED and not _shows_other_text(steps):
        if topic == "push" and _PUSH_REFUSED.search(call.output):
            ok = False
        elif len(working) == 1 and topic in ("build", "types", "lint", "check"):
            clean = reports_clean(call.output)
            ok = None if clean == bool(failures) or (failures and _is_noise(failures)) else clean
    return RunResult(ok, None, failures)


def _tests_passed(
    call: ToolCall, steps: list[ShellStep], index: int, summary: RunSummary | None, ok: bool | None
) -> bool | None:
    """The runner's summary outranks the exit status, which a pipe or a wrapper may have lost."""
    if summary is None:
        is_alone = all(only_reads(step) for step in steps if step is not steps[index])
        if ok is None and is_alone and could_not_compile(call.output) and not _shows_other_text(steps):
            return False
        return ok
    runs = sum(topic_of(step) == "tests" for step in steps)
    in_loop = any(step.program in ("for", "done") for step in steps)
    if runs > 1 or in_loop:
        # The summaries cannot be told apart.
        return ok if ok is not None or summary.failed or call.state is not CallState.OK else _all_clean(call)
    if summary.failed:
        return None if ok and _shows_other_text(steps) else False
    if summary.passed == 0 or ok is False or call.state is CallState.UNFINISHED:
        return None
    is_filtered = steps[index].then == "|" and any(step.program in ("head", "grep") for step in steps[index:])
    return None if ok is None and is_filtered and not summary.whole else True


def _all_clean(call: ToolCall) -> bool | None:
    return None if re.search(r"(?i)\b[1-9]\d* (?:failed|errors?)\b|^FAIL", call.output, re.M) else True


def _shows_other_text(steps: list[ShellStep]) -> bool:
    """Whether the output may hold a stored log, rather than only what ran."""
    return any(
        step.program in _PRINTS_LOGS and not topic_of(step) and not (index and steps[index - 1].then == "|")
        for index, step in enumerate(steps)
        if not step.text.startswith(("git add", "git status")) and not step.writes
    )


def _is_noise(failures: tuple[str, ...]) -> bool:
    """Tools that succeed also print lines that start with "Error"; a compiler's own forms are surer."""
    sure = (
        r"error TS\d|error\[|: (?:fatal )?error:|could not compile|npm (?:ERR|error)|\*\*\*|BUILD FAIL|^Found"
    )
    return not any(re.search(sure, line) for line in failures)
