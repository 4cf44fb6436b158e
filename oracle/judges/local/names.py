"""The names in a claim, and their namesakes. Small models take Orlen Heath for Orlen Marsh."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from oracle.core.evidence import Passage
from oracle.judges.local.statements import Statement
from oracle.language.dates import MONTHS
from oracle.language.grammar import parse
from oracle.language.measures import NAME_SUFFIXES
from oracle.language.negation import is_negated
from oracle.language.stems import STOP_WORDS, key_terms
from oracle.language.tags import tag_of
from oracle.language.words import word_set

_CAPITALISED = r"(?:(?:[A-Z]\.)+(?:[A-Z]\b)?|(?:[OD]['’])?[A-ZÀ-ÞĀ-Ž]\w*(?:-[A-Z\d]\w*)*)"
# "Apollo 11", "University of Varo" and "Springfield, Ohio is" are one name each.
_NAME = re.compile(
    rf"(?<![\w-]){_CAPITALISED}(?:(?: of)? {_CAPITALISED}| \d{{1,3}}\b(?![,.]\d|%)"
    rf"|, {_CAPITALISED}(?=,? (?:is|was|has|had)\b)){{0,8}}"
)
_WORD = re.compile(r"\w+")
_ROLE = re.compile(r" (?:the\b|[A-Z])|['’]s ")
_TITLES = word_set(
    """mr mrs ms dr sir lord lady president vice prime minister senator sen governor gov mayor king queen
    prince princess pope professor prof general secretary judge justice chancellor former rep"""
) | {month.lower() for month in MONTHS}
_COMPASS = ("North", "South", "East", "West")
_SAME_SPELLING = 0.8
_SAME_START = 7


@dataclass(frozen=True, slots=True)
class Name:
    """`parts` are its words in lower case, without titles."""

    text: str
    parts: tuple[str, ...]

    def is_namesake_of(self, other: "Name") -> bool:
        """Whether the two begin or end alike, and each has a word that the other lacks."""
        if len(self.parts) == len(other.parts) == 1:
            # Codes, such as NV412 and NV413.
            ours, theirs = (re.sub(r"\d+", "#", name.parts[0]) for name in (self, other))
            return ours == theirs and self.parts != other.parts
        alike = self.parts[0] == other.parts[0] or self.parts[-1] == other.parts[-1]
        is_as_long = abs(len(self.parts) - len(other.parts)) <= 1
        return bool(alike and is_as_long and self._own(other) and other._own(self))

    def is_in(self, text: str) -> bool:
        """Whether the text has each word of the name."""
        return set(self.parts) <= set(_WORD.findall(_plain(text)))

    def _own(self, other: "Name") -> list[str]:
        return [part for part in self.parts if not any(_is_variant(part, word) for word in other.parts)]


def names_in(sentence: str) -> list[Name]:
    names = []
    for found in _NAME.finditer(sentence):
        written = found[0].split()
        if not sentence[: found.start()].strip(" \"“'‘") and _opens_no_name(written):
            del written[0]
        # In "US President Trump", the name begins after the title.
        titles = [at for at, word in enumerate(written[:-1]) if word.lower().rstrip(".") in _TITLES]
        del written[: titles[-1] + 1 if titles else 0]
        while written and (_is_function_word(written[0]) or not written[0][0].isupper()):
            del written[0]
        parts = _WORD.findall(_plain(" ".join(written)))
        kept = tuple(part for part in parts if part not in _TITLES | NAME_SUFFIXES and part != "of")
        if not all(part.isdigit() for part in kept):
            names.append(Name(" ".join(written), kept))
    return names


def subject_name(sentence: str) -> Name | None:
    """The first name in the sentence's subject."""
    subject = _WORD.findall(_plain(parse(sentence).subject_text))
    return next((name for name in names_in(sentence) if name.parts[0] in subject), None)


