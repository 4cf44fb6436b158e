"""Judges that run on this machine, with no key. Importing this loads no model and no heavy library."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from oracle.judges.local.catalog import DEBERTA_BASE, DEFAULT_MODELS, EMBEDDER, find_model
from oracle.judges.local.store import is_downloaded

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from oracle.judges.local.judge import LocalJudge

__all__ = [
    "DEFAULT_MODELS",
    "embed",
    "embedder_is_downloaded",
    "entailment",
    "entailment_is_downloaded",
    "local_judge",
]


def local_judge(model: str, home: Path, *, offline: bool = False) -> "LocalJudge":
    """A judge that loads its model on first use. `home` holds the user's own calibration, if any."""
    from oracle.judges.local.judge import LocalJudge

    return LocalJudge(find_model(model), home, offline=offline)


def entailment(premise: str, hypothesis: str, *, offline: bool = False) -> tuple[float, float, float]:
    """The small DeBERTa's uncalibrated probabilities of entail, neutral and contradict."""
    from oracle.judges.local.runtime import load

    logits = load(DEBERTA_BASE, offline=offline).logits(premise, hypothesis)
    entail, neutral, contradict = (math.exp(logit - max(logits)) for logit in logits)
    total = entail + neutral + contradict
    return entail / total, neutral / total, contradict / total


def entailment_is_downloaded() -> bool:
    return is_downloaded(DEBERTA_BASE)


def embed(texts: Sequence[str], *, offline: bool = False) -> "NDArray[np.float32]":
    """A unit vector of 384 numbers for each text, as the rows of a matrix."""
    from oracle.judges.local.runtime import load

    return load(EMBEDDER, offline=offline).embed(texts)


def embedder_is_downloaded() -> bool:
    return is_downloaded(EMBEDDER)
