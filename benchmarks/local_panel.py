"""The local panel on the first 100 claims of AVeriTeC, beside the same checkpoints in `transformers`.

Both sides are `verifyme eval`, so they read the same pairs by the same rules, and only the runtime differs.
Times are those that `eval` reports, which leave out the loading of models.
"""

import functools
import itertools
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from benchmarks.commands import VERIFYME, metered
from benchmarks.figures import Figure
from tests.support import ROOT, SHARED_DATA

TORCH_PYTHON = ROOT / ".tools" / "torch" / "bin" / "python"
MIB_A_GB = 1e9 / 2**20


def measure(claims: int = 100) -> Iterator[Figure]:
    source = SHARED_DATA / "averitec.jsonl"
    if not source.is_file() or not TORCH_PYTHON.is_file():
        sys.exit(f"The local panel's benchmark needs {source}, and torch, which `make bench` installs.")
    with tempfile.TemporaryDirectory() as name, source.open("rb") as lines:
        folder = Path(name)
        (folder / "claims.jsonl").write_bytes(b"".join(itertools.islice(lines, claims)))
        # Listed, so that no key in the environment brings in a hosted judge.
        (folder / "verifyme.toml").write_text(_local_judges())
        arguments, env = ("eval", folder / "claims.jsonl", "--json"), {"VERIFYME_HOME": name}
        print("The local panel, and then the same in transformers", file=sys.stderr)
        run = metered(VERIFYME, *arguments, cwd=folder, env=env)
        in_torch = metered(
            sys.executable, __file__, *arguments, cwd=folder, env=env | {"PYTHONPATH": str(ROOT)}
        )
    ours, plain = json.loads(run.output), json.loads(in_torch.output)
    if not ours["n"] == plain["n"] == claims or not ours["coverage"] or not plain["coverage"]:
        sys.exit("A panel did not judge every claim.")
    times = f"{ours['seconds_per_claim']:.2f} s a claim against {plain['seconds_per_claim']:.2f} s"
    speed = plain["seconds_per_claim"] / ours["seconds_per_claim"]
    yield Figure("Local panel: speed beside `transformers`", speed, "at least", 2.5, times)
    gap = round(100 * abs(ours["accuracy"] - plain["accuracy"]), 6)
    accuracies = f"{ours['accuracy']:.0%} against {plain['accuracy']:.0%}"
    yield Figure("Local panel: points of accuracy apart", gap, "at most", 1, accuracies)
    yield Figure("Local panel: peak memory in GB", run.peak_mib / MIB_A_GB, "at most", 4, "the whole process")


def _local_judges() -> str:
    from oracle.judges.local import DEFAULT_MODELS

    return "".join(f'[[judges]]\nprovider = "local"\nmodel = "{model}"\n' for model in DEFAULT_MODELS)


class TorchNetwork:
    """Stands in for one judge's ONNX graph."""

    _one_pair_at_a_time = threading.Lock()

    def __init__(self, repository: str, revision: str, question: str) -> None:
        command = [TORCH_PYTHON, Path(__file__).with_name("torch_models.py"), repository, revision, question]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.logits("The model has loaded.", "The model can answer.")

    def logits(self, premise: str, hypothesis: str) -> tuple[float, ...]:
        with self._one_pair_at_a_time:
            print(json.dumps([premise, hypothesis]), file=self._process.stdin, flush=True)
            return tuple(json.loads(self._process.stdout.readline()))


def _run_in_torch() -> None:
    from oracle.cli.main import main
    from oracle.judges.local import runtime

    load_graph = runtime.load

    @functools.cache
    def load(model, *, offline):
        if model.family == "onnx":
            return load_graph(model, offline=offline)
        question = runtime.T5_QUESTION if model.family == "t5" else ""
        return TorchNetwork(model.repository, model.revision, question)

    with mock.patch.object(runtime, "load", load):
        main()


if __name__ == "__main__":
    _run_in_torch()
