"""Claude Code's transcripts, with those of its subagents."""

import heapq
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from oracle.agents.calls import Json, blocks, finished, mapping, started, string, text_of
from oracle.agents.events import Asked, Event, Gap, Said, Session
from oracle.agents.transcripts.entries import Pending, Unread, fallback_id, json_lines, seconds

AGENT = "claude-code"


def recognises(entry: Json) -> bool:
    return entry.get("type") in ("user", "assistant") and isinstance(entry.get("message"), dict)


def read(path: Path) -> tuple[Session, Iterator[Event]]:
    keys = ("sessionId", "cwd", "timestamp")
    head = [{key: string(entry.get(key)) for key in keys} for _, entry in islice(json_lines(path), 50)]
    session_id, cwd, timestamp = (next((entry[key] for entry in head if entry[key]), "") for key in keys)
    own = sorted((path.with_suffix("") / "subagents").glob("*.jsonl"))
    # A folder beside the transcript may serve other sessions too.
    beside = [
        file
        for file in sorted((path.parent / "subagents").glob("*.jsonl"))
        if file.is_file() and next(json_lines(file), (0, {}))[1].get("sessionId") == session_id
    ]
    streams = [_events(path), *(_events(file, child=True) for file in own + beside if file.is_file())]
    merged = heapq.merge(*streams, key=lambda timed: timed[0])
    session = Session(session_id or fallback_id(path), AGENT, cwd, seconds(timestamp))
    return session, (event for _, event in merged)


def _events(path: Path, *, child: bool = False) -> Iterator[tuple[float, Event]]:
    pending, clock = Pending(), 0.0
    # A subagent's file that is read by itself is the main line.
    main_is_sidechain: bool | None = None
    for line, entry in json_lines(path):
        if isinstance(entry, Unread):
            yield clock, entry.gap(line)
        if not recognises(entry):
            continue
        at = seconds(entry.get("timestamp"))
        clock = max(clock, at or 0)
        if main_is_sidechain is None:
            main_is_sidechain = entry.get("isSidechain") is True
        delegated = child or (entry.get("isSidechain") is True and not main_is_sidechain)
        for event in _entry_events(entry, pending, None if child else line, at, delegated=delegated):
            yield clock, event
    yield from ((clock, call) for call in pending.abandoned())


def _entry_events(
    entry: Json, pending: Pending, line: int | None, at: float | None, *, delegated: bool
) -> Iterator[Event]:
    content = blocks(entry["message"].get("content"))
    if entry["type"] == "assistant":
        for block in content:
            if block.get("type") == "text" and not delegated and not entry.get("isApiErrorMessage"):
                yield from pending.abandoned() if block is content[0] and not _delegating(pending) else ()
                yield Said(string(block.get("text")), line, at)
            elif block.get("type") == "tool_use":
                call_id, tool = string(block.get("id")), string(block.get("name"))
                call = started(call_id, tool, block.get("input"), string(entry.get("cwd")))
                pending[call_id] = call._replace(line=line, delegated=delegated)
        return
    results = [block for block in content if block.get("type") == "tool_result"]
    for result in results:
        if waiting := pending.pop(string(result.get("tool_use_id")), None):
            details = mapping(entry.get("toolUseResult"))
            running = bool(details.get("backgroundTaskId") or details.get("interrupted"))
            output, is_error = text_of(result.get("content")), result.get("is_error") is True
            yield finished(waiting, output, is_error=is_error, running=running)
    if entry.get("isCompactSummary"):
        yield Gap("Earlier work is known only from a summary.")
    elif not results and not delegated and not entry.get("isMeta"):
        yield from pending.abandoned()
        yield Asked(text_of(content))


def _delegating(pending: Pending) -> bool:
    return any(call.delegated for call in pending.values())
