"""Resolved questions as labelled cases, and the panel's scores on them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from oracle.claimfiles.rows import ClaimRow
from oracle.claimfiles.tables import column_key, stream_table
from oracle.core.errors import InputError
from oracle.core.outcomes import read_outcome
from oracle.core.question import INVALID
from oracle.core.reply import GarbledReplyError
from oracle.core.resolution import ResolutionStatus, status_of
from oracle.core.text import one_line
from oracle.evaluation.cases import Case, cases_of
from oracle.evaluation.metrics import Scores, wilson
from oracle.evaluation.tables import Table
from oracle.evaluation.trials import Prediction, Trial
from oracle.markets.asking import stream_question_file
from oracle.markets.resolving import if_not_open

CONFIDENT = 90
LEGEND = (
    "Answered counts an outcome or INVALID, and precision is the share of those that are right, with its 95% "
    f"interval. Unanimous takes only answers that every judge gave, at a confidence of {CONFIDENT} or more. "
    "The baseline always gives the commonest label. A search made today can find how a market ended, so "
    "these figures flatter a panel that must answer on the day."
)


def holds_questions(path: Path, encoding: str | None) -> bool:
    """Whether its rows have a question and a label, and no claim."""
    with suppress(InputError):
        first = next((row for row in stream_table(path, encoding, "question")[0] if not row.error), None)
        return (
            first is not None
            and {"question", "claim"} & set(map(column_key, first.cells)) == {"question"}
            and len(first.cells) > 1
        )
    return False


def read_cases(path: Path, encoding: str | None) -> tuple[list[Case], list[str]]:
    rows = list(stream_question_file(path, encoding))
    if all(row.cell("label") is None for row in rows):
        raise InputError(f"{path} has no labels. Add a column named label, with each question's outcome.")
    return cases_of(path, rows, _case)


def _case(row: ClaimRow) -> Case:
    if row.claim is None or row.claim.question is None:
        raise InputError(row.error)
    if early := if_not_open(row.claim.question):
        raise InputError(f"{early.reasons[0]} Correct resolves_after, or take the row out.")
    # A spreadsheet gives a date as midnight.
    label = "" if row.cell("label") is None else str(row.cell("label")).removesuffix(" 00:00:00")
    with suppress(GarbledReplyError):
        answer, outcome = read_outcome(row.claim.question, label)
        if answer.is_firm or outcome == INVALID:
            return Case(row.line, row.claim, answer, row.given, outcome)
    raise InputError(f'The label is "{one_line(label, 40)}". Write the question\'s outcome, or INVALID.')


def summarise(trials: Sequence[Trial]) -> Scores:
    """The panel's scores, with those of its unanimous answers, of each judge and of the baseline inside."""
    commonest = Counter((trial.label, trial.outcome) for trial in trials).most_common(1)[0][0]
    baseline = Prediction(commonest[0], None, outcome=commonest[1])
    sure = [trial.verdict if _is_sure(trial) else Prediction(None, None) for trial in trials]
    statuses = Counter(status_of(_is_firm(trial.verdict), trial.verdict.outcome) for trial in trials)
    return {
        **_score(trials, [trial.verdict for trial in trials]),
        "statuses": {status.value: statuses[status] for status in ResolutionStatus},
        "unanimous": _score(trials, sure),
        "judges": [
            {"judge": name, **_score(trials, [trial.ballots[name] for trial in trials])}
            for name in trials[0].ballots
        ],
        "baseline": {"answer": baseline.outcome, **_score(trials, [baseline] * len(trials))},
        "mistakes": [
            {
                "question": trial.claim,
                "label": trial.outcome,
                "outcome": trial.verdict.outcome,
                "quote": trial.quote,
            }
            for trial in trials
            if _is_answer(trial.verdict) and trial.verdict.outcome != trial.outcome
        ],
    }


def _is_firm(call: Prediction) -> bool:
    return bool(call.answer and call.answer.is_firm)


def _is_answer(call: Prediction) -> bool:
    return _is_firm(call) or call.outcome == INVALID


def _is_sure(trial: Trial) -> bool:
    agreed = all(ballot.outcome == trial.verdict.outcome for ballot in trial.ballots.values())
    return agreed and (trial.verdict.confidence or 0) >= CONFIDENT


def _score(trials: Sequence[Trial], calls: Sequence[Prediction]) -> Scores:
    hits = [
        call.outcome == trial.outcome for trial, call in zip(trials, calls, strict=True) if _is_answer(call)
    ]
    return {
        "n": len(trials),
        "answered": len(hits),
        "wrong": len(hits) - sum(hits),
        "accuracy": sum(hits) / len(trials),
        "coverage": len(hits) / len(trials),
        "precision": sum(hits) / len(hits) if hits else None,
        "precision_interval": wilson(sum(hits), len(hits)),
    }


def score_table(summary: Scores) -> Table:
    def row(name: str, scores: Scores) -> list[str]:
        interval = scores["precision_interval"]
        precision = f"{scores['precision']:.0%} ({interval[0]:.0%} to {interval[1]:.0%})" if interval else "-"
        return [name, str(scores["answered"]), str(scores["wrong"]), precision, f"{scores['accuracy']:.0%}"]

    return [
        ["", "Answered", "Wrong", "Precision", "Right of all"],
        row("Panel", summary),
        row("Unanimous", summary["unanimous"]),
        *(row(judge["judge"], judge) for judge in summary["judges"]),
        row(f"Baseline ({one_line(summary['baseline']['answer'], 20)})", summary["baseline"]),
    ]
