"""How well each passage matches a claim: BM25, with a bonus for phrases and for the page around it."""

import itertools
import math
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
    """Read-only once built, so threads may share it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._size = len(passages) + _UNSEEN_PASSAGES
        self._pages = [page_of(passage) or str(position) for position, passage in enumerate(passages)]
        self._counts: dict[str, dict[int, float]] = defaultdict(dict)
        self._sequences = []
        lengths = []
        for position, passage in enumerate(passages):
            own = terms(passage.text)
            for term in terms(passage.title or ""):
                self._counts[term][position] = _TITLE_COUNT
            for term, count in Counter(own).items():
                self._counts[term][position] = count
            self._sequences.append(f" {' '.join(own)} ")
            lengths.append(len(own))
        mean = max(1, sum(lengths)) / max(1, len(lengths))
        self._damping = [_SATURATION * (1 + _LENGTH_PENALTY * (length / mean - 1)) for length in lengths]

    def search(self, query: str) -> list[Match]:
        """Every passage that shares a term with the query, best first."""
        weights = self._weights(query)
        scores: dict[int, float] = defaultdict(float)
        covered: dict[int, list[float]] = defaultdict(list)
        page_scores: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            counts = self._counts.get(term, {})
            for position, count in counts.items():
                scores[position] += weight * count * (1 + _SATURATION) / (count + self._damping[position])
                covered[position].append(weight)
            for page in {self._pages[position] for position in counts}:
                page_scores[page] += weight
        for first, second in dict.fromkeys(itertools.pairwise(terms(query))):
            for position in self._counts.get(first, {}).keys() & self._counts.get(second, {}).keys():
                if f" {first} {second} " in self._sequences[position]:
                    scores[position] += _PHRASE_WEIGHT * min(weights[first], weights[second])
        total = sum(weights.values())
        matches = [
            Match(
                self._passages[position],
                position,
                ((1 - _PAGE_SHARE) * score + _PAGE_SHARE * page_scores[self._pages[position]]) / total,
                sum(covered[position]) / total,
                len(covered[position]),
            )
            for position, score in scores.items()
        ]
        return sorted(matches, key=lambda match: (-match.score, match.position))

    def _weights(self, query: str) -> dict[str, float]:
        weights = {}
        for word in spelt_words(query):
            if term := term_of(word):
                holders = len(self._counts.get(term, ()))
                rarity = math.log(1 + (self._size - holders + 0.5) / (max(holders, 1) + 0.5))
                weights[term] = rarity * (_NAME_WEIGHT if word[0].isupper() else 1)
        return weights


def page_of(passage: Passage) -> str:
    """The address without what differs between links to one page. Empty if there is none."""
    address = unarchived(passage.url or "")
    if not passage.is_public:
        return address
    return address.partition("#")[0].partition("://")[2].removeprefix("www.").rstrip("/")
