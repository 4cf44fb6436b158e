"""The beliefs, with the local models if this machine has them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oracle.beliefs import Beliefs
from oracle.judges.local import embed, entailment
from oracle.judges.local.catalog import DEBERTA_BASE, EMBEDDER
from oracle.judges.local.store import is_downloaded, model_files
from oracle.ledger import Ledger

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MODELS = (EMBEDDER, DEBERTA_BASE)


class LocalModels:
    """Each model is loaded when first needed, and never downloaded."""

    name = "+".join(f"{model.name}@{model.revision[:7]}" for model in _MODELS)

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        return embed(texts, offline=True)

    def contradiction(self, premise: str, hypothesis: str) -> float:
        _, _, contradict = entailment(premise, hypothesis, offline=True)
        return contradict


def build_beliefs(ledger: Ledger, *, keywords: bool = False) -> Beliefs:
    """`keywords` leaves the models out, which saves the seconds that they take to load."""
    has_models = not keywords and all(is_downloaded(model) for model in _MODELS)
    return Beliefs(ledger, LocalModels() if has_models else None)


def download_models() -> None:
    for model in _MODELS:
        model_files(model, offline=False)
