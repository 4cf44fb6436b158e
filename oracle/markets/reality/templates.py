"""A question from its template and parameters, and its answers as the contract's 32 bytes."""

import datetime
import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oracle.core.claim import keccak_hex
from oracle.core.errors import InputError
from oracle.core.nesting import load_json
from oracle.core.quantities import written
from oracle.core.question import NO, YES, Question, QuestionType
from oracle.core.reality import INVALID_ANSWER, TOO_SOON_ANSWER, Posted, moment_of
from oracle.core.text import one_line, printable
from oracle.language.units import DAY_SECONDS
from oracle.markets.terms import with_terms

MAX_BYTES = 100_000

_TYPES = {
    "bool": QuestionType.YES_NO,
    "single-select": QuestionType.CHOICE,
    "uint": QuestionType.NUMBER,
    "datetime": QuestionType.DATE,
}
_NOT_RULES = {"title", "type", "outcomes", "decimals", "precision", "has_invalid"}
_NOT_RULES |= {"category", "lang", "format", "__META"}
_PLACEHOLDER = re.compile(r"%(?:(?P<percent>%)|(?P<text>(?:(?P<place>[1-9]\d{0,2})\$)?s))?")
# What reality.eth's own site shows for a parameter that was left out.
_MISSING = "undefined"
_MOST_DECIMALS = 77


def _built_in() -> Iterator[bytes]:
    listed = ', "outcomes": [%s]'
    kinds = {"bool": "", "uint": ', "decimals": 18', "single-select": listed, "multiple-select": listed}
    for kind, more in (kinds | {"datetime": "", "hash": ""}).items():
        for field in ("category", "description"):
            yield f'{{"title": "%s", "type": "{kind}"{more}, "{field}": "%s", "lang": "%s"}}'.encode()


BUILT_IN = {keccak_hex(content): content for content in _built_in()}
"""By hash, as few nodes keep the logs of the contract's first block."""


class UnservedError(InputError):
    """We leave this question alone, and the message says why."""

    def __init__(self, why: str, title: str = "") -> None:
        super().__init__(why)
        self.title = one_line(printable(title), 300) or "(no title)"


@dataclass(frozen=True, slots=True)
class Form:
    """A question, and how its answers are written. A number is scaled by `decimals`."""

    question: Question
    decimals: int = 0
    allows_invalid: bool = True

    def encoded(self, outcome: str) -> int | None:
        """None if the contract cannot hold it."""
        match self.question.type:
            case QuestionType.YES_NO:
                return int(outcome == YES)
            case QuestionType.CHOICE:
                return self.question.outcomes.index(outcome)
            case QuestionType.DATE:
                value = Fraction(
                    (datetime.date.fromisoformat(outcome) - moment_of(0).date()).days * DAY_SECONDS
                )
            case QuestionType.NUMBER:
                value = Fraction(outcome) * 10**self.decimals
        return value.numerator if value.denominator == 1 and 0 <= value < TOO_SOON_ANSWER else None

    def words(self, answer: int) -> str:
        if answer >= TOO_SOON_ANSWER:
            return "Invalid" if answer == INVALID_ANSWER else "Answered too soon"
        with suppress(IndexError, OverflowError, ValueError, OSError):
            match self.question.type:
                case QuestionType.YES_NO:
                    return (NO, YES)[answer]
                case QuestionType.CHOICE:
                    return self.question.outcomes[answer]
                case QuestionType.DATE:
                    return f"{moment_of(answer):%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
                case QuestionType.NUMBER:
                    text = written(Fraction(answer, 10**self.decimals), self.decimals)
                    return text.rstrip("0").removesuffix(".") if self.decimals else text
        return f"{answer:#x}, which is no outcome"

    def agree(self, first: int, second: int) -> bool:
        """Dates agree on the day, and numbers at the precision that the question states."""
        if max(first, second) < TOO_SOON_ANSWER:
            if self.question.type is QuestionType.DATE:
                return first // DAY_SECONDS == second // DAY_SECONDS
            if (places := self.question.terms.decimals) is not None:
                return (
                    len({written(Fraction(one, 10**self.decimals), places) for one in (first, second)}) == 1
                )
        return first == second

    def may_be_rounding(self, first: int, second: int) -> bool:
        """Whether one number is the other rounded to a few digits, where the question states no precision."""
        question = self.question
        if question.type is not QuestionType.NUMBER or question.terms.decimals is not None:
            return False
        # One digit of a whole number is no figure that a source would give: 10 is not 12.
        return max(first, second) < TOO_SOON_ANSWER and any(
            2 * abs(first - second) <= self._last_place(one) for one in (first, second)
        )

    def _last_place(self, answer: int) -> int:
        zeros = len(digits := str(answer)) - len(digits.rstrip("0"))
        return int(10 ** min(zeros, max(self.decimals, len(digits) - 2)))