def without_namesakes(
    claim: str, statements: Sequence[Statement], passages: Sequence[Passage]
) -> tuple[list[Statement], str | None]:
    """The statements that are not about a namesake of the claim's subject, and a namesake that was met.

    A passage stays on the subject of its title or of a sentence until it names another.
    """
    ours = subject_name(claim)
    if ours is None:
        return list(statements), None
    kept, met = [], None
    topics = {at: next(iter(names_in(passage.title or "")), None) for at, passage in enumerate(passages)}
    for statement in statements:
        topic = topics[statement.passage]
        named = ours if ours.is_in(statement.text) else subject_name(statement.text)
        # "Curie" after "Pierre Curie" is still Pierre.
        if named and not (topic and set(named.parts) < set(topic.parts)):
            topic = topics[statement.passage] = named
        if topic and ours.is_namesake_of(topic) and not topic.is_in(claim):
            met = met or topic.text
        else:
            kept.append(statement)
    return kept, met


def namesake_in(claim: str, evidence: str, read: str) -> tuple[Name, Name] | None:
    """A name of the claim that the evidence lacks, and the namesake that the part `read` has instead."""
    lacking = [name for name in names_in(claim) if not name.is_in(evidence)]
    others = [name for name in names_in(read) if not name.is_in(claim)] if lacking else []
    # Of another length, it is more often the same name spelt out, or with a word of a heading.
    pairs = ((ours, other) for ours in lacking for other in others if len(ours.parts) == len(other.parts))
    return next((pair for pair in pairs if pair[0].is_namesake_of(pair[1])), None)


def absent_names(claim: str, evidence: str) -> list[Name]:
    """The names, other than the subject's, of which the evidence has no word. A "she" may be the subject."""
    subject, known = subject_name(claim), key_terms(evidence)
    # Initials, such as UK, stand for words that cannot be told from them.
    spelt = (name for name in names_in(claim) if name != subject and not name.text.isupper())
    return [name for name in spelt if (own := key_terms(name.text)) and not own & known]


def other_subject(claim: str, nearest: str, evidence: str) -> Name | None:
    """The subject of the nearest statement, where the evidence lacks the claim's subject and more.

    "Canberra is the capital" does contradict "Sydney is the capital", as nothing else differs.
    The Danube's length says nothing about the Nile's, though, and two firms may each employ 900 people.
    """
    ours, theirs = subject_name(claim), subject_name(nearest)
    if not ours or not theirs:
        return None
    known, subject = key_terms(evidence), key_terms(ours.text)
    takes_the_role = _ROLE.search(claim.partition(ours.text)[2]) and not key_terms(claim) - subject - known
    return theirs if subject and not subject & known and not takes_the_role else None


def _plain(text: str) -> str:
    """In lower case, without accents, and with "U.S." as "us"."""
    return re.sub(r"[\u0300-\u036f]|(?<=\b\w)\.", "", unicodedata.normalize("NFKD", text.casefold()))


def _is_function_word(word: str) -> bool:
    return word in ("A", "I") or (word.istitle() and (word.lower() in STOP_WORDS or is_negated(word)))


def _opens_no_name(written: list[str]) -> bool:
    """Whether a sentence's first word has its capital for that alone, as in "Restoring BRCA1"."""
    tag = "JJ" if written[0] in _COMPASS else tag_of(written[0], capital_expected=True)
    return tag != "NNP" if written[1:2] in ([], ["of"]) else tag in ("VBG", "VBN", "IN", "RB", "CD")


def _is_variant(one: str, other: str) -> bool:
    """As Tom is not of Tim, but Chris is of Christopher, and Mohammed of Mohamed."""
    if not (one + other).isalpha() or not (one + other).strip("ivx"):
        return one == other
    is_short_form = one.startswith(other) or other.startswith(one) or one[:_SAME_START] == other[:_SAME_START]
    return is_short_form or SequenceMatcher(None, one, other).ratio() > _SAME_SPELLING
