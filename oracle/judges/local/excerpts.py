"""The choice of what the judges read: a digest of the best statements, and the best few in their context."""

import functools
import math
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.core.evidence import Passage
from oracle.judges.local import embed
from oracle.judges.local.statements import Statement, find_statements
from oracle.judges.local.wording import key_terms, reports_speech

DIGEST_CHARACTERS = 1000
WINDOW_CHARACTERS = 320
WINDOWS = 3
_EMBEDDED_STATEMENTS = 24
_MAX_TITLE_WORDS = 6
_SHARED_TERMS_WEIGHT = 0.5
_WINDOW_SHARE = 0.7
_DIGEST_SHARE = 0.4

_choosing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`statements` are those in `text`, the most relevant first."""

    text: str
    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Excerpts:
    """`similarity` is the cosine between the claim and its nearest statement."""

    digest: Excerpt
    windows: tuple[Excerpt, ...]
    similarity: float


def choose_excerpts(claim: str, passages: Sequence[Passage], *, offline: bool) -> Excerpts | None:
    """None if the passages assert nothing that the judges can read."""
    # The judges ask at the same moment, and only the first should do the work.
    with _choosing:
        return _choose(claim, tuple(passages), offline)


@functools.lru_cache(maxsize=32)
def _choose(claim: str, passages: tuple[Passage, ...], offline: bool) -> Excerpts | None:
    found = find_statements(passages, keep_hearsay=reports_speech(claim))
    first_of_its_text = {statement.text: statement for statement in reversed(found)}
    statements = [statement for statement in found if first_of_its_text[statement.text] is statement]
    if not statements:
        return None
    scores, similarity = _relevance(claim, statements, passages, offline)
    ranked = sorted(scores, key=lambda at: -scores[at])
    best = max(scores[ranked[0]], 0)

    def excerpt(chosen: set[int]) -> Excerpt:
        by_passage: dict[int, list[str]] = {}
        for at in sorted(chosen):
            by_passage.setdefault(statements[at].passage, []).append(statements[at].text)
        text = " ".join(_titled(" ".join(texts), passages[number]) for number, texts in by_passage.items())
        return Excerpt(
            text, tuple(statements[at] for at in sorted(chosen, key=lambda at: -scores.get(at, 0)))
        )

    def fill(chosen: set[int], candidates: Sequence[int], limit: int) -> set[int]:
        for at in candidates:
            if sum(len(statements[other].text) for other in chosen | {at}) <= limit:
                chosen = chosen | {at}
        return chosen

    def beside(at: int) -> list[int]:
        near = (other for other in (at - 1, at + 1) if 0 <= other < len(statements))
        return [other for other in near if statements[other].passage == statements[at].passage]

    windows: list[set[int]] = []
    for at in ranked:
        wanted = not windows or (len(windows) < WINDOWS and scores[at] >= _WINDOW_SHARE * best)
        if wanted and not any(at in window for window in windows):
            windows.append(fill({at}, beside(at), WINDOW_CHARACTERS))
    relevant = [at for at in ranked if scores[at] >= _DIGEST_SHARE * best]
    context = [other for at in relevant for other in beside(at)]
    digest = fill(windows[0], [*relevant, *context], DIGEST_CHARACTERS)
    return Excerpts(excerpt(digest), tuple(map(excerpt, windows)), similarity)


def _relevance(
    claim: str, statements: Sequence[Statement], passages: Sequence[Passage], offline: bool
) -> tuple[dict[int, float], float]:
    """Meaning plus shared rare words, for the statements that share the most words with the claim."""
    texts = [_titled(statement.text, passages[statement.passage]) for statement in statements]
    wanted = key_terms(claim)
    terms = [key_terms(text) & wanted for text in texts]
    counts = Counter(term for found in terms for term in found)
    weights = {term: math.log(1 + len(texts) / (1 + counts[term])) for term in wanted}
    total = math.fsum(weights.values()) or 1
    shared = [math.fsum(weights[term] for term in found) / total for found in terms]
    candidates = sorted(range(len(texts)), key=lambda at: -shared[at])[:_EMBEDDED_STATEMENTS]
    vectors = embed([claim, *(texts[at] for at in candidates)], offline=offline)
    cosines = dict(zip(candidates, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    return {at: cosines[at] + _SHARED_TERMS_WEIGHT * shared[at] for at in candidates}, max(cosines.values())


def _titled(text: str, passage: Passage) -> str:
    """A short title says who "she" is. A long one is a headline, which may repeat a rumour."""
    title = passage.title or ""
    is_name = len(title.split()) <= _MAX_TITLE_WORDS and not set(title) & set("?:!./")
    return f"{title}: {text}" if is_name and key_terms(title) - key_terms(text) else text
