"""Prose cut into clauses of one figure each, with the words that say whose figure it is."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oracle.core.evidence import Passage
from oracle.facts.outline import names_in, stated_figures, tokens_of
from oracle.language.comparisons import CHANGE, TYING_WORDS
from oracle.language.events import UNASSERTED
from oracle.language.figures import Figure
from oracle.language.measures import NAME_SUFFIXES, measure_term
from oracle.language.moments import Moment, leads_to_a_year, moments_in
from oracle.language.negation import FALSEHOOD, is_negated
from oracle.language.sentences import sentence_spans
from oracle.language.table_rows import parse_row

_IDLE_WORDS = TYING_WORDS | NAME_SUFFIXES
_MOST_CHARACTERS = 100_000
_LONGEST_SENTENCE = 600
_DISPUTED = re.compile(rf"\b(?:{FALSEHOOD})\b", re.IGNORECASE)
_BREAK = re.compile(
    r",? (?:and|but|while|whereas|against|versus|vs\.?|compared (?:with|to)|(?:up|down)(?= from))\b|[;,] "
    r"| (?=(?:to|from)\b)"
)
_ASIDE = re.compile(r", (?:an?|the|which|who|located|based)\b[^,\d]*,|\([^()\d]*\)|\[note [^\]]*\]")
_OPENING_PHRASE = re.compile(r"(?:In|At|On|During|For|According to)\b[^,]*,")
_PRONOUN = re.compile(r"(?:[^,]{0,40}, )?\b(?:[Ii]ts?|[Hh]e|[Hh]is|[Ss]he|[Hh]er|[Tt]hey|[Tt]heir)\b")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`names` are the terms of its names, with those of the one that its opening pronoun stands for."""

    text: str
    passage: int
    start: int
    end: int
    names: frozenset[str]
    borrowed: frozenset[str]
    is_asserted: bool
    is_row: bool


@dataclass(frozen=True, slots=True)
class Clause:
    """`role` is "by", "from" or "to" in a change. `terms` include what it leaves to be understood."""

    sentence: Sentence
    figure: Figure
    terms: frozenset[str]
    names: frozenset[str]
    dates: frozenset[str]
    role: str
    text: str
    setting: frozenset[str]
    """The terms of an opening phrase such as "In the election,", which goes with every clause."""


def content_terms(text: str) -> frozenset[str]:
    keys = (token for token in tokens_of(text) if token.key not in _IDLE_WORDS or token.text == "US")
    return frozenset(measure_term(token.text) for token in keys)


def name_terms(text: str) -> list[frozenset[str]]:
    tokens = tokens_of(text)
    return [
        frozenset(measure_term(tokens[at].text) for at in name) - NAME_SUFFIXES
        for name in names_in(text, tokens)
    ]


def in_same_order(first: str, second: str) -> bool:
    """Whether the names that both have come in one order, as "A paid B" is not "B paid A"."""
    orders = [[measure_term(token.text) for token in tokens_of(text)] for text in (first, second)]
    shared = [min(name) for name in name_terms(first.strip()) if name and name <= set(orders[1])]
    return sorted(shared, key=orders[0].index) == sorted(shared, key=orders[1].index)


def blanked(text: str, parts: Sequence[Figure | Moment]) -> str:
    for part in parts:
        text = text[: part.start] + " " * (part.end - part.start) + text[part.end :]
    return text


def amounts_in(text: str) -> list[Figure]:
    """The figures that are no date or time. In "1200 pupils", the number is no year."""
    figures = stated_figures(text)
    moments = dates_in(text) if figures else []
    return [one for one in figures if not any(m.start < one.end and one.start < m.end for m in moments)]


def dates_in(text: str) -> list[Moment]:
    """Four digits alone are a year only where the words before them say so."""
    return [
        moment
        for moment in moments_in(text)
        if not moment.is_year or leads_to_a_year(text[max(0, moment.start - 20) : moment.start])
    ]


