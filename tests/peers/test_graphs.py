"""Each graph that we build, against its checkpoint in float32 `transformers`."""

import subprocess
from contextlib import closing

import numpy as np
import pytest

from benchmarks.float32 import TORCH_PYTHON, TorchNetwork
from oracle.judges.local.catalog import JUDGE_MODELS
from oracle.judges.local.runtime import Network
from tests.support import ROOT

pytestmark = [pytest.mark.models, pytest.mark.timeout(1200)]

DAM = "The Korlan dam, near Łódź, was completed in 1961 and cost $26.2 million."
# Long enough for the distances that share a bucket, with the deciding sentence at either end.
MINUTES = "The committee met on Monday and discussed the budget for the new bridge. " * 12
PAIRS = [
    (DAM, "The Korlan dam was finished in the 1960s."),
    (DAM, "The Korlan dam cost $62.2 million."),
    (DAM, "The Korlan dam was designed by a woman."),
    ("Most trials found no effect, though one found a small gain.", "The drug works."),
    (f"{DAM} {MINUTES}", "The Korlan dam was completed in 1961."),
    (f"{MINUTES}{DAM}", "The Korlan dam was never completed."),
]


def chances(network):
    odds = np.exp([network.logits(*pair) for pair in PAIRS])
    return odds / odds.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("model", JUDGE_MODELS, ids=lambda model: model.name)
def test_a_graph_gives_the_chances_of_its_checkpoint(model):
    subprocess.run(
        ["make", "-s", f"{TORCH_PYTHON.parents[1].relative_to(ROOT)}/.installed"], cwd=ROOT, check=True
    )
    ours = chances(Network(model, offline=False))
    with closing(TorchNetwork(model)) as checkpoint:
        exact = chances(checkpoint)
    assert len(set(exact.argmax(axis=1))) > 1
    assert ours == pytest.approx(exact, abs=0.1)
    assert np.abs(ours - exact).mean() < 0.02
