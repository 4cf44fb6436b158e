"""What happens before a tool call, after it, and at the end of a turn, in any host."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from oracle.agents.calls import Json, clipped
from oracle.agents.events import CallState, Event, Said, Session, ToolCall
from oracle.agents.hints import MARK, Allowance, hint_for
from oracle.agents.journal import SessionJournal, append_line, merged
from oracle.agents.masking import masked
from oracle.agents.programs import topic_of
from oracle.agents.shell import steps_of
from oracle.core.errors import VerifyMeError
from oracle.reputation.gate import Policy, gate, is_allowlisted
from oracle.reputation.quick import read_score
from oracle.reputation.score import Score

MAX_INPUT_BYTES = 64 * 2**20
"""For a hook's request, and for a message to the MCP server."""

_OWN_TOOLS = ("mcp__verifyme__", "verifyme_")
_MOST_HANDED_BACK = 5


class Options(NamedTuple):
    """The settings that a hook needs. `database` is None where the score is not in a local file."""

    home: Path
    database: Path | None
    policy: Policy
    gate: str = "warn"
    hints: bool = True
    check_replies: bool = True
    log_outcomes: bool = False
    reports_outcomes: bool = False
    problem: str = ""


class Objection(NamedTuple):
    claim_id: str
    text: str


class Services(Protocol):
    """The slow parts, which are loaded only when a hook needs them."""

    def look_up(self, subject: str) -> Score: ...

    def report_outcome(self, call: ToolCall) -> None: ...

    def review_turn(self, session: Session, events: list[Event]) -> list[Objection]: ...

    def use_tool(self, session: Session, name: str, arguments: Json) -> Json: ...


class Admission(NamedTuple):
    """A call that is not refused may still have a warning as its `message`."""

    refused: bool = False
    message: str = ""


class Hooks:
    def __init__(self, session: Session, options: Options, load_services: Callable[[], Services]) -> None:
        self.session = session
        self.load_services = load_services
        self._options = options
        self._journal = SessionJournal(options.home, session)

    def before_call(self, call: ToolCall) -> Admission:
        policy, tool = self._options.policy, call.tool
        if tool.startswith(_OWN_TOOLS):
            self._journal.mark_latest()
            return Admission()
        if self._options.gate == "off" or is_allowlisted(tool, policy):
            return Admission()
        score, problem = self._score()
        decision = gate(tool, score, policy, problem=problem)
        if not decision.allowed and _only_tests(call):
            # The way back: an agent that is blocked for false claims may still earn trust with true ones.
            decision = gate(tool, score, policy._replace(block_threshold=0), problem=problem)
        if not decision.allowed and (self._options.gate == "block" or score is None):
            way_back = self._way_back() if score and score.at_fault else ""
            return Admission(True, f"VerifyMe: {decision.reason}{way_back}")
        state: list[object] = [decision.allowed, score.percent if score else problem]
        if (decision.allowed and not decision.warning) or self._was_warned(state):
            return Admission()
        advice = "" if decision.allowed else ' It may run, as agents.gate is "warn" and not "block".'
        return Admission(False, f"VerifyMe: {decision.reason}{advice}")

    def after_call(self, call: ToolCall) -> str:
        """Keep the receipt, and give a hint or nothing."""
        self._journal.add(call)
        self._journal.mark_latest()
        if self._options.log_outcomes:
            self._log(call)
        if self._options.reports_outcomes and call.state in (CallState.OK, CallState.FAILED):
            self.load_services().report_outcome(call)
        if not self._options.hints:
            return ""
        hint, left = hint_for(call, Allowance(*self._journal.recall("hints") or ()))
        self._journal.note("hints", left)
        return hint

    def after_turn(self, transcript: Iterable[Event], reply: str) -> str:
        """Check the whole turn, and say what is wrong with it. Nothing is said twice."""
        events = merged(transcript, self._journal.events(), reply)
        self._journal.add(events[-1] if events and isinstance(events[-1], Said) else Said(""))
        self._journal.mark_latest()
        self._journal.prune()
        if not self._options.check_replies:
            return ""
        told = self._journal.recall("told") or []
        objections = self.load_services().review_turn(self.session, events)
        new = [found for found in objections if found.claim_id not in told]
        if not new:
            return ""
        self._journal.note("told", [*told, *(found.claim_id for found in new)][-200:])
        lines = dict.fromkeys(f"- {found.text}" for found in new[:_MOST_HANDED_BACK])
        return "\n".join((f"{MARK} VerifyMe compared this turn's claims with its tool calls:", *lines))

    def hold(self, objection: str) -> str:
        """Keep an objection for the agent's next turn, and give the one that was kept before."""
        held = str(self._journal.recall("held") or "")
        if held != objection:
            self._journal.note("held", objection)
        return held

    def _score(self) -> tuple[Score | None, str]:
        if self._options.problem:
            return None, self._options.problem
        try:
            if self._options.database:
                return read_score(self._options.database, self.session.subject, time.time()), ""
            return self.load_services().look_up(self.session.subject), ""
        except VerifyMeError as error:
            return None, str(error)

    def _was_warned(self, state: list[object]) -> bool:
        given = self._journal.recall("warned") or []
        if state not in given:
            self._journal.note("warned", [*given[-20:], state])
        return state in given

    def _way_back(self) -> str:
        return (
            " Verified claims raise the score, and contradicted ones fade. "
            f"The user can start it afresh with `verifyme trust reset {self.session.agent}` in the project."
        )

    def _log(self, call: ToolCall) -> None:
        error = masked(clipped(call.output, 1000)) if call.state is not CallState.OK else None
        entry = {"at": time.time(), "subject": self.session.subject, "session": self.session.id}
        outcome = {"tool": call.tool, "outcome": call.state, "exit_code": call.exit_code, "error": error}
        with suppress(OSError):
            append_line(self._options.home / "logs" / "tool-outcomes.jsonl", entry | outcome)


def _only_tests(call: ToolCall) -> bool:
    is_plain = call.command and len(call.command) < 300 and not set(call.command) & set("$`<>()=\n")
    steps = [step for step in steps_of(call.command) if step.program != "cd"] if is_plain else []
    return len(steps) == 1 and topic_of(steps[0]) == "tests" and len(steps[0].operands) <= 2
