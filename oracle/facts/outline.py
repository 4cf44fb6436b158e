"""A text as words, figures and names, and the outline that is left when those are marked."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from oracle.language.comparisons import PLAIN_WORDS, Comparison
from oracle.language.figures import Figure, figures_in
from oracle.language.stems import STOP_WORDS
from oracle.language.tags import tag_of

_WORD = re.compile(r"n['’]t\b|(?:[^\W\d_]\.){2,}|\w+?(?=n['’]t\b)|\d+(?:[.,]\d+)+|\w+|%")
_NO_COUNT = re.compile(r"(?i)\b(?:no|any|every|number|the|these|those) (?:one|two)\b|\bone of\b")
_NUMBERED = re.compile(r"(?:[^\W\d]-?|#|\bNo\. ?|\[note )$")
_LABEL = re.compile(
    r"\b(?!(?:In|On|By|Of|At|The|Only|Just|With)\b)[A-Z]\w+ (\d+)(?=['’.,;]|$| (?:is|was|has|had|and|by)\b)"
)

Words = range
"""Neighbouring words of a text, by their positions."""


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    key: str
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    return [Token(found[0], _key(found[0]), *found.span()) for found in _WORD.finditer(text)]


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(_key, _WORD.findall(text)))


def _key(word: str) -> str:
    if not word.isascii():
        word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word)).replace("’", "'")
    return (
        "not"
        if word == "n't"
        else word.casefold()
        if word[:1].isdigit()
        else word.casefold().replace(".", "")
    )


def stated_figures(text: str) -> list[Figure]:
    """The figures that count something: not those in "NV412", "Route 9", "2nd" or "no one"."""
    idle = [found.span() for found in _NO_COUNT.finditer(text)]
    labels = {found.start(1) for found in _LABEL.finditer(text)}
    return [
        figure
        for figure in figures_in(text)
        if not any(start <= figure.start < end for start, end in idle)
        and (figure.start not in labels or figure.kind == "year")
        and not _NUMBERED.search(text, max(0, figure.start - 6), figure.start)
        and not text[figure.end : figure.end + 1].isalnum()
    ]


def names_in(text: str, tokens: Sequence[Token]) -> list[Words]:
    """Runs of capitalised words, with the number of a "Route 9"."""
    labels = {found.start(1) for found in _LABEL.finditer(text)}
    names: list[Words] = []
    for at, token in enumerate(tokens):
        joins = (
            bool(names)
            and names[-1].stop == at
            and text[tokens[at - 1].end : token.start] in (" ", "-", "'", ". ")
        )
        if (token.text[0].isupper() and (at or _opens_a_name(tokens))) or (joins and token.start in labels):
            names.append(range(names.pop().start if joins else at, at + 1))
    return names


def _opens_a_name(tokens: Sequence[Token]) -> bool:
    first = tokens[0]
    if first.key in STOP_WORDS | PLAIN_WORDS or not Comparison.of(first.key).unread:
        return first.text == "US"
    is_followed = len(tokens) > 1 and (tokens[1].text[0].isupper() or tokens[1].key == "s")
    return is_followed or tag_of(first.text, capital_expected=True) == "NNP"


def words_in(tokens: Sequence[Token], start: int, end: int) -> Words:
    inside = [at for at, token in enumerate(tokens) if token.start < end and token.end > start]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def text_of(text: str, tokens: Sequence[Token], words: Words) -> str:
    return text[tokens[words.start].start : tokens[words.stop - 1].end]


def outline(tokens: Sequence[Token], marks: Iterable[tuple[Collection[int], str]]) -> Comparison:
    """Put each mark in place of its words. The first mark of a word counts, and an empty one drops it."""
    parts: dict[int, str] = {}
    for words, mark in marks:
        for number, at in enumerate(sorted(set(words) - parts.keys())):
            parts[at] = "" if number else mark
    return Comparison.of(
        " ".join(filter(None, (parts.get(at, token.key) for at, token in enumerate(tokens))))
    )
