"""Claim files. The first byte chooses the file's name, or a part of a workbook for the rest to replace."""

import csv
import io
import json
import re
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import openpyxl

from oracle.claimfiles.rows import stream_claim_file
from oracle.core.claim import Claim, canonical_text
from oracle.core.errors import InputError

NAMES = ("claims.txt", "claims.csv", "claims.jsonl", "xl/worksheets/sheet1.xml", "xl/workbook.xml")
ROWS = [
    ["id", "Claim", "claim_date", "evidence"],
    [1, 'The "Danube", a river, is long.', "2024-03-01", '[{"text": "It is.", "url": "https://a.example"}]'],
    ["b", "Bees\ndance.", "1 March 2024", "They do."],
]
WORDS = [
    *("claim", "claim_date", "evidence", "id", '"text":', '"claim":', '""', "\r\n", "```\n", "\ufeff", "n/a"),
    *("\\ud800", "NaN", "1e999", "01/02/2024", "1.2.2024", "March", "9999", "10:30", "+0100", "sep=;\n"),
    *('<row r="9">', ' t="b"', ' t="d"', ' t="e"', "<v>1</v>"),
]

_scratch = tempfile.TemporaryDirectory()


def seeds():
    objects = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    objects[0]["evidence"] = [{"text": "It is.", "title": "Rivers"}, "Long."]
    files = [
        (0, "Bees dance.\n\nCafé is French.\n".encode("cp1252")),
        (0, "Bees dance.\r\nIce melts.".encode("utf-16")),
        *((1, _csv(ROWS, delimiter).encode()) for delimiter in ",;\t"),
        (1, b'Title\n\nclaim,id\n"Dune" is a novel,1\n"open,2\na,b,c\n'),
        (2, "\n".join(map(json.dumps, objects)).encode()),
        (2, json.dumps(objects, indent=1).encode()),
        *((kind, _workbook()[NAMES[kind]]) for kind in (3, 4)),
    ]
    return [bytes([kind]) + data for kind, data in files]


def check(data):
    name, body = NAMES[data[0] % len(NAMES) if data else 0], data[1:]
    rows = _read("claims.xlsx", _zipped(_workbook() | {name: body})) if "/" in name else _read(name, body)
    lines = [row.line for row in rows]
    assert lines == sorted(lines)
    for row in rows:
        assert (row.claim is None) != (row.error is None)
        assert row.id is None or isinstance(row.id, str | int)
        assert all(passage.text.strip() for passage in row.given or ())
        assert row.claim is None or Claim(row.claim.text, row.claim.date) == row.claim
    _check_round_trip(body.decode(errors="ignore"), ",;\t|"[len(body) % 4])


def _check_round_trip(text, delimiter):
    """Whatever the claims are, a well-formed file gives each of them back, in order."""
    printable = "".join(character for character in text[:400] if character.isprintable() or character == "\n")
    # Splitting at this letter also keeps a second heading out of the cells.
    claims = [claim for claim in re.split("[lL]", printable) if canonical_text(claim) and "```" not in claim]
    wanted = [(str(number), canonical_text(claim)) for number, claim in enumerate(claims)]
    table = _csv([("id", "claim"), *enumerate(claims)], delimiter)
    lines = "\n".join(json.dumps({"id": str(number), "claim": claim}) for number, claim in enumerate(claims))
    for name, written in (("claims.csv", table), ("claims.jsonl", lines)):
        assert [(row.id, row.claim and row.claim.text) for row in _read(name, written.encode())] == wanted


def _read(name, data):
    path = Path(_scratch.name, name)
    path.write_bytes(data)
    try:
        return list(stream_claim_file(path)[0])
    except InputError:
        return []


def _csv(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@cache
def _workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed.getvalue()
