"""What the readers share: lines of JSON, times, and calls that wait for their results."""

import codecs
import datetime
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from oracle.agents.calls import Json
from oracle.agents.events import Call, Gap
from oracle.core.errors import InputError
from oracle.files import decode_text

Entries = Iterator[tuple[int, Json]]
DAMAGED: Json = {"type": "verifyme-damaged-line"}


def json_lines(path: Path) -> Entries:
    """Each object with its line number. A damaged line gives `DAMAGED`, unless it is a cut-off last one."""
    damaged = 0
    for number, raw in enumerate(_lines(path), 1):
        if not (line := raw.strip("\ufeff\x1a\0 \t\r\n,")):
            continue
        if damaged:
            yield damaged, DAMAGED
        try:
            entry, damaged = json.loads(line, strict=False), 0
        except (ValueError, RecursionError):
            damaged = number
            if line.endswith("}") and raw.endswith("\n"):
                damaged = 0
                yield number, DAMAGED
            continue
        if isinstance(entry, dict):
            yield number, entry


def gap_at(line: int) -> Gap:
    return Gap(f"Line {line} of the transcript is damaged.")


def head_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(4096)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file that you may read.") from None


def fallback_id(path: Path) -> str:
    """For a transcript that does not name its session. It stays the same as the file grows."""
    first = json.dumps(next(json_lines(path), None))
    return hashlib.sha256(f"{path.absolute()}{first}".encode(errors="replace")).hexdigest()[:16]


def seconds(timestamp: object) -> float | None:
    try:
        moment = datetime.datetime.fromisoformat(str(timestamp))
        found = moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
    except (ValueError, OverflowError):
        return None
    return found if 0 < found < 2**33 else None


class Pending(dict[str, Call]):
    """Calls by id, until their results come."""

    def abandoned(self) -> Iterator[Call]:
        """A call with no result may still have had its effect."""
        yield from self.values()
        self.clear()


def _lines(path: Path) -> Iterator[str]:
    head = head_of(path)
    wide = "utf-16-le" if head[1:2] == b"\0" else "utf-16-be" if head[:1] == b"\0" else None
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        wide = "utf-32" if head.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    # Latin-1 keeps each byte, so that every line can be decoded by itself.
    with path.open(encoding=wide or "latin-1", errors="replace") as file:
        for line in file:
            yield line if wide or line.isascii() else _decoded(line.encode("latin-1"))


def _decoded(line: bytes) -> str:
    try:
        return decode_text(line, "")
    except InputError:
        return line.decode(errors="replace")
