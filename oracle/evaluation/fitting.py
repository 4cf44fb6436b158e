"""Fitting a local judge's calibration to labelled claims, and scoring the fit on claims that it never saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oracle.core.reply import Answer
from oracle.evaluation.trials import Prediction
from oracle.judges.local.assessment import Assessment
from oracle.judges.local.calibration import Calibration

FOLDS = 5
_STEPS = 1000


@dataclass(frozen=True, slots=True)
class Example:
    """Examples of one `group` are never split between fitting and scoring."""

    reading: Assessment
    label: Answer
    group: str
    weight: float = 1


def fit(examples: Sequence[Example], prior: Calibration, pull: float) -> Calibration:
    """Multinomial logistic regression. `pull` holds the weights near the prior's, where data are few."""
    read = [example for example in examples if example.reading.signals]
    if not read:
        return prior
    signals = np.array([example.reading.signals for example in read])
    truth = np.array(
        [[example.label is answer for answer in (Answer.TRUE, Answer.FALSE)] for example in read]
    )
    shares = np.array([example.weight for example in read])
    start = np.array([prior.true, prior.false], float)
    weights = start.copy()
    # The curvature is never above this (Böhning, 1992), so each step improves the fit.
    bound = np.kron((np.eye(2) - 1 / 3) / 2, (signals.T * shares) @ signals) + pull * np.eye(start.size)
    step = np.linalg.inv(bound)
    for _ in range(_STEPS):
        odds = np.exp(signals @ weights.T)
        errors = odds / (1 + odds.sum(axis=1, keepdims=True)) - truth
        gradient = (errors.T * shares) @ signals + pull * (weights - start)
        weights -= (step @ gradient.ravel()).reshape(start.shape)
    true, false = weights.round(3).tolist()
    return Calibration(tuple(true), tuple(false), prior.threshold)


def held_out(examples: Sequence[Example], prior: Calibration, pull: float) -> Iterator[Calibration]:
    """For each example, a calibration that was fitted without it or its group."""
    groups = sorted({example.group for example in examples})
    fold = dict(
        zip(groups, (np.random.default_rng(0).permutation(len(groups)) % FOLDS).tolist(), strict=True)
    )
    fits = [
        fit([example for example in examples if fold[example.group] != left_out], prior, pull)
        for left_out in range(FOLDS)
    ]
    return (fits[fold[example.group]] for example in examples)


def call_of(reading: Assessment, calibration: Calibration) -> Prediction:
    opinion = reading.opinion(calibration)
    return Prediction(opinion.answer, opinion.confidence)


def log_loss(examples: Sequence[Example], calibrations: Sequence[Calibration]) -> float:
    """How surprised the calibrations are by the labels, in all. Lower is better."""
    return -math.fsum(
        math.log(max(calibration.chances(example.reading.signals)[example.label], 1e-9))
        for example, calibration in zip(examples, calibrations, strict=True)
        if example.reading.signals
    )
