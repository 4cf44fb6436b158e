"""A judge's raw reply, and the reading of the object in it."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from oracle.core.formats import RECORD_FORMAT
from oracle.core.loose_json import read_loosely
from oracle.core.nesting import check_nesting
from oracle.core.text import one_line, storable

MAX_QUOTES = 100
MAX_QUERIES = 3

# Several times what a model may write. Loose reading is slow.
_MAX_LOOSE_CHARACTERS = 50_000

_FORMAT_1_OBJECT_START = re.compile(r'\{\s*"')
_FORMAT_1_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_THOUGHT_START = rf"<{_THOUGHT}>|\[THINK\]|◁think▷|<\|channel\|>analysis"
_THOUGHT_END = rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|channel\|>final"
_THINKING = re.compile(rf"\A\s*(?:{_THOUGHT_START}).*?(?:{_THOUGHT_END}|\Z)", re.DOTALL)
_OBJECT_OR_THOUGHT_END = re.compile(
    r"""\{\s*(?:"|//|/\*|['“]?(?:answer|confidence|keyFacts|quotes|explanation|missing)['”]?\s*:)"""
    rf"|(?P<thought_end>{_THOUGHT_END})"
)
# JSON writes a line break as an escape, so this is not the tag in a quote.
_THOUGHT_END_AT_LINE_BREAK = re.compile(rf"\n(?:{_THOUGHT_END})|(?:{_THOUGHT_END})\r?\n")
_MALFORMED = "the reply's JSON is cut off or malformed"
_NUMBER = re.compile(r"[0-9]{1,3}(\.[0-9]+)?")


class Answer(StrEnum):
    TRUE = "TRUE"
    FALSE = "FALSE"
    UNVERIFIABLE = "UNVERIFIABLE"

    @property
    def is_firm(self) -> bool:
        return self is not Answer.UNVERIFIABLE


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    user: str


@dataclass(frozen=True, slots=True)
class Reply:
    """What came back from one judge, before any rule is applied.

    `model` is the one that the reply names, and `sent` the settings that went with the prompt.
    An `error` fails the ballot whatever `text` holds. `down` marks an error status or a timeout,
    as against a judge that is up but refuses or garbles this claim.
    """

    judge: str
    provider: str
    model: str
    text: str = ""
    error: str | None = None
    down: bool = False
    sent: dict[str, Any] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    milliseconds: int = 0

    def __post_init__(self) -> None:
        for name in ("model", "text", "error"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, storable(value))


@dataclass(frozen=True, slots=True)
class Opinion:
    """What a reply says. Its quotes have not been checked yet.

    A judge that abstains may say in `missing` which part is open and what would settle it, and in
    `queries` what to search for. `conflict` says that the passages contradict each other.
    On a question, `outcome` is what the reply gives as its answer.
    """

    answer: Answer
    confidence: int
    key_facts: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    explanation: str = ""
    missing: str = ""
    queries: tuple[str, ...] = ()
    conflict: bool = False
    outcome: str | None = None

    def to_json(self) -> str:
        """The reply that `parse_opinion` reads back as this opinion."""
        optional = {"missing": self.missing, "queries": self.queries, "conflict": self.conflict}
        return json.dumps(
            {
                "answer": self.outcome or self.answer,
                "confidence": self.confidence,
                "keyFacts": self.key_facts,
                "quotes": self.quotes,
                "explanation": self.explanation,
                **{key: value for key, value in optional.items() if value},
            },
            ensure_ascii=False,
        )


class GarbledReplyError(ValueError):
    """The reply does not hold exactly one clear answer."""


ReadAnswer = Callable[[object], tuple[Answer, str | None]]
"""Gives the answer and any outcome that a reply's `answer` stands for, or raises `GarbledReplyError`."""


def read_claim_answer(value: object) -> tuple[Answer, None]:
    if not isinstance(value, str) or value.strip().upper() not in Answer.__members__:
        raise GarbledReplyError(f"the answer {_shown(value)} is not TRUE, FALSE or UNVERIFIABLE")
    return Answer(value.strip().upper()), None


def parse_opinion(
    text: str, format: int = RECORD_FORMAT, read_answer: ReadAnswer = read_claim_answer
) -> Opinion:
    """Read the one answer in a reply. Fences and prose are tolerated; doubt is an error."""
    objects = _format_1_objects(text) if format == 1 else json_objects(text)
    opinions = [_opinion(found, format, read_answer) for found in objects if "answer" in found]
    if not opinions:
        raise GarbledReplyError("the reply holds no JSON object with an answer")
    if len({(opinion.answer, opinion.outcome, opinion.confidence) for opinion in opinions}) > 1:
        raise GarbledReplyError("the reply holds conflicting answers")
    return opinions[0]


def json_objects(text: str) -> list[dict[str, Any]]:
    """Each top-level JSON object in a model's reply, after its reasoning.

    Where the server's template opens the reasoning, the reply has only the closing tag.
    """
    text = _THINKING.sub("", text)
    objects: list[dict[str, Any]] = []
    position = 0
    while start := _OBJECT_OR_THOUGHT_END.search(text, position):
        if start["thought_end"]:
            objects, position = [], start.end()
            continue
        try:
            found, position = _object_at(text, start.start())
            objects.append(found)
        except GarbledReplyError:
            # A draft in the reasoning may be as broken as it likes.
            if not (ends := list(_THOUGHT_END_AT_LINE_BREAK.finditer(text, start.start()))):
                raise
            objects, position = [], ends[-1].end()
    return objects


def _object_at(text: str, start: int) -> tuple[dict[str, Any], int]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_conflicts, strict=False)
    try:
        try:
            found, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError:
            if len(text) > _MAX_LOOSE_CHARACTERS:
                raise
            # A draft's open string must not run on into the answer.
            thought_end = _THOUGHT_END_AT_LINE_BREAK.search(text, start)
            found, end = read_loosely(text[: thought_end and thought_end.start()], start, _without_conflicts)
        check_nesting(found)
    except GarbledReplyError:
        raise
    except (ValueError, RecursionError):
        raise GarbledReplyError(_MALFORMED) from None
    return found, end


