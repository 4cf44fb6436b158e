"""Turns a checkpoint into an ONNX graph that scores one text, with no need for torch.

After any change in this package, raise `GRAPH_FORMAT` and run `make bench ONLY=local_panel`.
"""

import json
import os
from pathlib import Path

from safetensors import safe_open

from oracle.judges.local.graphs import deberta, t5
from oracle.judges.local.graphs.builder import WEIGHTS_FILE, Array, Builder


def write_graph(family: str, config: Path, checkpoint: Path, folder: Path) -> None:
    """Write `model.onnx` and its weights. The output is the logits of entail, neutral and contradict."""
    build = {"deberta": deberta.build, "t5": t5.build}[family]

    def read(name: str) -> Array:
        # Opened anew each time, or the whole mapped file would come to count as our memory.
        with safe_open(checkpoint, "numpy") as tensors:
            tensor: Array = tensors.get_tensor(name)
        return tensor

    with (
        (folder / WEIGHTS_FILE).open("wb") as weights,
        (folder / "model.onnx").open("wb") as file,
    ):
        graph = Builder(read, weights)
        file.write(graph.finish(build(graph, json.loads(config.read_bytes()))))
        for written in (weights, file):
            written.flush()
            os.fsync(written.fileno())
