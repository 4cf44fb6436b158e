"""Telling a copy of a text from a second witness."""

from dataclasses import dataclass

from oracle.core.text import sentences
from oracle.evidence.pieces import DENIAL
from oracle.evidence.terms import is_negation, is_number, spelt_words, term_of

_SHINGLE_WORDS = 3
_COPIED_SHARE = 0.6
_NEAR_WORDS = 3


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """A text's wording, and what each of its sentences about the claim says."""

    shingles: frozenset[int]
    statements: frozenset[frozenset[str]]

    @classmethod
    def of(cls, text: str, claim_terms: frozenset[str]) -> "Fingerprint":
        statements = (_statement(sentence, claim_terms) for sentence in sentences(text))
        return cls(shingles(text), frozenset(filter(None, statements)))

    def repeats(self, other: "Fingerprint") -> bool:
        """Whether this adds nothing to `other`. A copy with a figure or a "not" changed is news."""
        share = max(share_in(self.shingles, other.shingles), share_in(other.shingles, self.shingles))
        return share >= _COPIED_SHARE and self.statements <= other.statements


def shingles(text: str) -> frozenset[int]:
    words = spelt_words(text.casefold())
    starts = range(max(1, len(words) - _SHINGLE_WORDS + 1))
    return frozenset(hash(tuple(words[at : at + _SHINGLE_WORDS])) for at in starts)


def share_in(part: frozenset[int], whole: frozenset[int]) -> float:
    return len(part & whole) / len(part)


def _statement(sentence: str, claim_terms: frozenset[str]) -> frozenset[str]:
    """The claim's terms in a sentence that has half of them, with its denials and the figures beside them."""
    words = spelt_words(sentence)
    terms = list(map(term_of, words))
    shared = claim_terms.intersection(terms)
    if len(shared) < max(1, len(claim_terms) / 2):
        return frozenset()
    marks = {"not"} if any(map(is_negation, words)) else set()
    marks |= {denial.lower() for denial in DENIAL.findall(sentence)}
    if any(map(is_number, claim_terms)):
        marks |= {
            term
            for at, term in enumerate(terms)
            if is_number(term) and not shared.isdisjoint(terms[max(0, at - _NEAR_WORDS) : at + _NEAR_WORDS])
        }
    return shared | marks