def _format_1_objects(text: str) -> Iterator[dict[str, Any]]:
    text = _FORMAT_1_THINKING.sub("", text)
    decoder = json.JSONDecoder(object_pairs_hook=_without_conflicts, strict=False)
    position = 0
    while start := _FORMAT_1_OBJECT_START.search(text, position):
        try:
            found, position = decoder.raw_decode(text, start.start())
            check_nesting(found)
        except GarbledReplyError:
            raise
        except (ValueError, RecursionError):
            raise GarbledReplyError(_MALFORMED) from None
        yield found


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if any(key in ("answer", "confidence") and value != found[key] for key, value in pairs):
        raise GarbledReplyError("the reply holds conflicting answers")
    return found


def _opinion(found: dict[str, Any], format: int, read_answer: ReadAnswer) -> Opinion:
    (answer, outcome), confidence = read_answer(found["answer"]), found.get("confidence")
    if format > 1 and isinstance(confidence, str):
        confidence = confidence.removesuffix("%").strip()
    return Opinion(
        answer,
        _confidence(confidence),
        _texts(found.get("keyFacts")),
        _texts(found.get("quotes"))[:MAX_QUOTES],
        " ".join(_texts(found.get("explanation"))),
        " ".join(_texts(found.get("missing"))),
        _texts(found.get("queries"))[:MAX_QUERIES],
        found.get("conflict") is True,
        outcome,
    )


def _confidence(value: object) -> int:
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    # 0.9 may mean 90 or 1, and choosing would be a guess.
    if isinstance(value, bool) or not isinstance(value, int | float) or not (value == 0 or 1 <= value <= 100):
        raise GarbledReplyError(f"the confidence {_shown(value)} is not a whole number from 0 to 100")
    return math.floor(value + 0.5)


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    return tuple(storable(item).strip() for item in items if isinstance(item, str) and item.strip())


def _shown(value: object) -> str:
    return one_line(json.dumps(value), 40)
