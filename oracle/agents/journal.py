"""Our own masked record of a live session, as a host's transcript lags behind its hooks."""

import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from oracle.agents.calls import Json, clipped, mapping
from oracle.agents.events import Asked, CallState, Edit, Event, Gap, Said, Session, ToolCall
from oracle.agents.masking import masked

FORMAT = 1
_LONGEST_TEXT = 16_000
_KEPT_SECONDS = 14 * 86400


def file_name(key: str) -> str:
    data = key.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def append_line(path: Path, entry: Json) -> None:
    """In one write, so that hooks that run side by side do not mix their lines."""
    _write(path, os.O_APPEND, "\n" + json.dumps({"format": FORMAT, **entry}))


def load(path: Path) -> Json:
    """A small file that only saves work: if it is damaged or of another format, it is empty."""
    with suppress(OSError, ValueError):
        stored = mapping(json.loads(path.read_bytes()))
        return stored if stored.get("format") == FORMAT else {}
    return {}


def store(path: Path, values: Json) -> None:
    with suppress(OSError):
        draft = path.with_suffix(f".{os.getpid()}")
        _write(draft, os.O_TRUNC, json.dumps(values | {"format": FORMAT}))
        draft.replace(path)


class SessionJournal:
    def __init__(self, home: Path, session: Session) -> None:
        self._folder = home / "agents"
        self._session = session
        self._path = self._folder / f"{file_name(session.subject + session.id)}.jsonl"

    def add(self, event: ToolCall | Said) -> None:
        """A `Said` is the reply that ends a turn."""
        if isinstance(event, Said):
            entry: Json = {"reply": masked(event.text)}
        else:
            texts = {name: _kept(getattr(event, name)) for name in ("command", "arguments", "output")}
            edits = [(edit.path, edit.action, _kept(edit.added), _kept(edit.removed)) for edit in event.edits]
            entry = {"call": event._asdict() | texts | {"edits": edits}}
        with suppress(OSError):
            append_line(self._path, entry)

    def events(self) -> Iterator[Event]:
        turn_ended = False
        with suppress(OSError), self._path.open("rb") as file:
            for line in filter(bytes.strip, file):
                if turn_ended:
                    yield Asked()
                event = _parsed(line)
                turn_ended = isinstance(event, Said)
                yield event

    def recall(self, name: str) -> Any:
        return load(self._path.with_suffix(f".{name}")).get("value")

    def note(self, name: str, value: object) -> None:
        store(self._path.with_suffix(f".{name}"), {"value": value})

    def mark_latest(self) -> None:
        """Let the agent's tools, which are not told the session, find it."""
        store(_pointer(self._folder, self._session.project), {"session": self._session})

    def prune(self) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.suffix != ".hook" and path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()


def latest_session(home: Path, project: str) -> Session | None:
    fields = load(_pointer(home / "agents", project)).get("session")
    return Session(*fields) if fields else None


def merged(transcript: Iterable[Event], journal: Iterable[Event], reply: str) -> list[Event]:
    """The transcript, with the calls and the reply that it does not have yet."""
    told, noted = list(transcript), list(journal)
    if told:
        known = {event.id for event in told if isinstance(event, ToolCall)}
        calls = {event.id: event for event in noted if isinstance(event, ToolCall)}
        missing: list[Event] = []
        before: dict[str, list[Event]] = {}
        for call in calls.values():
            if call.id in known:
                before[call.id], missing = missing, []
            else:
                missing.append(call)
        noted = []
        for event in told:
            if isinstance(event, ToolCall):
                noted += before.pop(event.id, [])
                event = calls.get(event.id, event) if event.state is CallState.UNFINISHED else event
            noted.append(event)
        at = len(noted) - _ends_with(noted, reply)
        noted[at:at] = missing
    return noted if not reply or _ends_with(noted, reply) else [*noted, Said(reply)]


def _ends_with(events: list[Event], reply: str) -> bool:
    return bool(events) and isinstance(events[-1], Said) and events[-1].text.strip() == reply.strip()


def _parsed(line: bytes) -> Event:
    with suppress(ValueError, KeyError, TypeError):
        entry = json.loads(line)
        if entry["format"] == FORMAT and "reply" in entry:
            return Said(entry["reply"])
        if entry["format"] == FORMAT:
            call = ToolCall(**entry["call"])
            return call._replace(state=CallState(call.state), edits=tuple(Edit(*edit) for edit in call.edits))
    return Gap("A line of the journal is damaged, or from a later release.")


def _kept(text: str) -> str:
    return masked(clipped(text, _LONGEST_TEXT)) if text else ""


def _pointer(folder: Path, project: str) -> Path:
    return folder / f"{file_name(project)}.latest"


def _write(path: Path, flag: int, text: str) -> None:
    if not path.parent.is_dir():
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | flag, 0o600)
    try:
        os.write(descriptor, text.encode())
    finally:
        os.close(descriptor)
