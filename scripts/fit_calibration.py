"""Fit the built-in calibration of the local judges, and print its cross-validated scores.

    python scripts/fit_calibration.py DATA_FOLDER [--write]

DATA_FOLDER holds the three public sets that docs/quality.md names. A run takes about 45 minutes of CPU.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from oracle.cli.scoring import print_table
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.ballot import Ballot
from oracle.core.consensus import tally
from oracle.core.evidence import Evidence
from oracle.evaluation.cases import Case, pooled_passages, read_cases
from oracle.evaluation.fitting import Example, fit, held_out
from oracle.evaluation.metrics import summarise
from oracle.evaluation.tables import decimal, findings, score_table
from oracle.evaluation.trials import Prediction, Trial
from oracle.evidence.providers.local import PoolProvider
from oracle.judges.local import DEFAULT_MODELS, local_judge
from oracle.judges.local.calibration import (
    BUILT_IN,
    SIGNALS,
    Calibration,
    calibration_path,
    write_calibration,
)
from oracle.judges.local.judge import LocalJudge
from oracle.wiring.evidence import build_researcher

OTHER_FIELDS = Path(__file__).parent.parent / "tests" / "local" / "other_fields.jsonl"
# FEVER-Symmetric has twice the rows of the other public sets.
WEIGHTS = {"averitec": 1.0, "factcheck_gpt": 1.0, "fever_symmetric": 0.5, "other_fields": 1.0}
THRESHOLD = 71
OTHER_SHUFFLES = range(1, 21)
PULL_TO_ZERO = 1
PRIOR = Calibration((0.0,) * len(SIGNALS), (0.0,) * len(SIGNALS), THRESHOLD)

Row = tuple[str, Case, Evidence]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the fits that the package ships")
    arguments = parser.parse_args()
    judges = [local_judge(model, BUILT_IN) for model in DEFAULT_MODELS]
    rows = read_rows(arguments.data)
    examples = {judge.name: [example_of(judge, row) for row in rows] for judge in judges}
    if arguments.write:
        for judge in judges:
            fitted = fit(examples[judge.name], PRIOR, PULL_TO_ZERO)
            write_calibration(calibration_path(BUILT_IN, judge.checkpoint), fitted)
    others = [cross_validated(rows, examples, seed) for seed in OTHER_SHUFFLES]
    for name, trials in cross_validated(rows, examples, seed=0).items():
        summary = summarise(trials)
        print(f"\n{name}: ECE of all verdicts {decimal(summary['ece_all'])}")
        print_table([row[:-2] for row in score_table(summary)])
        print(*findings(summary), sep="\n")
        print_spread([shuffled[name] for shuffled in others])


def cross_validated(rows: list[Row], examples: dict[str, list[Example]], seed: int) -> dict[str, list[Trial]]:
    """The trials of each set. `seed` shuffles the claims into folds."""
    unseen = {
        judge: list(zip(own, held_out(own, PRIOR, PULL_TO_ZERO, seed), strict=True))
        for judge, own in examples.items()
    }
    trials = defaultdict(list)
    for at, row in enumerate(rows):
        trials[row[0]].append(trial(row, {judge: own[at] for judge, own in unseen.items()}))
    return trials


def print_spread(shuffles: list[list[Trial]]) -> None:
    firm = [[one for one in trials if one.verdict.answer.is_firm] for trials in shuffles]
    coverages = [len(answered) / len(shuffles[0]) for answered in firm]
    precisions = [fmean(one.verdict.answer is one.label for one in answered) for answered in firm]
    for name, values in (("coverage", coverages), ("precision", precisions)):
        print(f"Other shuffles, {name}: mean {fmean(values):.1%}, {min(values):.1%} to {max(values):.1%}")


def read_rows(folder: Path) -> list[Row]:
    """Each set with its own evidence, and then AVeriTeC by search, which is scored but never fitted on."""
    sets = {
        name: read_cases(OTHER_FIELDS if name == "other_fields" else folder / f"{name}.jsonl")[0]
        for name in WEIGHTS
    }
    pool = PoolProvider(pooled_passages(sets["averitec"]))
    researcher = build_researcher(Settings(), Environment({}), providers=[pool])
    given = [(name, case, case.evidence(researcher)) for name, cases in sets.items() for case in cases]
    return given + [("averitec --search", case, researcher.gather(case.claim)) for case in sets["averitec"]]


def example_of(judge: LocalJudge, row: Row) -> Example:
    name, case, evidence = row
    # Our own set has four claims on each text.
    group = evidence.passages[0].text if name == "other_fields" else case.claim.text
    return Example(judge.read(case.claim, evidence.passages), case.label, group, WEIGHTS.get(name, 0))


def trial(row: Row, fits: dict[str, tuple[Example, Calibration]]) -> Trial:
    _, case, _ = row
    opinions = {judge: example.reading.opinion(own) for judge, (example, own) in fits.items()}
    ballots = [Ballot(judge, opinion.answer, opinion.confidence) for judge, opinion in opinions.items()]
    verdict = tally(ballots)
    return Trial(
        case.claim.text,
        case.label,
        Prediction(verdict.answer, None if verdict.rejected else verdict.confidence),
        {ballot.judge: Prediction(ballot.answer, ballot.confidence) for ballot in ballots},
    )


if __name__ == "__main__":
    main()
