"""The transcripts of pi, whose shape OpenClaw shares."""

from collections.abc import Callable, Iterator
from pathlib import Path

from oracle.agents.calls import (
    Json,
    blocks,
    finished,
    finished_in_pi,
    mapping,
    started,
    string,
    text_of,
    whole_number,
)
from oracle.agents.events import Asked, Event, Gap, Said, Session
from oracle.agents.transcripts.entries import Entries, Pending, Unread, fallback_id, seconds
from oracle.reputation.tools import known_class


def recognises(entry: Json) -> bool:
    return entry.get("type") == "session" or (entry.get("type") == "message" and "message" in entry)


def read(entries: Callable[[], Entries], name: Path | str, agent: str) -> tuple[Session, Iterator[Event]]:
    """`entries` is gone through twice. `name` is the session's id, or its file."""
    header: Json = {}
    parents: dict[str, str | None] = {}
    last = None
    for _, entry in entries():
        if entry.get("type") == "session":
            header = header or entry
        elif string(entry.get("id")) and "parentId" in entry:
            last = entry["id"]
            parents[last] = string(entry["parentId"]) or None
    while last in parents:
        last = parents.pop(last)
    # What is left is off the last entry's branch. If that branch breaks off, we cannot tell.
    abandoned = set(parents) if last is None or last == header.get("id") else set()
    session_id = name if isinstance(name, str) else string(header.get("id")) or fallback_id(name)
    session = Session(session_id, agent, string(header.get("cwd")), seconds(header.get("timestamp")))
    return session, _events(entries(), abandoned)


def message_events(message: Json, pending: Pending, line: int | None, at: float | None) -> Iterator[Event]:
    role, content = message.get("role"), message.get("content")
    if role in ("user", "assistant"):
        yield from pending.abandoned()
    if role == "user":
        yield Asked(text_of(content))
    elif role == "assistant":
        if text := text_of(content):
            # A message that was cut off may end just before its "if" or its "not".
            is_cut = message.get("stopReason") in ("aborted", "error", "length")
            yield Said(text[: max(map(text.rfind, ("\n", ". ", "! "))) + 1] if is_cut else text, line, at)
        for block in blocks(content):
            if block.get("type") == "toolCall":
                call = started(string(block.get("id")), string(block.get("name")), block.get("arguments"))
                pending[call.id] = call._replace(line=line)
    elif role == "toolResult":
        if waiting := pending.pop(string(message.get("toolCallId")), None):
            yield finished_in_pi(waiting, message)
    elif role == "bashExecution":
        call = started(f"user-{line}", "bash", message)._replace(line=line, delegated=True)
        code = whole_number(message.get("exitCode"))
        yield finished(call, string(message.get("output")), exit_code=code, running=code is None)
    elif message.get("customType") == "openclaw.nested-tool.v1":
        details = mapping(message.get("details"))
        call_id = string(details.get("toolCallId")) or f"nested-{line}"
        call = started(call_id, string(details.get("toolName")), details.get("input"))._replace(line=line)
        yield finished_in_pi(call, {"isError": details.get("isError"), **mapping(details.get("result"))})


def _events(entries: Entries, abandoned: set[str]) -> Iterator[Event]:
    pending = Pending()
    for line, entry in entries:
        message = mapping(entry.get("message")) or entry
        if isinstance(entry, Unread):
            yield entry.gap(line)
        elif string(entry.get("id")) not in abandoned:
            yield from message_events(message, pending, line, seconds(entry.get("timestamp")))
        elif known_class(string(message.get("toolName"))) == "write":
            yield Gap("An abandoned branch of the session changed files.")
    yield from pending.abandoned()
