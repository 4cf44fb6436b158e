"""From a model's signals to the chance that each answer is right, and the file that keeps a fit."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oracle.core.errors import ConfigError, NewerFormatError
from oracle.core.reply import Answer
from oracle.files import read_text, write_durably
from oracle.judges.local.catalog import Model

CALIBRATION_FORMAT = 1
SIGNALS = ("constant", "entail_odds", "contradict_odds", "remoteness", "dispute", "length", "negation")
BUILT_IN = Path(__file__).with_name("fitted")


@dataclass(frozen=True, slots=True)
class Calibration:
    """A weight for each signal, in the log odds of TRUE and of FALSE against UNVERIFIABLE."""

    true: tuple[float, ...]
    false: tuple[float, ...]
    threshold: int

    def chances(self, signals: Sequence[float]) -> dict[Answer, float]:
        scores = {
            answer: sum(weight * signal for weight, signal in zip(weights, signals, strict=True))
            for answer, weights in ((Answer.TRUE, self.true), (Answer.FALSE, self.false))
        } | {Answer.UNVERIFIABLE: 0}
        odds = {answer: math.exp(score - max(scores.values())) for answer, score in scores.items()}
        return {answer: value / sum(odds.values()) for answer, value in odds.items()}

    def named(self) -> dict[str, object]:
        return {
            "threshold": self.threshold,
            "true": dict(zip(SIGNALS, self.true, strict=True)),
            "false": dict(zip(SIGNALS, self.false, strict=True)),
        }


def calibration_path(folder: Path, model: Model) -> Path:
    """The revision is in the name, as a fit says nothing about other weights."""
    return folder / f"{model.name}-{model.revision[:12]}.json"


def write_calibration(path: Path, calibration: Calibration) -> None:
    fields = {"format": CALIBRATION_FORMAT, **calibration.named()}
    write_durably(path, (json.dumps(fields, indent=2) + "\n").encode())


def read_calibration(path: Path) -> Calibration:
    try:
        fields = json.loads(read_text(path))
        if fields["format"] > CALIBRATION_FORMAT:
            raise NewerFormatError(str(path), fields["format"], CALIBRATION_FORMAT)
        # A signal that a later release adds has no weight in an earlier fit.
        true, false = (
            tuple(float(fields[side].get(name, 0)) for name in SIGNALS) for side in ("true", "false")
        )
        if all(abs(weight) < 1000 for weight in true + false) and 50 <= fields["threshold"] <= 100:
            return Calibration(true, false, int(fields["threshold"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise ConfigError(f"{path} is damaged. Run verifyme calibrate again, or verifyme calibrate --reset.")
