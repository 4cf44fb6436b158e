"""The rollout files of the Codex command line."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from oracle.agents.calls import Json, finished, mapping, started, string, text_of, whole_number
from oracle.agents.events import Asked, Event, Said, Session, ToolCall
from oracle.agents.transcripts.entries import Pending, Unread, fallback_id, json_lines, seconds
from oracle.core.nesting import load_object

_STATUS = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,4})$", re.MULTILINE)


def recognises(entry: Json) -> bool:
    return entry.get("type") in ("session_meta", "response_item") and isinstance(entry.get("payload"), dict)


def read(path: Path) -> tuple[Session, Iterator[Event]]:
    head = (entry for _, entry in islice(json_lines(path), 50))
    header = next((entry for entry in head if entry.get("type") == "session_meta"), {})
    meta = mapping(header.get("payload"))
    session_id = string(meta.get("id")) or fallback_id(path)
    return Session(session_id, "codex", string(meta.get("cwd")), seconds(header.get("timestamp"))), _events(
        path
    )


def _events(path: Path) -> Iterator[Event]:
    pending = Pending()
    for line, entry in json_lines(path):
        if isinstance(entry, Unread):
            yield entry.gap(line)
        item = mapping(entry.get("payload")) if entry.get("type") == "response_item" else {}
        kind, call_id = string(item.get("type")), string(item.get("call_id"))
        if kind == "message" and item.get("role") == "assistant":
            yield from pending.abandoned()
            yield Said(text_of(item.get("content")), line, seconds(entry.get("timestamp")))
        elif kind == "message" and item.get("role") == "user":
            yield from pending.abandoned()
            yield Asked(text_of(item.get("content")))
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            arguments = _parsed(item.get("arguments")) or item.get("action") or item.get("input")
            pending[call_id] = started(call_id, string(item.get("name")) or "shell", arguments)._replace(
                line=line
            )
        elif kind.endswith("_call_output") and call_id in pending:
            yield _finished(pending.pop(call_id), item.get("output"))
    yield from pending.abandoned()


def _finished(call: ToolCall, output: object) -> ToolCall:
    if "output" in (older := _parsed(output)):
        code = whole_number(mapping(older.get("metadata")).get("exit_code"))
        return finished(call, string(older["output"]), exit_code=code, running=code is None)
    # A status below "Output:" is the program's own text.
    header, *body = re.split(r"(?m)^Output:\n?", text_of(output), maxsplit=1)
    if status := _STATUS.search(header):
        return finished(call, "".join(body) or header, exit_code=int(status[1]))
    if body or "Process running" in header:
        return finished(call, "".join(body), running=True)
    is_error = bool(call.command or call.edits) and not header.startswith(("Success", "Done"))
    return finished(call, header, is_error=is_error)


def _parsed(value: object) -> Json:
    return load_object(value) if isinstance(value, str) else mapping(value)
