"""The judges' checkpoints in float32 `transformers`. As a program, it runs a script with them."""

import functools
import json
import runpy
import subprocess
import sys
import threading
from pathlib import Path
from unittest import mock

from oracle.judges.local import runtime
from oracle.judges.local.catalog import Model

TORCH_PYTHON = Path(__file__).parents[1] / ".tools" / "torch" / "bin" / "python"


class TorchNetwork:
    """Stands in for one judge's ONNX graph."""

    _one_pair_at_a_time = threading.Lock()

    def __init__(self, model: Model) -> None:
        question = runtime.T5_QUESTION if model.family == "t5" else ""
        script = Path(__file__).with_name("torch_models.py")
        command = [TORCH_PYTHON, script, model.repository, model.revision, question]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.logits("The model has loaded.", "The model can answer.")

    def logits(self, premise: str, hypothesis: str) -> tuple[float, ...]:
        with self._one_pair_at_a_time:
            print(json.dumps([premise, hypothesis]), file=self._process.stdin, flush=True)
            return tuple(json.loads(self._process.stdout.readline()))

    def close(self) -> None:
        self._process.communicate()


def _run(script: str) -> None:
    load_graph = runtime.load

    @functools.cache
    def load(model: Model, *, offline: bool) -> object:
        return load_graph(model, offline=offline) if model.family == "onnx" else TorchNetwork(model)

    with mock.patch.object(runtime, "load", load):
        runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    _run(sys.argv[1])
