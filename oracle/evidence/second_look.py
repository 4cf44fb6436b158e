"""Joining what a second search found to the evidence that did not decide."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.evidence.admission import Domains
from oracle.evidence.copies import Fingerprint
from oracle.evidence.selection import Budget, best_found
from oracle.language.stems import terms


def new_passages(
    claim: Claim,
    topics: Sequence[str],
    results: Sequence[Passage],
    seen: Sequence[Passage],
    budget: Budget,
    domains: Domains,
) -> Iterator[Passage]:
    """The pieces that bear on the claim or on a topic, each one's best first, and that repeat nothing."""
    # The passages that were seen are likely to rank first again.
    wide = Budget(2 * budget.characters, 2 * budget.passages, 2 * budget.per_origin)
    rankings = [best_found(about, results, wide, domains) for about in (*map(Claim, topics), claim)]
    claim_terms = frozenset(terms(claim.text))
    known = [Fingerprint.of(passage.text, claim_terms) for passage in seen]
    origins: list[str] = []
    for passage in (passage for row in zip_longest(*rankings) for passage in row if passage):
        fingerprint = Fingerprint.of(passage.text, claim_terms)
        if origins.count(passage.origin) < budget.per_origin and not any(map(fingerprint.repeats, known)):
            known.append(fingerprint)
            origins.append(passage.origin)
            yield passage


def joined(
    seen: Sequence[Passage], quoted: Collection[Passage], new: Sequence[Passage], budget: Budget
) -> tuple[Passage, ...]:
    """Within the budget. What a judge quoted stays, so that no side of a conflict is lost."""
    # The record keeps the first prompt, so it must go on counting as one that holds the user's files.
    private = [passage for passage in seen if not passage.is_public][:1]
    half = (budget.passages + 1) // 2
    wanted = [*(passage for passage in seen if passage in quoted), *private, *new[:half], *seen, *new]
    kept: list[Passage] = []
    room = budget
    for passage in wanted:
        if passage not in kept and room.passages and len(passage.text) <= room.characters:
            kept.append(passage)
            room = replace(room, characters=room.characters - len(passage.text), passages=room.passages - 1)
    if not any(passage in kept for passage in new):
        return tuple(seen)
    return tuple(passage for passage in (*seen, *new) if passage in kept)
