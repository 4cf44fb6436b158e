"""Telling a copy of a text from a second witness."""

from collections.abc import Iterator
from dataclasses import dataclass

from oracle.evidence.pieces import DENIAL
from oracle.language.negation import is_negated
from oracle.language.sentences import sentences
from oracle.language.stems import is_number, term_of
from oracle.language.words import spelt_words

_SHINGLE_WORDS = 3
_COPIED_SHARE = 0.6
_VERBATIM_SHARE = 0.9
# Two writers may hit on the same short sentence by chance.
_SHORTEST_VERBATIM = 8
_NEAR_WORDS = 3


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """A text's wording; the wording of its sentences about the claim; and what those say."""

    wording: frozenset[int]
    core: frozenset[int]
    statements: frozenset[frozenset[str]]

    @classmethod
    def of(cls, text: str, claim_terms: frozenset[str]) -> "Fingerprint":
        about = {unit: said for unit in _units(text) if (said := _statement(unit, claim_terms))}
        denials = {frozenset({"not", denial.lower()}) for denial in DENIAL.findall(text)}
        core = frozenset[int]().union(*map(shingles, about))
        return cls(shingles(text), core, frozenset({*about.values(), *denials}))

    def repeats(self, other: "Fingerprint") -> bool:
        """Whether this adds nothing to `other`. A copy with a figure changed or a denial added is news."""
        if not self.statements <= other.statements:
            return False
        return share_in(self.wording, other.wording) >= _COPIED_SHARE or (
            len(self.core) >= _SHORTEST_VERBATIM and share_in(self.core, other.wording) >= _VERBATIM_SHARE
        )


def shingles(text: str) -> frozenset[int]:
    words = spelt_words(text.casefold())
    starts = range(max(1, len(words) - _SHINGLE_WORDS + 1))
    return frozenset(hash(tuple(words[at : at + _SHINGLE_WORDS])) for at in starts)


def share_in(part: frozenset[int], whole: frozenset[int]) -> float:
    return len(part & whole) / len(part)


def _units(text: str) -> Iterator[str]:
    """The sentences, a question being joined to its answer."""
    remaining = iter(sentences(text))
    for sentence in remaining:
        yield f"{sentence} {next(remaining, '')}" if sentence.endswith("?") else sentence


def _statement(unit: str, claim_terms: frozenset[str]) -> frozenset[str]:
    """The claim's terms in a sentence that has several, with its negation and the figures that matter."""
    words = spelt_words(unit)
    terms = list(map(term_of, words))
    shared = claim_terms.intersection(terms)
    if not shared or len(shared) < min(3, len(claim_terms) / 2):
        return frozenset()
    about_figures = any(map(is_number, claim_terms))
    figures = {
        term
        for at, term in enumerate(terms)
        if is_number(term)
        and (about_figures or shared & {*terms[max(0, at - _NEAR_WORDS) : at + _NEAR_WORDS]})
    }
    return shared | figures | ({"not"} if is_negated(unit) or "without" in words else set())
