"""Finds where a record was changed, by undoing likely changes until it has a hash that was voted for.

A record says most things twice: the prompt repeats the passages, and the ballots and the verdict follow
from the replies. A guess that restores the hash is proof, and a wrong guess accuses nothing.
"""

import bisect
import itertools
import json
import re
import string
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import rfc8785

from oracle.committee.checks import recomputed
from oracle.committee.findings import Check, Finding, failed
from oracle.core.claim import keccak_hex
from oracle.core.errors import VerifyMeError
from oracle.core.nesting import load_json
from oracle.core.record import Record, parse_record

# A few seconds of hashing. Each guess costs a little beside its length.
_SEARCH_BYTES = 600_000_000
_GUESS_OVERHEAD_BYTES = 8_000
_MOST_ANCHORS = 4
_MOST_REPAIRS = 500
_CONTEXT_BYTES = 24
_KINDS = [kind.encode() for kind in (string.digits, string.ascii_lowercase, string.ascii_uppercase)]
_PRINTABLE = bytes(range(32, 127))

Span = tuple[int, int]


def locate_change(data: bytes, voted: Collection[str]) -> tuple[Finding, str] | None:
    """Where `data` differs from a record that was voted for, and that record's hash."""
    allowed = _SEARCH_BYTES // (len(data) + _GUESS_OVERHEAD_BYTES)
    for guess in itertools.islice(_guesses(data), allowed):
        if (record_hash := keccak_hex(guess)) in voted:
            return _difference(data, guess), record_hash
    return None


def unshown_passages(record: Record) -> Iterator[tuple[str, int]]:
    """The path of each passage that the stored prompt lacks, and how much of its start the prompt has."""
    for number, passage in enumerate(() if record.is_ruling else record.evidence.passages):
        if passage.text not in record.prompt.user:
            yield f"evidence.passages[{number}].text", _shared_start(passage.text, record.prompt.user)


def _shared_start(value: str, text: str) -> int:
    """The length of the longest start of `value` that `text` holds."""
    return bisect.bisect(range(1, len(value) + 1), False, key=lambda size: value[:size] not in text)


def _guesses(data: bytes) -> Iterator[bytes]:
    try:
        fields = load_json(data)
        canonical = rfc8785.dumps(fields)
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        # A parser stops at the damage, or a little after it.
        at = error.start if isinstance(error, UnicodeDecodeError) else len(error.doc[: error.pos].encode())
        yield from _other_bytes(
            data, range(min(at + 5, len(data) - 1), max(at - 40, -1), -1), bytes(range(256))
        )
        return
    except (ValueError, RecursionError):
        return
    yield canonical
    shown: set[str] = set()
    with suppress(VerifyMeError):
        record = parse_record(data)
        yield from (repaired.data for repaired in itertools.islice(_repairs(record), _MOST_REPAIRS))
        shown = {passage.text for passage in record.evidence.passages if passage.text in record.prompt.user}
    # What is said only once can only be guessed at, a byte at a time.
    places = _places_said_once(data, fields, shown)
    for kind in _KINDS:
        yield from _other_bytes(data, [at for at in places if data[at] in kind], kind)
    yield from _other_bytes(data, places, _PRINTABLE)


def _repairs(record: Record) -> Iterator[Record]:
    with suppress(ValueError):
        again = recomputed(record)
        yield replace(record, verdict=again.verdict)
        yield again
    passages, prompt = record.evidence.passages, record.prompt
    for number, passage in enumerate(passages):
        for name in ("text", "title", "url", "published"):
            value = getattr(passage, name)
            for start, end in _near_copies(value, prompt.user) if value else ():
                restored = replace(passage, **{name: prompt.user[start:end]})
                evidence = replace(
                    record.evidence, passages=(*passages[:number], restored, *passages[number + 1 :])
                )
                yield replace(record, evidence=evidence)
                yield replace(
                    record, prompt=replace(prompt, user=prompt.user[:start] + value + prompt.user[end:])
                )


def _near_copies(value: str, text: str) -> Iterator[Span]:
    """Stretches of `text` that `value` may have been, by how much of its start and end they share."""
    if (start := text.find(value)) >= 0:
        yield from ((start, start + len(value) + 1), (max(0, start - 1), start + len(value)))
        return
    head = value[: _shared_start(value, text)]
    tail = value[len(value) - _shared_start(value[::-1], text[::-1]) :]
    starts = [match.start() for match in re.finditer(re.escape(head), text)][:_MOST_ANCHORS]
    ends = [match.end() for match in re.finditer(re.escape(tail), text)][:_MOST_ANCHORS]
    yield from ((start, end) for start in starts for end in ends if 0 < end - start < 2 * len(value) + 200)
    for length in (len(value), len(value) + 1, len(value) - 1):
        yield from ((start, start + length) for start in starts)
        yield from ((end - length, end) for end in ends if end >= length)


def _places_said_once(data: bytes, fields: Any, shown: Collection[str]) -> list[int]:
    """Offsets in the small fields and the evidence, less the passages that the prompt vouches for."""
    places: list[int] = []
    for key in ("verdict", "format", "correction", "evidence", "claim", "judged_at", "rules", "query_hash"):
        part = rfc8785.dumps({key: fields.get(key)})[1:-1] if isinstance(fields, dict) else b""
        if part and (start := data.rfind(part)) >= 0:
            for text in map(rfc8785.dumps, shown):
                part = part.replace(text, bytes(len(text)))
            places += (start + offset for offset, byte in enumerate(part) if byte)
    return places


def _other_bytes(data: bytes, places: Collection[int], choices: bytes) -> Iterator[bytes]:
    for at in places:
        yield from (data[:at] + bytes([byte]) + data[at + 1 :] for byte in choices if byte != data[at])


def _difference(data: bytes, original: bytes) -> Finding:
    pairs = enumerate(itertools.zip_longest(data, original))
    at = next(offset for offset, (ours, theirs) in pairs if ours != theirs)
    fields = json.loads(original)
    with suppress(ValueError):
        if rfc8785.dumps(json.loads(data)) == original:
            message = (
                f"The content is the same, but the file was saved in another layout, from byte {at:,} on."
            )
            return failed(Check.FORMAT, message)
    where = _path_at(fields, at).lstrip(".")
    found, voted = (
        text[max(0, at - _CONTEXT_BYTES) : at + _CONTEXT_BYTES].decode(errors="replace")
        for text in (data, original)
    )
    check = {"evidence": Check.EVIDENCE, "verdict": Check.VERDICT}.get(where.partition(".")[0], Check.HASH)
    message = (
        f"It was changed at byte {at:,}: the file has “{found}” where the record voted for has “{voted}”."
    )
    return failed(check, message, where or None)


def _path_at(value: Any, offset: int) -> str:
    """The path of the innermost member that holds this offset of the value's canonical JSON."""
    if isinstance(value, dict):
        members = [(f".{key}", len(rfc8785.dumps(key)) + 1, item) for key, item in value.items()]
    else:
        members = (
            [(f"[{index}]", 0, item) for index, item in enumerate(value)] if isinstance(value, list) else []
        )
    start = 1
    for step, label_bytes, item in members:
        end = start + label_bytes + len(rfc8785.dumps(item))
        if start <= offset <= end:
            return step + _path_at(item, offset - start - label_bytes)
        start = end + 1
    return ""