def read_form(posted: Posted, template: bytes, opened: datetime.datetime | None) -> Form:
    """Raises `UnservedError` for any question that reality.eth's own site might show otherwise."""
    fields = _fields(template, posted.parameters)
    title, kind = fields.get("title"), fields.get("type")
    if not isinstance(title, str):
        raise UnservedError("It has no title.")
    if not isinstance(kind, str) or kind not in _TYPES:
        raise UnservedError(f"We do not serve questions of the type {one_line(json.dumps(kind), 40)}.", title)
    if kind == "datetime" and fields.get("precision", "d") != "d":
        raise UnservedError("We serve dates only to the day.", title)
    decimals = str(fields.get("decimals") or 0) if kind == "uint" else "0"
    if not re.fullmatch("[0-9]{1,2}", decimals) or int(decimals) > _MOST_DECIMALS:
        raise UnservedError(f"Its decimals are not a number from 0 to {_MOST_DECIMALS}.", title)
    outcomes = fields.get("outcomes") if kind == "single-select" else []
    if not isinstance(outcomes, list) or any(type(outcome) not in (str, int) for outcome in outcomes):
        raise UnservedError("Its outcomes are not a list of texts.", title)
    text, _, rest = title.strip().partition("\n")
    if fields.get("format") == "text/markdown":
        text = text.lstrip("# ")
    rules = "\n\n".join(filter(None, map(str.strip, [rest, *_rules(fields)])))
    try:
        question = Question(text, _TYPES[kind], tuple(map(str, outcomes)), rules, opened)
    except InputError as error:
        raise UnservedError(
            f"It cannot be put to the panel. {str(error).partition('. ')[0]}.", title
        ) from None
    return Form(with_terms(question), int(decimals), bool(fields.get("has_invalid", True)))


def _rules(fields: dict[str, Any]) -> Iterator[str]:
    """A custom template may put its terms under any name, and the arbitrator reads them all."""
    for name, value in fields.items():
        if name not in _NOT_RULES and value not in ("", _MISSING):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield text if name in ("description", "rules") else f"{name}: {text}"


def _fields(template: bytes, parameters: bytes) -> dict[str, Any]:
    too_long = UnservedError(f"It is longer than {MAX_BYTES:,} bytes.")
    if len(template) + len(parameters) > MAX_BYTES:
        raise too_long
    try:
        pattern, given = template.decode(), parameters.decode().split("\u241f")
    except UnicodeDecodeError:
        raise UnservedError("Its text is not UTF-8.") from None
    places, used, size = itertools.count(), set[int](), 0

    def fill(found: re.Match[str]) -> str:
        nonlocal size
        if found["percent"]:
            return "%"
        if not found["text"]:
            raise UnservedError("Its template has a placeholder other than %s.", given[0])
        used.add(place := int(found["place"]) - 1 if found["place"] else next(places))
        text = given[place] if place < len(given) else _MISSING
        if (size := size + len(text)) > MAX_BYTES:
            raise too_long
        return text

    def named_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise UnservedError("It gives one field twice, so it can be read in two ways.", given[0])
        return found

    filled = _PLACEHOLDER.sub(fill, pattern).replace("\0", "")
    if parameters and len(given) - 1 not in used:
        raise UnservedError("It has more parameters than its template takes.", given[0])
    with suppress(ValueError):
        if isinstance(fields := load_json(filled, object_pairs_hook=named_once), dict):
            return fields
    raise UnservedError("Its template and parameters do not make a JSON object.", given[0])
