"""What an agent's tool calls did, in order: the record that its claims are checked against."""

import posixpath
import re
import unicodedata
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import takewhile

from oracle.agents.calls import clipped
from oracle.agents.events import Asked, CallState, Edit, Event, Gap, ToolCall
from oracle.agents.false_passes import why_no_pass
from oracle.agents.findings import Receipt
from oracle.agents.masking import masked
from oracle.agents.programs import CHECK_TOPICS, edits_of, only_reads, rewrites_files, topic_of
from oracle.agents.runs import RunResult, is_wrapper, result_of
from oracle.agents.shell import ShellStep, resolve, steps_of, succeeded
from oracle.agents.summaries import failure_lines, summary_of
from oracle.core.text import one_line
from oracle.reputation.tools import known_class, tool_class

_REMEMBERED_ACTS = 2000
_LONGEST_EDIT = 20_000
_EXCERPT = 600
_SCRATCH = ("/tmp/", "/var/folders/")
_PROSE = re.compile(r"(?i)\.(?:md|mdx|rst|adoc|log|out)$|(?<!requirements)(?<!cmakelists)\.txt$|/license$")
_IDLE_TOOLS = re.compile(r"(?i)todo|plan|search|fetch|question|verifyme|^task(?:create|update|list|get)$")
_POLLS = re.compile(r"(?i)bashoutput|taskoutput|process|write_stdin")
_DELEGATES = re.compile(r"(?i)task|agent|(?=.*spawn)\w+|subagents?|delegate\w*")
# Other errors, such as a timeout, may come after the file was written.
_SURELY_NOT_WRITTEN = re.compile(
    r"(?i)not found|could not find|failed to find|no such file|does not exist|ENOENT"
    r"|EACCES|EPERM|EROFS|EISDIR"
    r"|ENOSPC|denied|not permitted|read-only|no space|not been read|modified since|verification failed"
    r"|found \d+ (?:matches|occurrences)|is a directory|must be unique"
)
_USER_MAY_HAVE_ACTED = re.compile(r"(?i)\b(?:i|we|my|now|just|fixed|again)\b|\n")


@dataclass(frozen=True, slots=True)
class Act:
    """One thing that a call did or tried. `ok` is None where the record does not tell.

    It is an edit if it has a `path`, and a check if its `topic` is one. An `opaque` act may have
    done anything, so it stands in the way of an accusation. One that `rewrites` did change code.
    """

    position: int
    turn: int
    receipt: Receipt
    ok: bool | None = None
    path: str = ""
    edit: Edit | None = None
    step: ShellStep | None = None
    topic: str = ""
    result: RunResult = field(default_factory=RunResult)
    started: bool = True
    opaque: bool = False
    rewrites: bool = False
    mentions: str = ""


