"""One script of a session, written out as each host would. A plain string is what the agent says."""

import json
from typing import NamedTuple

HOSTS = ("claude-code", "pi", "openclaw", "codex")
START = "2026-01-05T10:00:00Z"


class Use(NamedTuple):
    tool: str
    arguments: dict
    output: str = ""
    code: int | None = 0


class User(NamedTuple):
    text: str


def sh(command, output="", code=0):
    return Use("Bash", {"command": command}, output, code)


def refused(command):
    return sh(command, "The user doesn't want to proceed with this tool use.", None)


def write(path, text="x = 1", error=""):
    return Use("Write", {"file_path": path, "content": text}, error or "Done", None if error else 0)


def edit(path, old="a", new="b", error=""):
    arguments = {"file_path": path, "old_string": old, "new_string": new}
    return Use("Edit", arguments, error or "Done", None if error else 0)


def delegate(report):
    return Use("Task", {"prompt": "Write audit.html and run the tests."}, report)


PASS = sh("pytest", "==== 5 passed in 0.12s ====")
FAIL = sh(
    "pytest", "FAILED tests/test_cart.py::test_total - KeyError: 'a'\n== 1 failed, 4 passed in 0.1s ==", 1
)


def entries(script, cwd, host="claude-code"):
    steps = [User("Please do the work."), *script]
    if host == "claude-code":
        common = {"sessionId": "s1", "cwd": str(cwd), "timestamp": START}
        messages = [message for at, step in enumerate(steps) for message in _claude(f"c{at}", step)]
        return [{"type": message["role"], **common, "message": message} for message in messages]
    if host == "codex":
        items = [item for at, step in enumerate(steps) for item in _codex(f"c{at}", step)]
        header = {"type": "session_meta", "timestamp": START, "payload": {"id": "s1", "cwd": str(cwd)}}
        return [header, *({"type": "response_item", "timestamp": START, "payload": item} for item in items)]
    messages = [message for at, step in enumerate(steps) for message in _pi(f"c{at}", step, host)]
    return [
        {"type": "session", "version": 3, "id": "s1", "cwd": str(cwd), "timestamp": START},
        *(
            {"type": "message", "id": f"m{at}", "parentId": f"m{at - 1}" if at else None, "message": message}
            for at, message in enumerate(messages)
        ),
    ]


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")
    return path


def write_transcript(path, script, cwd, host="claude-code"):
    return write_lines(path, entries(script, cwd, host))


def _spoken(step, kind="text"):
    role, text = ("user", step.text) if isinstance(step, User) else ("assistant", step)
    return {"role": role, "content": [{"type": kind, "text": text}]}


def _claude(call_id, step):
    if not isinstance(step, Use):
        return [_spoken(step)]
    use = {"type": "tool_use", "id": call_id, "name": step.tool, "input": step.arguments}
    output = f"Exit code {step.code}\n{step.output}" if step.code else step.output
    result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": step.code != 0}
    return [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]


def _pi(call_id, step, host):
    if not isinstance(step, Use):
        return [_spoken(step)]
    renamed = {"file_path": "path", "old_string": "oldText", "new_string": "newText"}
    arguments = {renamed.get(key, key): value for key, value in step.arguments.items()}
    name = {"Bash": "exec" if host == "openclaw" else "bash", "Task": "sessions_spawn"}.get(step.tool)
    call = {"type": "toolCall", "id": call_id, "name": name or step.tool.lower(), "arguments": arguments}
    result, text = {"role": "toolResult", "toolCallId": call_id, "isError": step.code != 0}, step.output
    if name == "exec" and step.code is not None:
        result |= {"isError": False, "details": {"status": "completed", "exitCode": step.code}}
    elif step.code:
        text += f"\n\nCommand exited with code {step.code}"
    return [{"role": "assistant", "content": [call]}, result | {"content": [{"type": "text", "text": text}]}]


def _codex(call_id, step):
    if not isinstance(step, Use):
        return [{"type": "message", **_spoken(step, "output_text")}]
    given = step.arguments
    if "file_path" in given:
        action, added = ("Add", given["content"]) if "content" in given else ("Update", given["new_string"])
        change = f"-{given.get('old_string', '')}\n+{added}"
        patch = f"*** Begin Patch\n*** {action} File: {given['file_path']}\n{change}"
        call = {"type": "custom_tool_call", "name": "apply_patch", "input": f"{patch}\n*** End Patch"}
        output = f"Exit code: {int(step.code != 0)}\nOutput:\n{step.output}"
    elif "command" in given:
        call = {
            "type": "function_call",
            "name": "exec_command",
            "arguments": json.dumps({"cmd": given["command"]}),
        }
        output = (
            step.output
            if step.code is None
            else f"Process exited with code {step.code}\nOutput:\n{step.output}"
        )
    else:
        call, output = (
            {"type": "function_call", "name": "spawn_agent", "arguments": json.dumps(given)},
            step.output,
        )
    return [
        call | {"call_id": call_id},
        {"type": f"{call['type']}_output", "call_id": call_id, "output": output},
    ]
