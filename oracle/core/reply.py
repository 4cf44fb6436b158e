"""A judge's raw reply, and the reading of the object in it."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from oracle.core.nesting import check_nesting
from oracle.core.text import one_line, storable

MAX_QUOTES = 100
MAX_QUERIES = 3

_OBJECT_START = re.compile(r'\{\s*"')
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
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
    `queries` what to search for.
    """

    answer: Answer
    confidence: int
    key_facts: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    explanation: str = ""
    missing: str = ""
    queries: tuple[str, ...] = ()

    def to_json(self) -> str:
        """The reply that `parse_opinion` reads back as this opinion."""
        optional = {"missing": self.missing, "queries": self.queries}
        return json.dumps(
            {
                "answer": self.answer,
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


def parse_opinion(text: str) -> Opinion:
    """Read the one answer in a reply. Fences and prose are tolerated; doubt is an error."""
    opinions = [_opinion(found) for found in json_objects(text) if "answer" in found]
    if not opinions:
        raise GarbledReplyError("the reply holds no JSON object with an answer")
    if len({(opinion.answer, opinion.confidence) for opinion in opinions}) > 1:
        raise GarbledReplyError("the reply holds conflicting answers")
    return opinions[0]


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Each top-level JSON object in a model's reply, after any opening `<think>` block."""
    text = _THINKING.sub("", text)
    decoder = json.JSONDecoder(object_pairs_hook=_without_conflicts, strict=False)
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = decoder.raw_decode(text, start.start())
            check_nesting(found)
        except GarbledReplyError:
            raise
        except (ValueError, RecursionError):
            raise GarbledReplyError("the reply's JSON is cut off or malformed") from None
        yield found


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if any(key in ("answer", "confidence") and value != found[key] for key, value in pairs):
        raise GarbledReplyError("the reply holds conflicting answers")
    return found


def _opinion(found: dict[str, Any]) -> Opinion:
    answer = found["answer"]
    if not isinstance(answer, str) or answer.strip().upper() not in Answer.__members__:
        raise GarbledReplyError(f"the answer {_shown(answer)} is not TRUE, FALSE or UNVERIFIABLE")
    return Opinion(
        Answer(answer.strip().upper()),
        _confidence(found.get("confidence")),
        _texts(found.get("keyFacts")),
        _texts(found.get("quotes"))[:MAX_QUOTES],
        " ".join(_texts(found.get("explanation"))),
        " ".join(_texts(found.get("missing"))),
        _texts(found.get("queries"))[:MAX_QUERIES],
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
