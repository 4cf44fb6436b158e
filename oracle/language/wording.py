"""A statement's words, in the form that stored beliefs are looked up by.

A change to what this gives, through negation or stems too, needs a ledger migration like 0010.
"""

import re
from dataclasses import dataclass

from oracle.language.negation import without_negations
from oracle.language.stems import term_of
from oracle.language.words import word_set, words

_FILLERS = word_set("a an the do does did any")
# Fewer than the stop words of a search, as "up" and "down" or "before" and "after" make two beliefs.
LINKING_WORDS = word_set(
    "is are was were be been have had of in on at to for by with from as and or it its this that "
    "there will can than"
)
_VERBS = word_set("is are was were have had can will")
_AMOUNTS = word_set("about all almost around exact just near only over some")
_NUMBERED_NAME = re.compile(r"\b([a-z]+)_?(\d+)\b")
_MOST_KEYWORDS = 24


@dataclass(frozen=True, slots=True)
class Wording:
    """A statement's words in order, with its negations taken out and counted."""

    terms: tuple[str, ...]
    is_negated: bool

    @classmethod
    def of(cls, text: str) -> "Wording":
        plain, negations = without_negations(text)
        kept = (word.replace("’", "'") for word in words(plain) if word not in _FILLERS)
        terms = ("have" if word == "has" else term_of(word) or word for word in kept)
        return cls(tuple(terms), negations % 2 == 1)

    @property
    def stem(self) -> str:
        """What a statement and its plain negation have in common."""
        return " ".join(self.terms)

    @property
    def keywords(self) -> list[str]:
        distinct = dict.fromkeys(term[:40] for term in self.terms if term not in LINKING_WORDS)
        return list(distinct)[:_MOST_KEYWORDS]

    @property
    def labels(self) -> dict[str, str]:
        """The numbers that name a subject, by what they number: "server 2 is up", but not "over 2 died"."""
        parts = _NUMBERED_NAME.sub(r"\1 \2", self.stem).split()
        return {
            noun: number
            for index, (noun, number, after) in enumerate(zip(parts, parts[1:], parts[2:], strict=False))
            if number[0].isdigit()
            and noun not in LINKING_WORDS | _AMOUNTS
            and (index == 0 or after in _VERBS)
        }
