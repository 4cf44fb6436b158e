"""What the readers share: lines of JSON, times, and calls that wait for their results."""

import hashlib
import json
import stat
from collections.abc import Iterator
from pathlib import Path

from oracle.agents.calls import Json
from oracle.agents.events import Gap, ToolCall
from oracle.core.errors import InputError
from oracle.core.nesting import IntricateError, load_json
from oracle.feeds.posts import parse_moment
from oracle.files import encoding_of, explained_read_errors

Entries = Iterator[tuple[int, Json]]

MAX_TRANSCRIPT_BYTES = 4 * 2**30
MAX_LINE_BYTES = 64 * 2**20


class Unread(Json):
    """The empty entry that stands for a line which could not be read."""

    def __init__(self, cause: str) -> None:
        self.cause = cause

    def gap(self, line: int) -> Gap:
        return Gap(f"Line {line} of the transcript is {self.cause}.")


DAMAGED = Unread("damaged")
TOO_LONG = Unread(f"over the limit of {MAX_LINE_BYTES >> 20} MiB")


def json_lines(path: Path) -> Entries:
    """Each object with its line number. A bad line gives an `Unread`, unless it is a cut-off last one."""
    damaged = 0
    for number, (line, is_ended) in enumerate(_lines(path), 1):
        if line == "":
            continue
        if damaged:
            yield damaged, DAMAGED
        entry = TOO_LONG if line is None else entry_of(line)
        is_whole = is_ended and line is not None and line.endswith("}")
        damaged = number if entry is DAMAGED and not is_whole else 0
        if isinstance(entry, dict) and not damaged:
            yield number, entry


def entry_of(text: str | bytes) -> object:
    try:
        return load_json(text, strict=False)
    except IntricateError as error:
        return Unread(str(error))
    except ValueError:
        return DAMAGED


def head_of(path: Path) -> bytes:
    with explained_read_errors(path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a file. Name one transcript, saved on disk.")
        if status.st_size > MAX_TRANSCRIPT_BYTES:
            raise InputError(
                f"{path} is over the limit of {MAX_TRANSCRIPT_BYTES >> 30} GiB. Split it between two lines."
            )
        with path.open("rb") as file:
            return file.read(4096)


def fallback_id(path: Path) -> str:
    """For a transcript that does not name its session. It stays the same as the file grows."""
    first = json.dumps(next(json_lines(path), None))
    return hashlib.sha256(f"{path.absolute()}{first}".encode(errors="replace")).hexdigest()[:16]


def seconds(timestamp: object) -> float | None:
    moment = parse_moment(timestamp)
    return moment.timestamp() if moment and 0 < moment.timestamp() < 2**33 else None


class Pending(dict[str, ToolCall]):
    """Calls by id, until their results come."""

    def abandoned(self) -> Iterator[ToolCall]:
        """A call with no result may still have had its effect."""
        yield from self.values()
        self.clear()


def _lines(path: Path) -> Iterator[tuple[str | None, bool]]:
    """Each line, trimmed, or None if it is too long; and whether it has its line end."""
    head = head_of(path)
    wide = encoding_of(head) if b"\0" in head[:4] else None
    # Latin-1 keeps each byte, so that every line can be decoded by itself.
    with path.open(encoding=wide or "latin-1", errors="replace") as file:
        while line := file.readline(MAX_LINE_BYTES + 1):
            is_ended = line.endswith("\n")
            if len(line) > MAX_LINE_BYTES and not is_ended:
                yield None, True
                while (line := file.readline(2**20)) and not line.endswith("\n"):
                    pass
                continue
            if not wide and not line.isascii():
                line = _decoded(line.encode("latin-1"))
            line = line.strip("\ufeff\x1a\0 \t\r\n,")
            yield line, is_ended


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")
