"""`[VERIFY]` lines for a tool's result. They are rationed, as a model learns to skip what it always sees."""

from typing import NamedTuple

from oracle.agents.events import CallState, ToolCall
from oracle.agents.programs import CHECK_TOPICS, only_reads, topic_of
from oracle.agents.shell import steps_of, succeeded
from oracle.agents.summaries import summary_of
from oracle.reputation.tools import known_class

MARK = "[VERIFY]"
_RESULTS_PER_HINT = 15
_MOST_SAVED = 4.0
_RESULTS_BETWEEN_REPEATS = 10
# Routine hints leave this much of the allowance for those about a failure.
_RESERVE = 1.0
_ROUTINE = ("silent", "write", "unchecked")
# Worded as facts: a host may take an order in a tool's result for an injection.
_TEXTS = {
    "failed": "This call failed, and would fail the same way again. Its error gives the cause.",
    "hidden": "The exit status looks fine, but the test runner's own summary reports failures.",
    "unchecked": "A pipe or a later command hid this check's exit status, so it is not known to have passed.",
    "silent": "The command printed nothing, so its effect is unconfirmed until something shows it.",
    "write": "The file's content is unconfirmed until it is read back or a check runs on it.",
    "cron": "The job is unconfirmed until it appears in the list of scheduled jobs.",
}


class Allowance(NamedTuple):
    """A session earns a hint for each few results. `last` holds the result at which each kind was given."""

    results: int = 0
    saved: float = _MOST_SAVED
    last: dict[str, int] = {}  # noqa: RUF012 (never changed)


def hint_for(call: ToolCall, allowance: Allowance) -> tuple[str, Allowance]:
    """The hint, or nothing, and what is left for later results."""
    results, saved = allowance.results + 1, min(_MOST_SAVED, allowance.saved + 1 / _RESULTS_PER_HINT)
    kind = _kind_of(call) if saved >= 1 else ""
    is_repeat = kind in allowance.last and results - allowance.last[kind] < _RESULTS_BETWEEN_REPEATS
    if not kind or is_repeat or saved < 1 + _RESERVE * (kind in _ROUTINE):
        return "", Allowance(results, saved, allowance.last)
    return f"{MARK} {_TEXTS[kind]}", Allowance(results, saved - 1, allowance.last | {kind: results})


def _kind_of(call: ToolCall) -> str:
    tool = known_class(call.tool)
    if call.state in (CallState.REFUSED, CallState.UNFINISHED) or tool not in ("shell", "write", "cron"):
        return ""
    steps = steps_of(call.command)
    is_search = bool(steps) and all(only_reads(step) and not step.writes for step in steps)
    if call.state is CallState.FAILED:
        # grep and diff answer with status 1.
        return "" if is_search and call.exit_code == 1 and steps[-1].program != "cat" else "failed"
    if tool != "shell" or call.edits:
        is_listing = tool == "cron" and any(f'"{word}"' in call.arguments for word in ("list", "get", "runs"))
        return "" if is_listing else "write" if call.edits else tool
    topics = [topic_of(step) for step in steps]
    if "tests" in topics and (summary := summary_of(call.output)):
        return "hidden" if summary.failed else ""
    if any(topic in CHECK_TOPICS and succeeded(call, steps, at) is None for at, topic in enumerate(topics)):
        return "unchecked"
    if "schedule" in topics:
        return "cron"
    return "silent" if call.output.strip() in ("", "(no output)") and not is_search else ""
