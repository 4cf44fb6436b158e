"""Choosing the few passages that the judges see."""

import functools
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.evidence.admission import Domains
from oracle.evidence.copies import Fingerprint
from oracle.evidence.pieces import cut, has_rows
from oracle.evidence.ranking import Index, Match
from oracle.facts.excerpts import table_excerpts
from oracle.language.stems import terms
from oracle.language.table_rows import parse_row

_MIN_COVERAGE = 0.25
_MANY_TERMS = 4
_MIN_SHARE_OF_BEST = 0.5
_AMPLE_COVERAGE = 0.5
_MAX_CANDIDATES = 200


@dataclass(frozen=True, slots=True)
class Budget:
    characters: int = 8000
    passages: int = 6
    per_origin: int = 3


def best_found(claim: Claim, results: Sequence[Passage], budget: Budget, domains: Domains) -> list[Passage]:
    """The pieces of search results that bear on the claim, best first, with no origin or copy repeated."""
    trusted_first = sorted(results, key=lambda result: -domains.weight(result.url))
    pages = list(_without_copied_pages(claim, trusted_first))
    pieces = [piece for page in pages for piece in cut(page)]
    found = Index(pieces).search(claim.text)
    weighted = [replace(match, score=match.score * domains.weight(match.passage.url)) for match in found]
    # Weights come first, or a distrusted page could set a bar that the trusted ones miss.
    matches = relevant(sorted(weighted, key=lambda match: -match.score))
    distinct = _distinct(claim, (match.passage for match in matches), budget.per_origin)
    # Only a page that is on the topic may bring its tables.
    origins = {match.passage.url for match in matches}
    return _after_the_rows(claim, [page for page in pages if page.url in origins], distinct, budget)


def best_given(claim: Claim, given: Sequence[Passage], budget: Budget) -> list[Passage]:
    """All of the user's evidence, in order, if it fits. Otherwise its best pieces."""
    unique = _unique(tuple(given))
    if sum(len(passage.text) for passage in unique) <= budget.characters:
        return list(unique)
    pieces, index = _indexed(unique)
    matches = index.search(claim.text)
    # The user chose these files, so the judges see something of them even if few words match.
    ranked = [match.passage for match in relevant(matches) or matches[:1]] or pieces[:1]
    return _after_the_rows(claim, unique, _distinct(claim, ranked, budget.passages), budget)


def _after_the_rows(
    claim: Claim, whole: Sequence[Passage], ranked: Iterable[Passage], budget: Budget
) -> list[Passage]:
    """First the rows of tables that the claim needs, which no budget cuts, and then the best other pieces."""
    excerpts = table_excerpts(claim.text, whole)
    if not excerpts:
        return _within(ranked, budget)
    taken = {
        (excerpt.origin, cell[0])
        for excerpt in excerpts
        for line in excerpt.text.split("\n", 50)
        for cell in (parse_row(line) or ())[:1]
    }
    used = min(budget.characters // 2, sum(len(excerpt.text) for excerpt in excerpts))
    rest = replace(
        budget, characters=budget.characters - used, passages=max(1, budget.passages - len(excerpts))
    )
    others = (_without_rows(piece, taken) for piece in ranked)
    return excerpts + _within((piece for piece in others if piece), rest)


def _without_rows(piece: Passage, tables: Collection[tuple[str, str]]) -> Passage | None:
    """What is left of a piece beside the rows of these tables, each known by its origin and first column."""
    if not has_rows(piece):
        return piece
    lines = piece.text.split("\n")
    kept = [
        line for line in lines if not (cells := parse_row(line)) or (piece.origin, cells[0][0]) not in tables
    ]
    return replace(piece, text="\n".join(kept)) if any(line.endswith(".") for line in kept) else None


@functools.lru_cache(maxsize=2)
def _unique(given: tuple[Passage, ...]) -> tuple[Passage, ...]:
    firsts: dict[bytes, Passage] = {}
    for passage in given:
        # Line by line, as the words of a long file take many times its size.
        words = hashlib.sha256()
        for line in re.finditer(r"\S.*", passage.text):
            words.update(f"{' '.join(line[0].split())} ".encode())
        if passage.text and not passage.text.isspace():
            firsts.setdefault(words.digest(), passage)
    return tuple(firsts.values())


@functools.lru_cache(maxsize=2)
def _indexed(passages: tuple[Passage, ...]) -> tuple[list[Passage], Index]:
    """Kept, as a file of claims is often checked against one long document."""
    pieces = [piece for passage in passages for piece in cut(passage)]
    return pieces, Index(pieces)


def relevant(matches: list[Match]) -> list[Match]:
    """Those near the best, and none if none holds much of the claim."""
    if not any(map(_is_on_topic, matches)):
        return []
    # A page that repeats a false claim matches it best. The truth lacks the wrong details, and must stay.
    return [
        match
        for match in matches[:_MAX_CANDIDATES]
        if match.score >= _MIN_SHARE_OF_BEST * matches[0].score or match.coverage >= _AMPLE_COVERAGE
    ]


def _is_on_topic(match: Match) -> bool:
    """No passage holds much of a long claim, so there several shared terms will do."""
    return match.coverage >= _MIN_COVERAGE / (2 if match.shared_terms >= _MANY_TERMS else 1)


def _without_copied_pages(claim: Claim, pages: Sequence[Passage]) -> Iterator[Passage]:
    """Done before cutting, or two pieces of one page could pass for two origins."""
    claim_terms = frozenset(terms(claim.text))
    kept: list[tuple[str, Fingerprint]] = []
    for page in pages:
        fingerprint, origin = Fingerprint.of(page.text, claim_terms), page.origin
        if not any(origin != other and fingerprint.repeats(earlier) for other, earlier in kept):
            kept.append((origin, fingerprint))
            yield page


def _distinct(claim: Claim, ranked: Iterable[Passage], per_origin: int) -> Iterator[Passage]:
    claim_terms = frozenset(terms(claim.text))
    kept: list[Fingerprint] = []
    taken: Counter[str] = Counter()
    for passage in ranked:
        if taken[passage.origin] < per_origin:
            fingerprint = Fingerprint.of(passage.text, claim_terms)
            if not any(map(fingerprint.repeats, kept)):
                kept.append(fingerprint)
                taken[passage.origin] += 1
                yield passage


def _within(ranked: Iterable[Passage], budget: Budget) -> list[Passage]:
    chosen: list[Passage] = []
    room = budget.characters
    for passage in ranked:
        if len(passage.text) <= room:
            chosen.append(passage)
            room -= len(passage.text)
            if len(chosen) == budget.passages:
                break
    return chosen