@dataclass(frozen=True)
class Prose:
    """The passages, read only once a claim turns out to be about figures or times."""

    passages: Sequence[Passage]

    @functools.cached_property
    def sentences(self) -> list[Sentence]:
        return _sentences_of(self.passages)

    @functools.cached_property
    def clauses(self) -> list[Clause]:
        return _clauses_of(self.sentences)


def _sentences_of(passages: Sequence[Passage]) -> list[Sentence]:
    """None is asserted in a passage that disputes something, as a fact-check repeats what it denies."""
    found = []
    for number, passage in enumerate(passages):
        if len(passage.text) > _MOST_CHARACTERS:
            continue
        subject: frozenset[str] = frozenset()
        is_disputed = bool(_DISPUTED.search(passage.text))
        for start, end in sentence_spans(passage.text):
            text = passage.text[start:end]
            if len(text) > _LONGEST_SENTENCE:
                continue
            names = name_terms(blanked(text, dates_in(text)).replace(":", " "))
            borrowed = subject if _PRONOUN.match(text) else frozenset()
            subject = borrowed or next(iter(names), frozenset())
            is_asserted = not (is_disputed or "?" in text or is_negated(text) or UNASSERTED.search(text))
            is_row = parse_row(text) is not None
            found.append(
                Sentence(text, number, start, end, borrowed.union(*names), borrowed, is_asserted, is_row)
            )
    return found


def _clauses_of(sentences: Sequence[Sentence]) -> list[Clause]:
    found: list[Clause] = []
    earlier: list[Clause] = []
    for sentence in sentences:
        follows = len(earlier) == 1 and earlier[0].sentence.passage == sentence.passage
        earlier = [] if sentence.is_row else list(_clauses(sentence, earlier[0] if follows else None))
        found += earlier
    return found


def _clauses(sentence: Sentence, previous: Clause | None) -> Iterator[Clause]:
    text = _ASIDE.sub(lambda aside: " " * len(aside[0]), sentence.text)
    figures, dates = amounts_in(text), dates_in(text)
    bare = blanked(text, [*figures, *dates])
    cuts = [0]
    for figure, following in itertools.pairwise(figures):
        breaks = list(_BREAK.finditer(text, figure.end, following.start + 1))
        if not breaks:
            return
        cuts.append(next((one for one in breaks if one[0].strip()), breaks[-1]).start())
    phrase = _OPENING_PHRASE.match(bare[: figures[0].start]) if figures else None
    setting = content_terms(phrase[0]) if phrase else frozenset()
    bare = " " * phrase.end() + bare[phrase.end() :] if phrase else bare
    first: Clause | None = None
    opening: frozenset[str] = frozenset()
    for figure, start, end in zip(figures, cuts, [*cuts[1:], len(text)], strict=False):
        lead = bare[start : figure.start]
        own = content_terms(bare[start:end]) - ({"up", "down"} if first else set())
        names = own & sentence.names
        when = frozenset(date.text.lower() for date in dates if start <= date.start < end)
        model = first or previous
        if first is None:
            opening = content_terms(lead)
            names |= sentence.borrowed
        if model and own - names <= model.terms and (first or (names and not figure.unit)):
            # "... and Corve 950" leaves out all that it shares with the clause before.
            own |= model.terms - (model.names if names else frozenset())
        elif first and not names and not content_terms(lead):
            own |= opening
        names = names or (first.names if first else frozenset())
        role = _role(
            text[start : figure.start], is_change=bool(CHANGE.search(text.lower())) or " from " in text
        )
        if first and not when and role != "from" and (dates[:1] and dates[0].start < figures[0].start):
            when = first.dates
        elif role == "by" and len(dates) == 1:
            when = frozenset([dates[0].text.lower()])
        clause = Clause(sentence, figure, own | names | setting, names, when, role, bare[start:end], setting)
        first = first or clause
        yield clause


def _role(lead: str, *, is_change: bool) -> str:
    word = (lead.lower().split() or [""])[-1]
    if not is_change:
        return ""
    return word if word in ("by", "from", "to") else "by" if CHANGE.fullmatch(word) else ""
