"""Contradictions by meaning: embeddings propose, and a judge confirms. Both results are kept."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from oracle.beliefs.wording import are_siblings
from oracle.language.wording import Wording
from oracle.ledger import Ledger
from oracle.ledger.belief_search import judged_pairs, keep_pairs, keep_vectors, vectors_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

LEAST_SIMILARITY = 0.5
LEAST_CONTRADICTION = 0.9
_MOST_JUDGED = 8
_BATCH = 256


class Models(Protocol):
    @property
    def name(self) -> str:
        """Changes with the models, as stored results are kept under it."""

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One row of length 1 for each text."""

    def contradiction(self, premise: str, hypothesis: str) -> float:
        """The probability that the premise contradicts the hypothesis."""


class Meaning:
    def __init__(self, ledger: Ledger, models: Models) -> None:
        self._ledger = ledger
        self._models = models

    def contradicting(self, text: str, belief: int | None, pool: Mapping[int, str]) -> set[int]:
        """Those of the pool that contradict the text. `belief` is the text's own id, if it has one."""
        if not pool:
            return set()
        known = judged_pairs(self._ledger, self._models.name, belief)
        nearest = self._nearest(text, belief, pool)
        new = {other: self._contradicts(text, pool[other]) for other in nearest if other not in known}
        if new and belief is not None:
            keep_pairs(self._ledger, self._models.name, belief, new)
        return {other for other, contradicts in (known | new).items() if contradicts}

    def _contradicts(self, one: str, other: str) -> bool:
        if are_siblings(Wording.of(one), Wording.of(other)):
            return False
        # A real contradiction holds both ways round, which a model's slip seldom does.
        pairs = ((one, other), (other, one))
        return all(self._models.contradiction(*pair) >= LEAST_CONTRADICTION for pair in pairs)

    def _nearest(self, text: str, belief: int | None, pool: Mapping[int, str]) -> list[int]:
        own = self._models.embed([text])[0] if belief is None else self._vectors({belief: text})[belief]
        similarity: dict[int, float] = {}
        ids = list(pool)
        for start in range(0, len(ids), _BATCH):
            vectors = self._vectors({other: pool[other] for other in ids[start : start + _BATCH]})
            similarity |= {other: float(vector @ own) for other, vector in vectors.items()}
        near = [other for other in ids if similarity[other] >= LEAST_SIMILARITY]
        return sorted(near, key=lambda other: -similarity[other])[:_MOST_JUDGED]

    def _vectors(self, texts: Mapping[int, str]) -> "dict[int, NDArray[np.float32]]":
        import numpy as np

        stored = vectors_of(self._ledger, self._models.name, texts)
        if missing := [belief for belief in texts if belief not in stored]:
            embedded = self._models.embed([texts[belief] for belief in missing]).astype("<f2")
            new = {belief: vector.tobytes() for belief, vector in zip(missing, embedded, strict=True)}
            keep_vectors(self._ledger, self._models.name, new)
            stored |= new
        return {belief: np.frombuffer(data, "<f2").astype(np.float32) for belief, data in stored.items()}
