"""Claude Code's hooks: one JSON object in, and one or none out."""

import os
from pathlib import Path

from oracle.agents.calls import Json, finished, mapping, started, string, text_of, whole_number
from oracle.agents.events import Event, Session, ToolCall
from oracle.agents.hosts.hooks import Hooks
from oracle.agents.projects import project_of
from oracle.core.errors import VerifyMeError


def session_of(request: Json) -> Session:
    cwd = string(request.get("cwd")) or str(Path.cwd())
    project = project_of(cwd, os.environ.get("CLAUDE_PROJECT_DIR", ""))
    return Session(string(request.get("session_id")), "claude-code", cwd, project=project)


def answer(request: Json, hooks: Hooks) -> Json:
    event = request.get("hook_event_name")
    if event == "PreToolUse":
        admission = hooks.before_call(_call(request))
        # "allow" would skip the user's own permission prompt, so a call that may run gets no decision.
        return refusal(request, admission.message) if admission.refused else _warning(admission.message)
    if event in ("PostToolUse", "PostToolUseFailure"):
        hint = hooks.after_call(_with_result(_call(request), request))
        return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": hint}} if hint else {}
    if event == "Stop":
        objection = hooks.after_turn(_transcript(request), string(request.get("last_assistant_message")))
        if objection and not request.get("stop_hook_active"):
            return {"decision": "block", "reason": f"{objection}\nFinish the work, or correct the statement."}
        return _warning(objection)
    return {}


def refusal(request: Json, reason: str) -> Json:
    if request.get("hook_event_name") != "PreToolUse":
        return {}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _warning(message: str) -> Json:
    return {"systemMessage": message} if message else {}


def _call(request: Json) -> ToolCall:
    call_id = string(request.get("tool_use_id")) or os.urandom(8).hex()
    call = started(
        call_id, string(request.get("tool_name")), request.get("tool_input"), string(request.get("cwd"))
    )
    return call._replace(delegated=bool(request.get("agent_id")))


def _with_result(call: ToolCall, request: Json) -> ToolCall:
    if request["hook_event_name"] == "PostToolUseFailure":
        return finished(
            call, string(request.get("error")), is_error=True, running=bool(request.get("is_interrupt"))
        )
    response = request.get("tool_response")
    fields = mapping(response)
    output = "\n".join(filter(None, (string(fields.get("stdout")), string(fields.get("stderr")))))
    return finished(
        call,
        output or text_of(response) or ("" if call.edits else text_of(fields.get("content"))),
        exit_code=whole_number(fields.get("exitCode")),
        running=bool(fields.get("backgroundTaskId") or fields.get("interrupted")),
    )


def _transcript(request: Json) -> list[Event]:
    from oracle.agents.transcripts import claude_code

    try:
        return list(claude_code.read(Path(string(request.get("transcript_path"))).expanduser())[1])
    except VerifyMeError:
        return []  # Our own journal has the calls.
