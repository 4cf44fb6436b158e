"""The choice of what the judges read: the statements nearest to the claim, in their own order."""

import functools
import math
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from oracle.core.evidence import Passage
from oracle.core.text import one_line
from oracle.core.worked import Working
from oracle.judges.local import embed
from oracle.judges.local.names import without_namesakes
from oracle.judges.local.statements import Statement, find_statements
from oracle.language.stems import key_terms

_DIGEST_CHARACTERS = 1000
_CORE_CHARACTERS = 320
_EMBEDDED_STATEMENTS = 24
_MAX_TITLE_WORDS = 6
_SHARED_TERMS_WEIGHT = 0.5
_SHARE_OF_BEST = 0.4
_LEAST_GAIN = 0.03
_RELEVANCE_WEIGHT = 0.25

_Terms = dict[str, float]

_choosing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Digest:
    """`statements` are those in `text`, most relevant first; `similarity` is the nearest one's cosine.

    `namesake` is one of the claim's subject, on which statements were left out.
    """

    text: str
    statements: tuple[Statement, ...]
    similarity: float
    namesake: str | None = None


def build_digest(claim: str, passages: Sequence[Passage], *, offline: bool) -> Digest:
    """Empty, with a similarity of 0, if the passages assert nothing that the judges can read."""
    # Every judge asks for the same one, and only the first should do the work.
    with _choosing:
        return _digest(claim, tuple(passages), offline)


def with_worked_facts(digest: Digest, worked: Working, passages: Sequence[Passage]) -> Digest:
    """The facts come first, each to be quoted by the source of its first operand."""
    facts = [
        Statement(fact.operands[0].passage, fact.quotes(passages)[0], fact.text) for fact in worked.facts
    ]
    text = " ".join([*(fact.text for fact in facts), digest.text])
    return replace(digest, text=text, statements=(*facts, *digest.statements))


@functools.lru_cache(maxsize=32)
def _digest(claim: str, passages: tuple[Passage, ...], offline: bool) -> Digest:
    firsts: dict[str, Statement] = {}
    on_subject, namesake = without_namesakes(claim, find_statements(claim, passages), passages)
    for statement in on_subject:
        firsts.setdefault(statement.text, statement)
    statements = list(firsts.values())
    if not statements:
        return Digest("", (), 0, namesake)
    # A question names the topic of its answer, so it counts here, though the judges may not read it.
    texts = [_titled(one_line(found.quote), passages[found.passage]) for found in statements]
    shared = _shared_terms(claim, texts)
    scores, similarity = _relevance(claim, texts, shared, offline)
    chosen = sorted(_choose(statements, scores, shared))
    by_passage: dict[int, list[str]] = {}
    for at in chosen:
        by_passage.setdefault(statements[at].passage, []).append(statements[at].text)
    text = " ".join(_titled(" ".join(texts), passages[number]) for number, texts in by_passage.items())
    ranked = sorted(chosen, key=lambda at: -scores.get(at, 0))
    alone = (statements[at] for at in ranked)
    titled = (replace(found, text=_titled(found.text, passages[found.passage])) for found in alone)
    return Digest(text, tuple(titled), similarity, namesake)


def _choose(statements: Sequence[Statement], scores: dict[int, float], shared: Sequence[_Terms]) -> set[int]:
    """The best statement with its neighbours, those that add words of the claim, then the other good ones."""
    best = max(scores, key=lambda at: scores[at])
    floor = _SHARE_OF_BEST * max(scores[best], 0)
    good = sorted((at for at in scores if scores[at] >= floor), key=lambda at: -scores[at])
    chosen = {best}

    def fits(at: int, limit: int) -> bool:
        return sum(len(statements[other].text) for other in chosen | {at}) <= limit

    def fill(candidates: Sequence[int], limit: int) -> None:
        for at in candidates:
            if fits(at, limit):
                chosen.add(at)

    def beside(at: int) -> list[int]:
        near = (other for other in (at - 1, at + 1) if 0 <= other < len(statements))
        return [other for other in near if statements[other].passage == statements[at].passage]

    fill(beside(best), _CORE_CHARACTERS)
    # The parts of a long claim stand far apart in a page, and its nearest statements all repeat one of them.
    while True:
        covered = {term for at in chosen for term in shared[at]}
        gains = {
            at: math.fsum(weight for term, weight in terms.items() if term not in covered)
            for at, terms in enumerate(shared)
        }
        useful = [at for at, gain in gains.items() if gain >= _LEAST_GAIN and fits(at, _DIGEST_CHARACTERS)]
        if not useful:
            break
        chosen.add(max(useful, key=lambda at: gains[at] + _RELEVANCE_WEIGHT * scores.get(at, 0)))
    fill([*good, *(other for at in good for other in beside(at))], _DIGEST_CHARACTERS)
    return chosen


def _shared_terms(claim: str, texts: Sequence[str]) -> list[_Terms]:
    """The claim's terms in each text. Rare ones weigh more, and all of the claim's weigh 1."""
    wanted = key_terms(claim)
    terms = [key_terms(text) & wanted for text in texts]
    counts = Counter(term for found in terms for term in found)
    weights = {term: math.log(1 + len(texts) / (1 + counts[term])) for term in wanted}
    total = math.fsum(weights.values()) or 1
    return [{term: weights[term] / total for term in found} for found in terms]


def _relevance(
    claim: str, texts: Sequence[str], shared: Sequence[_Terms], offline: bool
) -> tuple[dict[int, float], float]:
    """Meaning plus shared rare words, for the statements that share the most words with the claim."""
    shares = [math.fsum(terms.values()) for terms in shared]
    candidates = sorted(range(len(texts)), key=lambda at: -shares[at])[:_EMBEDDED_STATEMENTS]
    vectors = embed([claim, *(texts[at] for at in candidates)], offline=offline)
    cosines = dict(zip(candidates, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    return {at: cosines[at] + _SHARED_TERMS_WEIGHT * shares[at] for at in candidates}, max(cosines.values())


def _titled(text: str, passage: Passage) -> str:
    """A short title says who "she" is. A long one is a headline, which may repeat a rumour."""
    title = passage.title or ""
    is_name = len(title.split()) <= _MAX_TITLE_WORDS and not set(title) & set("?:!./")
    return f"{title}: {text}" if is_name and key_terms(title) - key_terms(text) else text