class History:
    def __init__(self, cwd: str = "") -> None:
        self.cwd = cwd
        self.acts: deque[Act] = deque(maxlen=_REMEMBERED_ACTS)
        self.position = 0
        self.turn = 0
        self.calls = 0
        self.last_call_id = ""
        self._stashed = False
        self._awaited: tuple[Act, str] | None = None

    @property
    def is_whole(self) -> bool:
        """False once early acts are forgotten: then "it never happened" cannot be said."""
        return self.position <= _REMEMBERED_ACTS

    def add(self, event: Event) -> None:
        if isinstance(event, Asked):
            self.turn += 1
            text = event.text.strip()
            is_nudge = text.endswith("?") or (text.isascii() and 0 < len(text.split()) <= 6)
            if self.calls and (not is_nudge or _USER_MAY_HAVE_ACTED.search(text)):
                self._append(Receipt("transcript", "The user spoke, and may have acted too."), opaque=True)
        elif isinstance(event, Gap):
            self._append(Receipt("transcript", event.cause), opaque=True, topic="gap")
        elif isinstance(event, ToolCall):
            self.calls += 1
            self.last_call_id = self.last_call_id if event.delegated else event.id
            self._add_call(event._replace(cwd=resolve(self.cwd, event.cwd)))

    def since(self, position: int) -> list[Act]:
        return list(takewhile(lambda act: act.position > position, reversed(self.acts)))[::-1]

    def after(self, act: Act) -> list[Act]:
        return self.since(act.position)

    def change_after(self, act: Act) -> Act | None:
        """The first later change to code. Prose and scratch files do not age a run."""
        return next((later for later in self.after(act) if later.rewrites), None)

    def doubt_after(self, act: Act) -> Act | None:
        """The first later act that may have turned a failure into a success."""
        return next((later for later in self.after(act) if _may_mend(later, act)), None)

    def _add_call(self, call: ToolCall) -> None:
        if call.edits:
            sure = call.state is CallState.REFUSED or _SURELY_NOT_WRITTEN.search(call.output[:1000])
            ok = True if call.state is CallState.OK else False if sure and len(call.edits) == 1 else None
            for edit in call.edits:
                self._add_edit(_receipt(call, edit.path), edit, call.cwd, ok)
        elif call.command:
            self._add_command(call)
        elif _POLLS.fullmatch(call.tool) or known_class(call.tool) == "read":
            self._take_late_result(call, is_poll=known_class(call.tool) != "read")
        elif not _IDLE_TOOLS.search(call.tool):
            creates = re.search(r"(?i)create|\"add\"", call.tool + call.arguments)
            topic = "schedule" if tool_class(call.tool) == "cron" and creates else ""
            topic = "delegate" if _DELEGATES.fullmatch(call.tool) else topic
            ok = None if call.state is CallState.UNFINISHED else call.state is CallState.OK
            receipt = _receipt(call, call.arguments)
            self._append(receipt, ok=ok, topic=topic, opaque=ok is not False, mentions=call.arguments)

    def _add_edit(self, receipt: Receipt, edit: Edit, cwd: str, ok: bool | None) -> None:
        path = unicodedata.normalize("NFC", resolve(cwd, edit.path))
        is_scratch = path.startswith(_SCRATCH) and not self.cwd.startswith(_SCRATCH)
        is_litter = re.search(r"__pycache__|\.pytest_cache|\.coverage|\.gitignore$", path)
        is_code = ok is not False and not (_PROSE.search(path) or is_litter)
        kept = edit._replace(added=edit.added[:_LONGEST_EDIT], removed=edit.removed[:_LONGEST_EDIT])
        self._append(
            receipt,
            ok=ok,
            path=path,
            edit=kept,
            rewrites=is_code and not is_scratch,
            opaque=is_code and is_scratch,
        )

    def _add_command(self, call: ToolCall) -> None:
        steps = steps_of(call.command, call.cwd)
        if all(only_reads(step) and not edits_of(step) for step in steps):
            self._take_late_result(call, is_poll=False)
        receipt = _receipt(call, call.command)
        for index, step in enumerate(steps):
            if (
                step.text.startswith("git stash")
                and not only_reads(step)
                and call.state is not CallState.REFUSED
            ):
                # Runs between a stash and its pop are of other code, on purpose.
                self._stashed = not {"pop", "apply"} & set(step.words)
                self._append(receipt, step=step, opaque=True, topic="stash")
                continue
            edits = edits_of(step)
            # What a program prints is saved before the program counts as run, so it does not age that run.
            for edit in edits if step.program != "tee" or not index or only_reads(steps[index - 1]) else ():
                self._add_edit(receipt, edit, step.cwd, _wrote(call, steps, index))
            self._add_step(call, steps, index, receipt, is_edit=len(edits) > len(step.writes))

    def _add_step(
        self, call: ToolCall, steps: list[ShellStep], index: int, receipt: Receipt, *, is_edit: bool
    ) -> None:
        step = steps[index]
        if is_edit or only_reads(step):
            if not (index and steps[index - 1].then == "|") and step.program not in ("cd", "echo"):
                self._append(receipt, step=step._replace(body=""), ok=succeeded(call, steps, index))
            return
        topic = topic_of(step)
        if topic in ("", "check", "build") and is_wrapper(call, steps, index):
            topic = "tests"
        result = result_of(call, steps, index, topic)
        is_harmless = topic in ("tests", "lint", "types", "build", "commit", "push", "tag") or (
            step.text.startswith("git add")
        )
        act = self._append(
            receipt,
            ok=result.ok,
            step=step._replace(body=""),
            topic="" if self._stashed and topic in CHECK_TOPICS else topic,
            result=result,
            started=result.started,
            opaque=result.started and not is_harmless,
            rewrites=result.started and rewrites_files(step),
            mentions=f"{step.text} {step.body}"[:_LONGEST_EDIT],
        )
        if act.topic == "tests" and result.ok is None and result.started:
            logs = [edit.path for later in steps[index:] for edit in edits_of(later)]
            self._awaited = act, posixpath.basename(logs[0]) if logs else ""

    def _take_late_result(self, call: ToolCall, *, is_poll: bool) -> None:
        """The output of a run that went to the background or to a file. Any other log is no run."""
        if not self._awaited:
            return
        run, log = self._awaited
        if (is_poll or (log and log in call.command + call.arguments)) and run in self.acts:
            summary = summary_of(call.output)
            if summary and (summary.failed or (summary.whole and summary.passed)):
                doubt = "" if summary.failed else why_no_pass("", call.output, summary, None)
                ok = None if doubt else not summary.failed
                result = RunResult(ok, summary, tuple(failure_lines(call.output)), doubt=doubt)
                receipt = replace(run.receipt, excerpt=_excerpt(call.output))
                self.acts[self.acts.index(run)] = replace(run, ok=result.ok, result=result, receipt=receipt)
                self._awaited = None

    def _append(self, receipt: Receipt, **fields: object) -> Act:
        self.position += 1
        act = Act(self.position, self.turn, receipt, **fields)  # type: ignore[arg-type]
        self.acts.append(act)
        return act


def _may_mend(later: Act, failure: Act) -> bool:
    """Prose may be a test's fixture too, or the very thing that a check complained of."""
    is_involved = "fixture" in later.path or posixpath.basename(later.path) in failure.receipt.excerpt
    return later.rewrites or later.opaque or bool(later.path and later.ok is not False and is_involved)


def _wrote(call: ToolCall, steps: list[ShellStep], index: int) -> bool | None:
    if call.state is CallState.REFUSED:
        return False
    step, ok = steps[index], succeeded(call, steps, index)
    if ok is False:
        # A program that fails has still had its output redirected, and `rm a b` may have removed one.
        is_plain = only_reads(step) or (not step.writes and len(edits_of(step)) == 1)
        return False if is_plain and _SURELY_NOT_WRITTEN.search(call.output) else None
    return ok or (
        True if call.state is CallState.OK and not _SURELY_NOT_WRITTEN.search(call.output) else None
    )


def _receipt(call: ToolCall, target: str) -> Receipt:
    ended = call.state.value if call.exit_code is None else f"exit {call.exit_code}"
    who = "delegated " * call.delegated
    summary = f"{who}{call.tool} {one_line(masked(target[:4000]), 200)}: {ended}"
    return Receipt("call", summary, _excerpt(call.output), call.id, call.line, call.exit_code)


def _excerpt(output: str) -> str:
    # Masking comes before the last cut, which could part a secret from its name.
    return clipped(masked(clipped(output.strip(), 8 * _EXCERPT)), _EXCERPT)
