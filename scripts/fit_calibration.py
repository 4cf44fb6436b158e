"""Fit the built-in calibration of the local judges, and score each set by weights that never saw it.

    python scripts/fit_calibration.py DATA_FOLDER [--write]

DATA_FOLDER holds the public sets that docs/quality.md names. A run takes about 30 minutes of CPU.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from oracle.cli.scoring import print_table
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.ballot import Ballot
from oracle.core.consensus import Verdict, tally
from oracle.core.reply import Answer
from oracle.evaluation.cases import read_cases
from oracle.evaluation.fitting import Example, fit
from oracle.judges.local import local_judge
from oracle.judges.local.calibration import (
    BUILT_IN,
    SIGNALS,
    Calibration,
    calibration_path,
    write_calibration,
)
from oracle.judges.local.catalog import DEFAULT_MODELS, JUDGE_MODELS, SMALL_MODELS, Model
from oracle.wiring.evidence import build_researcher

OTHER_FIELDS = Path(__file__).parent.parent / "tests" / "local" / "other_fields.jsonl"
# Each set's weight in a fit. AVeriTeC forbids commercial use, and the tables have five wordings in all.
WEIGHTS = {
    "averitec": 0,
    "factcheck_gpt": 1,
    "fever_symmetric": 0.5,
    "wice": 1,
    "other_fields": 1,
    "tables": 0,
}
THRESHOLD = 65
PULL_TO_ZERO = 1
PRIOR = Calibration((0.0,) * len(SIGNALS), (0.0,) * len(SIGNALS), THRESHOLD)

Readings = dict[str, list[Example]]
"""One judge's, by set."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the fits that the package ships")
    arguments = parser.parse_args()
    readings = {model.name: read_sets(model, arguments.data) for model in JUDGE_MODELS}
    for model in JUDGE_MODELS if arguments.write else ():
        write_calibration(calibration_path(BUILT_IN, model), fit_without(None, readings[model.name]))
    for panel in (DEFAULT_MODELS, SMALL_MODELS):
        print(f"\n{', '.join(panel)}")
        rows = [scores(name, [readings[model] for model in panel]) for name in WEIGHTS]
        print_table([["Set", "Claims", "Coverage", "Precision", "Mean confidence"], *rows])


def read_sets(model: Model, folder: Path) -> Readings:
    judge = local_judge(model.name, BUILT_IN)
    researcher = build_researcher(Settings(), Environment({}), providers=[])
    return {
        name: [
            Example(judge.read(case.claim, case.evidence(researcher).passages), case.label, name, weight)
            for case in read_cases(OTHER_FIELDS if name == "other_fields" else folder / f"{name}.jsonl")[0]
        ]
        for name, weight in WEIGHTS.items()
    }


def fit_without(left_out: str | None, readings: Readings) -> Calibration:
    examples = [one for name, own in readings.items() if name != left_out for one in own]
    return fit([one for one in examples if one.weight and not may_be_mislabelled(one)], PRIOR, PULL_TO_ZERO)


def may_be_mislabelled(example: Example) -> bool:
    """WiCE calls a refuted claim unsupported, so it cannot show that a contradiction was misread."""
    signals = dict(zip(SIGNALS, example.reading.signals, strict=False))
    sees_contradiction = signals and signals["contradict_odds"] > max(signals["entail_odds"], -1)
    return example.group == "wice" and example.label is not Answer.TRUE and bool(sees_contradiction)


def verdicts_on(name: str, panel: Sequence[Readings]) -> list[Verdict]:
    ballots = []
    for seat, readings in enumerate(panel):
        unseen = fit_without(name, readings)
        opinions = (example.reading.opinion(unseen) for example in readings[name])
        ballots.append([Ballot(str(seat), opinion.answer, opinion.confidence) for opinion in opinions])
    return [tally(cast) for cast in zip(*ballots, strict=True)]


def scores(name: str, panel: Sequence[Readings]) -> list[str]:
    labels = [example.label for example in panel[0][name]]
    pairs = zip(verdicts_on(name, panel), labels, strict=True)
    firm = [(verdict, label) for verdict, label in pairs if verdict.answer.is_firm]
    coverage = len(firm) / len(labels)
    if name == "wice":
        # No label of WiCE means FALSE, so only TRUE is scored, and its coverage is of the supported claims.
        firm = [(verdict, label) for verdict, label in firm if verdict.answer is Answer.TRUE]
        coverage = sum(label is Answer.TRUE for _, label in firm) / labels.count(Answer.TRUE)
    right = sum(verdict.answer is label for verdict, label in firm)
    precision, confidence = right / len(firm), fmean(verdict.confidence for verdict, _ in firm)
    return [name, str(len(labels)), f"{coverage:.1%}", f"{precision:.1%} ({right})", f"{confidence:.1f}"]


if __name__ == "__main__":
    main()
