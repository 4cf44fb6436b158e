"""The figures. Each is a fraction, or None where there is nothing to count."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracle.core.reply import Answer
from oracle.evaluation.trials import Prediction, Trial

Scores = dict[str, Any]
Interval = tuple[float, float]
Bet = tuple[int, bool]
"""A stated confidence, and whether the answer was right."""

FAILED = "FAILED"
_ANSWERS = list(Answer)
_RESAMPLES = 1000
_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Bin:
    count: int
    confidence: float
    right: float


def summarise(trials: Sequence[Trial]) -> Scores:
    """The panel's scores, with each judge's and the baseline's inside."""
    labels = [trial.label for trial in trials]
    calls = {name: [trial.ballots[name] for trial in trials] for name in trials[0].ballots}
    verdicts = [trial.verdict for trial in trials]
    judges = [{"judge": name, **score(labels, calls[name])} for name in calls]
    best = max(judges, key=lambda judge: judge["accuracy"])["judge"]
    commonest = max(_ANSWERS, key=labels.count)
    found = [trial.found for trial in trials if trial.found is not None]
    return {
        **score(labels, verdicts),
        "judges": judges,
        "baseline": {"answer": commonest, **score(labels, [Prediction(commonest, None)] * len(labels))},
        "over_best_judge": {"judge": best, **_gain(labels, verdicts, calls[best])},
        "shared_errors": _shared_errors(labels, calls),
        "evidence_found": _mean(found),
    }


def score(labels: Sequence[Answer], calls: Sequence[Prediction]) -> Scores:
    """`precision` and `ece` are of the TRUE and FALSE answers; `ece_all` takes in UNVERIFIABLE too."""
    pairs = list(zip(labels, calls, strict=True))
    right = [call.answer is label for label, call in pairs]
    firm = [call.answer is label for label, call in pairs if call.answer and call.answer.is_firm]
    confusion = Counter((label, call.answer or FAILED) for label, call in pairs)
    columns = [*_ANSWERS, FAILED]
    matrix = np.array([[confusion[label, answer] for answer in columns] for label in _ANSWERS])
    costs = [call.cost_usd for call in calls]
    return {
        "n": len(pairs),
        "accuracy": _mean(right),
        "accuracy_interval": wilson(sum(right), len(right)),
        "macro_f1": float(_macro_f1(matrix)),
        "macro_f1_interval": _middle_95(_macro_f1(_resampled(matrix))),
        "coverage": len(firm) / len(pairs),
        "precision": _mean(firm),
        "precision_interval": wilson(sum(firm), len(firm)),
        "precision_by_answer": {
            answer: _mean([label is answer for label, call in pairs if call.answer is answer])
            for answer in (Answer.TRUE, Answer.FALSE)
        },
        "ece": calibration_error(bets(labels, calls)),
        "ece_all": calibration_error(bets(labels, calls, firm_only=False)),
        "confusion": {label: {answer: confusion[label, answer] for answer in columns} for label in _ANSWERS},
        "seconds_per_claim": _mean([call.seconds for call in calls]),
        "cost_usd_per_claim": None if None in costs else _mean([cost or 0 for cost in costs]),
    }


def bets(labels: Sequence[Answer], calls: Sequence[Prediction], *, firm_only: bool = True) -> list[Bet]:
    return [
        (call.confidence, call.answer is label)
        for label, call in zip(labels, calls, strict=True)
        if call.answer and call.confidence is not None and (call.answer.is_firm or not firm_only)
    ]


def reliability(placed: Sequence[Bet]) -> list[Bin]:
    """Ten bins of equal width, without the empty ones."""
    bins = []
    for _, members in itertools.groupby(sorted(placed), key=lambda bet: min(bet[0] // 10, 9)):
        confidences, right = zip(*members, strict=True)
        bins.append(Bin(len(right), sum(confidences) / 100 / len(right), sum(right) / len(right)))
    return bins


def calibration_error(placed: Sequence[Bet]) -> float | None:
    gaps = [found.count * abs(found.confidence - found.right) for found in reliability(placed)]
    return sum(gaps) / len(placed) if placed else None


def precision_by_coverage(placed: Sequence[Bet], total: int) -> list[tuple[float, float]]:
    """Coverage and precision as the least confidence that is accepted comes down."""
    points, count, right = [], 0, 0
    for _, members in itertools.groupby(sorted(placed, reverse=True), key=lambda bet: bet[0]):
        outcomes = [was_right for _, was_right in members]
        count, right = count + len(outcomes), right + sum(outcomes)
        points.append((count / total, right / count))
    return points


def wilson(successes: int, total: int) -> Interval | None:
    """The 95% interval of a share."""
    if not total:
        return None
    centre = successes + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(successes * (total - successes) / total + _Z_95**2 / 4)
    return max(0, (centre - reach) / (total + _Z_95**2)), min(1, (centre + reach) / (total + _Z_95**2))


def _macro_f1(matrices: NDArray[Any]) -> Any:
    """Over the labels that occur, for one confusion matrix or a stack of them."""
    actual, answered = matrices.sum(axis=-1), matrices.sum(axis=-2)[..., : len(_ANSWERS)]
    f1 = 2 * np.diagonal(matrices, axis1=-2, axis2=-1) / np.maximum(actual + answered, 1)
    return f1.sum(axis=-1) / (actual > 0).sum(axis=-1)


def _resampled(counts: NDArray[Any]) -> NDArray[Any]:
    """The bootstrap: drawing claims again is drawing their table's cells again."""
    draws = np.random.default_rng(0).multinomial(counts.sum(), counts.ravel() / counts.sum(), _RESAMPLES)
    return draws.reshape(_RESAMPLES, *counts.shape)


def _middle_95(samples: NDArray[Any]) -> Interval:
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    return low, high


def _gain(labels: Sequence[Answer], panel: Sequence[Prediction], judge: Sequence[Prediction]) -> Scores:
    """The panel's accuracy less the judge's, claim by claim."""
    steps = Counter(
        (ours.answer is label) - (theirs.answer is label)
        for label, ours, theirs in zip(labels, panel, judge, strict=True)
    )
    draws = _resampled(np.array([steps[1], steps[-1], steps[0]]))
    return {
        "accuracy": (steps[1] - steps[-1]) / len(labels),
        "accuracy_interval": _middle_95((draws[:, 0] - draws[:, 1]) / len(labels)),
    }


def _shared_errors(labels: Sequence[Answer], calls: dict[str, list[Prediction]]) -> Scores:
    """How often two judges give the same wrong answer, and how often independent ones would."""
    wrong = {
        name: [None if call.answer is label else call.answer for label, call in zip(labels, own, strict=True)]
        for name, own in calls.items()
    }
    pairs = []
    for first, second in itertools.combinations(wrong, 2):
        shared = [a is not None and a is b for a, b in zip(wrong[first], wrong[second], strict=True)]
        ours, theirs = (Counter(zip(labels, wrong[name], strict=True)) for name in (first, second))
        by_chance = sum(ours[key] * theirs[key] / labels.count(key[0]) for key in ours if key[1])
        pairs.append({"judges": [first, second], "rate": _mean(shared), "by_chance": by_chance / len(labels)})
    repeated = [
        [answer for answer in _ANSWERS if row.count(answer) > 1] for row in zip(*wrong.values(), strict=True)
    ]
    return {
        "rate": _mean([bool(answers) for answers in repeated]),
        "firm_rate": _mean([any(answer.is_firm for answer in answers) for answers in repeated]),
        "pairs": pairs,
    }


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
