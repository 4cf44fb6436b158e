"""Reads the transcripts of Claude Code, pi, Codex and OpenClaw, an entry at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from oracle.agents.events import Event, Session
from oracle.agents.transcripts import claude_code, codex, openclaw, pi
from oracle.agents.transcripts.entries import DAMAGED, Unread, json_lines
from oracle.core.errors import InputError

Transcript = tuple[Session, Iterator[Event]]

_ENTRIES_TO_TELL_BY = 200


def read_transcript(path: Path) -> Iterator[Transcript]:
    """Each session in the file, with its events. Only OpenClaw's database holds more than one."""
    if openclaw.is_database(path):
        yield from openclaw.read(path)
        return
    for line, entry in islice(json_lines(path), _ENTRIES_TO_TELL_BY):
        if claude_code.recognises(entry):
            yield claude_code.read(path)
        elif codex.recognises(entry):
            yield codex.read(path)
        elif pi.recognises(entry):
            agent = "openclaw" if ".openclaw" in path.parts else "pi"
            yield pi.read(lambda: json_lines(path), path, agent)
        elif isinstance(entry, Unread) and entry is not DAMAGED:
            raise InputError(f"Line {line} of {path} is {entry.cause}. Check that the file is a transcript.")
        else:
            continue
        return
    raise InputError(
        f"{path} is not a transcript of Claude Code, pi, Codex or OpenClaw. "
        "Give the host's own .jsonl file, or OpenClaw's .sqlite file."
    )
