"""What a market asks, and the terms that were read from its words."""

import datetime
import json
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

from oracle.core.errors import InputError
from oracle.core.text import composed, one_line, storable

MAX_QUESTION_CHARACTERS = 2000
MAX_RULES_CHARACTERS = 10_000
MAX_OUTCOMES = 256
MAX_OUTCOME_CHARACTERS = 200
MAX_SOURCES = 10
MAX_URL_CHARACTERS = 2000

YES, NO = "Yes", "No"
TOO_EARLY, INVALID = "TOO_EARLY", "INVALID"
NO_OUTCOME = (TOO_EARLY, INVALID, "UNVERIFIABLE")
"""What a judge may answer in place of an outcome."""


class QuestionType(StrEnum):
    YES_NO = "yes-no"
    CHOICE = "choice"
    NUMBER = "number"
    DATE = "date"


@dataclass(frozen=True, slots=True)
class Terms:
    """What our code read in a question's words. The record keeps it, so an audit needs no language rules.

    `sources` are the pages to read first, and `binding` those of them that alone may decide. No is too
    early until `deadline`. A number is given in `unit`, rounded to `decimals`, which is -3 for thousands.
    """

    sources: tuple[str, ...] = ()
    binding: tuple[str, ...] = ()
    deadline: datetime.datetime | None = None
    unit: str = ""
    decimals: int | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """A yes-or-no question's `outcomes` are Yes and No. A `resolves_after` with no zone is in UTC."""

    text: str
    type: QuestionType = QuestionType.YES_NO
    outcomes: tuple[str, ...] = ()
    rules: str = ""
    resolves_after: datetime.datetime | None = None
    sources: tuple[str, ...] = ()
    terms: Terms = Terms()

    def __post_init__(self) -> None:
        cleaned = {
            "text": one_line(_within("The question", self.text, MAX_QUESTION_CHARACTERS)),
            "rules": _within("The text of the rules", self.rules, MAX_RULES_CHARACTERS),
            "outcomes": _outcomes(self.type, self.outcomes),
            "sources": _sources(self.sources),
            "resolves_after": self.resolves_after and _in_utc(self.resolves_after),
        }
        if not cleaned["text"]:
            raise InputError('The question is empty. Give one, such as "Did Spain win Euro 2024?"')
        for name, value in cleaned.items():
            object.__setattr__(self, name, value)

    @property
    def is_yes_no(self) -> bool:
        """Also true of a choice between Yes and No."""
        return {folded(outcome) for outcome in self.outcomes} == {"yes", "no"}

    @property
    def as_asked(self) -> str:
        """All that the asker gave, as one text that no claim can equal, since it has a line break."""
        after = self.resolves_after and self.resolves_after.isoformat()
        asked = [self.text, self.type, self.outcomes, self.rules, after, self.sources]
        return f"question\n{json.dumps(asked)}"

    def is_open(self, now: datetime.datetime) -> bool:
        """Whether it may be answered yet."""
        return self.resolves_after is None or now >= self.resolves_after


def folded(outcome: str) -> str:
    """An outcome as it is compared."""
    return one_line(composed(outcome)).casefold().replace("’", "'").removesuffix(".")


def _within(what: str, text: str, limit: int) -> str:
    if len(text := text.strip()) > limit:
        raise InputError(f"{what} has {len(text):,} characters, and the limit is {limit:,}. Shorten it.")
    if storable(text) != text:
        raise InputError(f"{what} holds bytes that are not text. Type it again, or save it as UTF-8.")
    return text


def _outcomes(type: QuestionType, given: tuple[str, ...]) -> tuple[str, ...]:
    if type is not QuestionType.CHOICE:
        is_yes_no = type is QuestionType.YES_NO
        if given and not (is_yes_no and sorted(map(folded, given)) == ["no", "yes"]):
            raise InputError(f"A {type} question takes no outcomes. Leave them out, or make it a choice.")
        return (YES, NO) if is_yes_no else ()
    if not 2 <= len(given) <= MAX_OUTCOMES:
        raise InputError(f"A choice needs from 2 to {MAX_OUTCOMES} outcomes, and this has {len(given):,}.")
    outcomes = tuple(one_line(_within("An outcome", outcome, MAX_OUTCOME_CHARACTERS)) for outcome in given)
    seen = set()
    for outcome in outcomes:
        if not (key := folded(outcome)) or key in seen:
            fault = f'The outcome "{outcome}" is given twice' if key else "An outcome is empty"
            raise InputError(f"{fault}. Give each outcome a text of its own.")
        if outcome in NO_OUTCOME:
            raise InputError(
                f"{outcome} cannot be an outcome, as judges use that word to abstain. Rename it."
            )
        seen.add(key)
    return outcomes


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and len(url) <= MAX_URL_CHARACTERS


def _sources(given: tuple[str, ...]) -> tuple[str, ...]:
    if len(given) > MAX_SOURCES:
        raise InputError(f"The question has {len(given):,} sources, and the limit is {MAX_SOURCES}.")
    sources = tuple(dict.fromkeys(_within("A source", url, MAX_URL_CHARACTERS) for url in given))
    for url in sources:
        if not is_web_address(url):
            raise InputError(
                f'The source "{one_line(url, 80)}" is not an http or https address. Give a file as evidence.'
            )
    return sources


def _in_utc(moment: datetime.datetime) -> datetime.datetime:
    try:
        return moment.astimezone(datetime.UTC) if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)
    except OverflowError:
        raise InputError(f"The time {moment.isoformat()} is out of range. Give a real one.") from None
