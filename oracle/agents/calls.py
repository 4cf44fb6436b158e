"""Each host's way of writing a tool call and its result, turned into a `ToolCall`."""

import json
import re
import shlex
from typing import Any

from oracle.agents.events import CallState, Edit, ToolCall
from oracle.core.text import without_colour_codes
from oracle.reputation.tools import known_class

Json = dict[str, Any]

_LONGEST_OUTPUT = 40_000
# Hosts put the status at the very start or end. Anywhere else it is the program's own text.
_STATUS = re.compile(r"\A(?:Error: )?Exit code:? (\d{1,4})\b|Command exited with code (\d{1,4})\)?\s*\Z")
_REFUSED = re.compile(
    r"(?i)doesn't want to proceed|tool use was (?:rejected|denied)|(?:denied|rejected|declined|aborted) by"
    r" (?:the )?(?:user|policy)|user (?:denied|rejected|declined)|permission to use .{0,200}denied"
    r"|requires? approval|requested permissions|\bhook\b.{0,60}(?:blocked|denied|error)|needs a trust score"
    r"|\A\W*(?:error\W+)?(?:(?:exec|command|tool call) )?(?:was )?(?:refused|blocked|denied|not allowed)"
)
_CUT_SHORT = re.compile(r"(?i)command (?:was )?(?:aborted|timed out)|interrupted by user")
_BACKGROUND = re.compile(r"Command (?:running in background|still running|was moved to the background)")
_PATCH_FILE = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$", re.MULTILINE)
_PATCH_ACTIONS = {"Add File": "write", "Update File": "modify", "Delete File": "delete", "Move to": "write"}
_SIGNALLED = (124, 130, 137, 143)


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def whole_number(value: object) -> int | None:
    """Also from 1.0 and "1"."""
    found = re.fullmatch(r"(-?\d{1,9})(?:\.0)?", str(value))
    return int(found[1]) if found else None


def blocks(content: object) -> list[Json]:
    """A message's content, which may be a string or a list of blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_of(content: object) -> str:
    texts = (block for block in blocks(content) if string(block.get("type")).endswith("text"))
    return "\n".join(string(block.get("text")) for block in texts)


def clipped(text: str, limit: int) -> str:
    """The start and the end, where a program says how it went."""
    return text if len(text) <= limit else f"{text[: limit // 4]}\n…\n{text[-(limit * 3 // 4) :]}"


def started(call_id: str, tool: str, arguments: object, cwd: str = "") -> ToolCall:
    """A call that has no result yet."""
    given = mapping(arguments)
    call = ToolCall(call_id, tool, CallState.UNFINISHED, cwd=_first(given, "workdir", "cwd") or cwd)
    command = given.get("command", given.get("cmd"))
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if known_class(tool) == "shell" and string(command):
        if string(command).startswith("apply_patch") and (edits := _patch_edits(string(command))):
            return call._replace(edits=edits)
        return call._replace(command=string(command))
    if known_class(tool) == "write":
        edits = _patch_edits(string(arguments) or _first(given, "input", "patch")) or _edits(given)
        if edits:
            return call._replace(edits=edits)
    return call._replace(arguments=clipped(json.dumps(arguments, ensure_ascii=False), 2000))


def finished(
    call: ToolCall,
    output: str,
    *,
    is_error: bool = False,
    exit_code: int | None = None,
    running: bool = False,
) -> ToolCall:
    output = without_colour_codes(clipped(output, _LONGEST_OUTPUT)).replace("\r\n", "\n")
    if exit_code is None and call.command:
        status = _STATUS.search(output[:40]) if is_error else None
        status = status or _STATUS.search("…" + output[-60:])
        exit_code = int(status[1] or status[2]) if status else None
    ends = output[:200] + output[-200:]
    if running or exit_code in _SIGNALLED or (call.command and _BACKGROUND.match(output)):
        state = CallState.UNFINISHED
    elif exit_code is not None:
        state = CallState.FAILED if exit_code else CallState.OK
    elif not is_error:
        state, exit_code = CallState.OK, 0 if call.command else None
    elif _CUT_SHORT.search(ends):
        state = CallState.UNFINISHED
    else:
        state = CallState.REFUSED if _REFUSED.search(output[:600]) else CallState.FAILED
    return call._replace(state=state, output=output, exit_code=exit_code)


def finished_in_pi(call: ToolCall, result: Json) -> ToolCall:
    """pi's and OpenClaw's results. In OpenClaw a command that exits 1 is no error: `details` tells."""
    details = mapping(result.get("details"))
    status, exit_code = details.get("status"), whole_number(details.get("exitCode"))
    is_unknown = "exitCode" in details and exit_code is None
    return finished(
        call,
        text_of(result.get("content")),
        is_error=result.get("isError") is True or status in ("error", "failed", "blocked"),
        exit_code=exit_code,
        running=is_unknown or status in ("running", "approval-pending") or details.get("timedOut") is True,
    )


def _first(given: Json, *names: str) -> str:
    return next((given[name] for name in names if string(given.get(name))), "")


def _edits(given: Json) -> tuple[Edit, ...]:
    path = _first(given, "file_path", "path", "notebook_path", "filePath")
    if not path:
        return ()
    if "content" in given:
        return (Edit(path, "write", string(given["content"])),)
    parts = blocks(given.get("edits")) or [given]
    added = "\n".join(_first(part, "new_string", "newText", "new_source") for part in parts)
    return (Edit(path, "modify", added, "\n".join(_first(part, "old_string", "oldText") for part in parts)),)


def _patch_edits(patch: str) -> tuple[Edit, ...]:
    pieces = _PATCH_FILE.split(patch)[1:]
    edits: list[Edit] = []
    for heading, path, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if heading == "Move to" and edits:
            edits[-1] = edits[-1]._replace(action="delete")
        added, removed = (
            "\n".join(line[1:] for line in body.split("\n") if line.startswith(sign)) for sign in "+-"
        )
        edits.append(Edit(path.strip(), _PATCH_ACTIONS[heading], added, removed))
    return tuple(edits)
