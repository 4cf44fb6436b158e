"""The models that run on this machine, each pinned to one revision."""

from dataclasses import dataclass
from typing import Literal

from oracle.core.errors import ConfigError


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    repository: str
    revision: str
    family: Literal["deberta", "t5", "onnx"]
    megabytes: int

    @property
    def files(self) -> tuple[str, ...]:
        if self.family == "onnx":
            return ("tokenizer.json", "onnx/model.onnx")
        return ("tokenizer.json", "config.json", "model.safetensors")


DEBERTA_LARGE = Model(
    "deberta-large",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "deberta",
    879,
)
DEBERTA_BASE = Model(
    "deberta-base",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "deberta",
    378,
)
FLAN_T5_LARGE = Model(
    "flan-t5-large", "google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", "t5", 3136
)
FLAN_T5_BASE = Model(
    "flan-t5-base", "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", "t5", 994
)
EMBEDDER = Model(
    "all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "onnx", 91
)

JUDGE_MODELS = (DEBERTA_LARGE, DEBERTA_BASE, FLAN_T5_LARGE, FLAN_T5_BASE)
DEFAULT_MODELS = (DEBERTA_LARGE.name, DEBERTA_BASE.name, FLAN_T5_LARGE.name)
SMALL_MODELS = (DEBERTA_LARGE.name, DEBERTA_BASE.name, FLAN_T5_BASE.name)


def find_model(name: str) -> Model:
    """The judge with this short name or repository."""
    for model in JUDGE_MODELS:
        if name.strip().casefold() in (model.name, model.repository.casefold()):
            return model
    known = ", ".join(model.name for model in JUDGE_MODELS)
    raise ConfigError(f'There is no local model "{name}". Set model to one of {known}.')
