"""A question from what a user gave: arguments, or the rows of a file."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from oracle.claimfiles.rows import ClaimRow, is_blank, parse_date, stream_rows
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.nesting import load_json
from oracle.core.question import Question, QuestionType
from oracle.core.text import one_line
from oracle.markets.resolving import claim_for


def question_from(
    text: object,
    *,
    outcomes: object = None,
    type: object = None,
    rules: object = None,
    sources: object = None,
    after: object = None,
) -> Question:
    """Checks each value's kind. With no `type`, it is a choice if there are outcomes, and else yes-or-no."""
    listed = _texts("outcomes", outcomes, r"[|\n]")
    return Question(
        _text("question", text),
        _type(type) or (QuestionType.CHOICE if listed else QuestionType.YES_NO),
        listed,
        "" if is_blank(rules) else _text("rules", rules),
        _time(after),
        _texts("sources", sources, r"[\s|]|[,;](?=\s*http)"),
    )


def stream_question_file(path: Path, encoding: str | None = None) -> Iterator[ClaimRow]:
    """Each row's claim carries its question."""
    return stream_rows(path, encoding, "question", _claim)[0]


def _claim(text: str, row: ClaimRow) -> Claim:
    cells = {name: row.cell(name) for name in ("outcomes", "type", "rules", "sources")}
    return claim_for(question_from(text, **cells, after=row.cell("resolves_after")))


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} is of type {value.__class__.__name__}. Give it as text.")
    return value


def _texts(name: str, value: object, separator: str) -> tuple[str, ...]:
    """A list or, as in a spreadsheet's cell, a JSON list or parted text. A comma may belong to an outcome."""
    if is_blank(value):
        return ()
    advice = f'Give {name} as a list, such as ["A", "B"], or in one cell as A | B.'
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = load_json(value, strict=False)
        except ValueError:
            raise InputError(f"The {name} start as JSON but are not valid. {advice}") from None
    elif isinstance(value, str):
        value = [part for part in re.split(separator, value) if part.strip()]
        if name == "outcomes" and len(value) == 1:
            raise InputError(f'"{one_line(value[0], 60)}" is only one outcome. {advice}')
    if not isinstance(value, list | tuple) or any(item.__class__ not in (str, int, float) for item in value):
        raise InputError(f"The {name} are not a list of texts. {advice}")
    return tuple(map(str, value))


def _type(value: object) -> QuestionType | None:
    if is_blank(value):
        return None
    with suppress(ValueError):
        return QuestionType(re.sub("[ _/]", "-", str(value).strip().lower()))
    raise InputError(f'The type is "{one_line(str(value), 40)}". Write yes-no, choice, number or date.')


def _time(value: object) -> datetime.datetime | None:
    """A day means its start. Only ISO 8601 may have a time of day, as a zone's name can mean several."""
    if isinstance(value, datetime.datetime) or is_blank(value):
        return value if isinstance(value, datetime.datetime) else None
    text = one_line(str(value), 60)
    if re.fullmatch(r"[0-9]{9,10}", text):
        return datetime.datetime.fromtimestamp(int(text), datetime.UTC)
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(re.sub(r" ?(?:UTC|GMT)$", "Z", text))
    if re.search(r"(?i)\d:\d|\d ?[ap]\.?m|\d ?h\b", text) or not (day := parse_date(text, "time")):
        raise InputError(
            f'The time "{text}" cannot be read. Write it as 2026-06-30 or 2026-06-30T23:59-04:00.'
        )
    return datetime.datetime.combine(day, datetime.time(), datetime.UTC)
