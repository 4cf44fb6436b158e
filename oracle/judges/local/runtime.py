"""Running the models on ONNX Runtime. Each is loaded once in a process, and any thread may use it."""

import os
import re
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from oracle.core.text import storable
from oracle.judges.local.catalog import Model
from oracle.judges.local.store import damaged, model_files

Logits = tuple[float, float, float]
"""For entail, neutral and contradict."""

MAX_TOKENS = 512
_MAX_HYPOTHESIS_TOKENS = 256
_MAX_EMBEDDED_TOKENS = 256
# No token is this long, so cutting here first only saves the tokenizer work.
_CHARACTERS_A_TOKEN = 20
_SPECIAL_TOKEN = re.compile(r"(?:\[|</?)(CLS|SEP|PAD|MASK|UNK|s|pad|unk|extra_id_\d+)[\]>]")
T5_QUESTION = (
    'Based on the paragraph above can we conclude that "{}"?\n\n'
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)

_loaded: dict[Model, "Network"] = {}
_loading: dict[Model, threading.Lock] = {}


def load(model: Model, *, offline: bool) -> "Network":
    with _loading.setdefault(model, threading.Lock()):
        if model not in _loaded:
            _loaded[model] = Network(model, offline=offline)
        return _loaded[model]


class Network:
    def __init__(self, model: Model, *, offline: bool) -> None:
        tokenizer, graph = model_files(model, offline=offline)
        self._family = model.family
        # One run already uses every core, and each further run would take its own memory.
        self._running = threading.Lock()
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(graph, _options(), ["CPUExecutionProvider"])
        except MemoryError:
            raise
        except Exception as error:  # Neither library has a base class for its errors.
            raise damaged(model) from error

    def logits(self, premise: str, hypothesis: str) -> Logits:
        """How the premise bears on the hypothesis. A long premise loses its end."""
        if self._family == "t5":
            question = self._tokens(T5_QUESTION.format(hypothesis), _MAX_HYPOTHESIS_TOKENS + 64)
            ids = [*self._tokens(premise, MAX_TOKENS - len(question) - 1), *question, self._special("</s>")]
            inputs = {"distances": _t5_distances(len(ids))}
        else:
            start, end = self._special("[CLS]"), self._special("[SEP]")
            second = self._tokens(hypothesis, _MAX_HYPOTHESIS_TOKENS)
            ids = [start, *self._tokens(premise, MAX_TOKENS - len(second) - 3), end, *second, end]
            inputs = _deberta_distances(len(ids))
        entail, neutral, contradict = self._run({"ids": np.array(ids, np.int32), **inputs})[0].tolist()
        return entail, neutral, contradict

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text: the mean of its tokens' states."""
        vectors = np.empty((len(texts), self._session.get_outputs()[0].shape[-1]), np.float32)
        start, end = self._special("[CLS]"), self._special("[SEP]")
        for row, text in enumerate(texts):
            ids = np.array([[start, *self._tokens(text, _MAX_EMBEDDED_TOKENS - 2), end]], np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            mean = self._run(inputs)[0].mean(axis=0)
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors

    def _tokens(self, text: str, limit: int) -> list[int]:
        # A "[SEP]" or "</s>" in a page is text, and must not end the premise.
        plain = _SPECIAL_TOKEN.sub(r"\1", " ".join(text.split())[: limit * _CHARACTERS_A_TOKEN])
        return self._tokenizer.encode(
            storable(plain),
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=Truncation(limit),
        ).ids

    def _special(self, token: str) -> int:
        found = self._tokenizer.token_to_id(token)
        assert found is not None
        return found

    def _run(self, inputs: dict[str, Any]) -> NDArray[np.float32]:
        with self._running:
            output: NDArray[np.float32] = self._session.run(None, inputs)[0]
        return output


def _options() -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    options.intra_op_num_threads = int(chosen) if chosen.isdecimal() else min(cores, 8)
    # The judges run side by side, so a thread that waits must give up its core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Plans are made for one length of text, and the next text has another.
    options.enable_mem_pattern = False
    return options


def _offsets(length: int) -> NDArray[np.int64]:
    """For each pair of tokens, the place of `row - column` among all the distances in order."""
    return np.asarray(np.subtract.outer(np.arange(length), np.arange(length)) + length - 1)


def _deberta_distances(length: int) -> dict[str, NDArray[np.int32]]:
    """Distances up to 128 have a bucket each, and longer ones share buckets on a log scale."""
    distance = np.arange(1 - length, length)
    far = np.ceil(np.log(np.maximum(abs(distance), 128) / 128) / np.log(511 / 128) * 127) + 128
    bucket = np.where(abs(distance) <= 128, distance, np.sign(distance) * far) + 256
    used, places = np.unique(bucket.clip(0, 511).astype(np.int32), return_inverse=True)
    return {"buckets": used, "distances": places.astype(np.int32)[_offsets(length)]}


def _t5_distances(length: int) -> NDArray[np.int32]:
    """Sixteen buckets in each direction: eight exact, and eight on a log scale up to 128."""
    distance = np.arange(1 - length, length)
    far = np.minimum(8 + np.floor(2 * np.log2(np.maximum(abs(distance), 8) / 8)), 15)
    bucket = np.where(abs(distance) < 8, abs(distance), far) + 16 * (distance < 0)
    return np.asarray(bucket[_offsets(length)], np.int32)
