"""How well each passage matches a claim: BM25, with a bonus for phrases and for the page around it."""

import itertools
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.core.evidence import Passage, unarchived
from oracle.language.stems import term_of, terms
from oracle.language.words import spelt_words

_SATURATION = 0.6
_LENGTH_PENALTY = 0.4
_NAME_WEIGHT = 1.3
_PHRASE_WEIGHT = 0.25
_TITLE_COUNT = 0.5
_PAGE_SHARE = 0.3
# Counted as off the topic. Among a few results that are all on it, its words would seem worthless.
_UNSEEN_PASSAGES = 200


@dataclass(frozen=True, slots=True)
class Match:
    """`coverage` is the share of the query's weight that the passage, or its title, holds."""

    passage: Passage
    position: int
    score: float
    coverage: float
    shared_terms: int


class Index:
    """Read-only once built, so threads may share it.

    It holds each passage's terms as one string, and a search scans them. A table of where each term
    stands would take over ten times the text's size.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._size = len(passages) + _UNSEEN_PASSAGES
        self._pages = [sys.intern(page_of(passage)) or position for position, passage in enumerate(passages)]
        self._title_terms = {title: frozenset(terms(title or "")) for title in {p.title for p in passages}}
        self._sequences = []
        lengths = []
        for passage in passages:
            own = terms(passage.text)
            self._sequences.append(f" {'  '.join(own)} ".encode())
            lengths.append(len(own))
        mean = max(1, sum(lengths)) / max(1, len(lengths))
        self._damping = [_SATURATION * (1 + _LENGTH_PENALTY * (length / mean - 1)) for length in lengths]

    def search(self, query: str) -> list[Match]:
        """Every passage that shares a term with the query, best first."""
        holders = {term: self._counts(term) for term in set(terms(query))}
        weights = self._weights(query, holders)
        scores: dict[int, float] = defaultdict(float)
        covered: dict[int, float] = defaultdict(float)
        shared: Counter[int] = Counter()
        page_scores: dict[str | int, float] = defaultdict(float)
        for term, weight in weights.items():
            counts = holders[term]
            shared.update(counts.keys())
            for position, count in counts.items():
                scores[position] += weight * count * (1 + _SATURATION) / (count + self._damping[position])
                covered[position] += weight
            for page in {self._pages[position] for position in counts}:
                page_scores[page] += weight
        for first, second in dict.fromkeys(itertools.pairwise(terms(query))):
            phrase = f" {first}  {second} ".encode()
            for position in holders[first].keys() & holders[second].keys():
                if phrase in self._sequences[position]:
                    scores[position] += _PHRASE_WEIGHT * min(weights[first], weights[second])
        total = sum(weights.values())
        matches = [
            Match(
                self._passages[position],
                position,
                ((1 - _PAGE_SHARE) * score + _PAGE_SHARE * page_scores[self._pages[position]]) / total,
                covered[position] / total,
                shared[position],
            )
            for position, score in scores.items()
        ]
        return sorted(matches, key=lambda match: (-match.score, match.position))

    def _counts(self, term: str) -> dict[int, float]:
        """How often each passage that has the term has it, by position."""
        counts: dict[int, float] = {}
        if titles := {title for title, own in self._title_terms.items() if term in own}:
            counts = {
                at: _TITLE_COUNT for at, passage in enumerate(self._passages) if passage.title in titles
            }
        found = map(bytes.count, self._sequences, itertools.repeat(f" {term} ".encode()))
        counts.update((position, count) for position, count in enumerate(found) if count)
        return counts

    def _weights(self, query: str, counts: dict[str, dict[int, float]]) -> dict[str, float]:
        weights = {}
        for word in spelt_words(query):
            if term := term_of(word):
                holders = len(counts[term])
                rarity = math.log(1 + (self._size - holders + 0.5) / (max(holders, 1) + 0.5))
                weights[term] = rarity * (_NAME_WEIGHT if word[0].isupper() else 1)
        return weights


def page_of(passage: Passage) -> str:
    """The address without what differs between links to one page. Empty if there is none."""
    address = unarchived(passage.url or "")
    if not passage.is_public:
        return address
    return address.partition("#")[0].partition("://")[2].removeprefix("www.").rstrip("/")
