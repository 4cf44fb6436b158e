"""Puts labelled claims to a panel, and keeps what it made of each."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from oracle.core.errors import InputError, NewerFormatError
from oracle.core.job import Job, Outcome, OutcomeKind, digest
from oracle.core.quantities import parse_measure, parse_quantity, written
from oracle.core.question import QuestionType
from oracle.core.record import Record
from oracle.core.reply import Answer, Reply
from oracle.evaluation.cases import Case
from oracle.files import explained_write_errors, read_bytes
from oracle.judges.panel import JudgePanel
from oracle.pipeline import Pipeline
from oracle.pipeline.runner import BatchRunner

JOURNAL_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Prediction:
    """The answer of the panel or of one judge. A failed ballot has none, and a rejection no confidence."""

    answer: Answer | None
    confidence: int | None
    seconds: float = 0
    cost_usd: float | None = 0
    outcome: str | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """`found` is the share of the given passages that a search brought back.

    `outcome` is a question's label, with a number in the ballots' unit.
    """

    claim: str
    label: Answer
    verdict: Prediction
    ballots: dict[str, Prediction]
    quote: str = ""
    source: str = ""
    found: float | None = None
    outcome: str | None = None


_SCHEMA = TypeAdapter(Trial)


def trial_of(case: Case, record: Record, seconds: float, cost_usd: Callable[[Reply], float | None]) -> Trial:
    ballots = {
        ballot.judge: Prediction(
            ballot.answer,
            None if ballot.answer is None else ballot.confidence,
            reply.milliseconds / 1000,
            cost_usd(reply),
            ballot.outcome,
        )
        for ballot, reply in zip(record.ballots, record.replies, strict=True)
    }
    costs = list(map(cost_usd, record.all_replies))
    total = None if None in costs else sum(cost or 0 for cost in costs)
    verdict = record.verdict
    call = Prediction(
        verdict.answer, None if verdict.rejected else verdict.confidence, seconds, total, verdict.outcome
    )
    quote, source = next(((quote.text, passage.url or "") for quote, passage in record.citations), ("", ""))
    return Trial(
        case.claim.text,
        case.label,
        call,
        ballots,
        quote,
        source,
        _share_found(case, record),
        _label(case, record),
    )


def _label(case: Case, record: Record) -> str | None:
    question, quantity = case.claim.question, parse_quantity(case.outcome or "")
    if not (question and question.type is QuestionType.NUMBER and quantity):
        return case.outcome
    unit = next((ballot.unit for ballot in record.ballots if ballot.unit), question.terms.unit)
    number = quantity.in_terms_of(parse_measure(unit))
    return case.outcome if number is None else written(number, question.terms.decimals)


def _share_found(case: Case, record: Record) -> float | None:
    if not case.given or not record.evidence.searches:
        return None
    # A long passage comes back in pieces, each with lines from elsewhere in it.
    lines = [max(passage.text.split("\n"), key=len) for passage in record.evidence.passages]
    return sum(any(line in given.text for line in lines) for given in case.given) / len(case.given)


class TrialJournal:
    """The trials of an unfinished run, a line each, as an evaluation leaves nothing in the ledger."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.trials: dict[str, Trial] = {}
        for line in read_bytes(path, max_bytes=None).splitlines() if path.exists() else ():
            try:
                entry = json.loads(line)
                if entry["format"] > JOURNAL_FORMAT:
                    raise NewerFormatError(str(path), entry["format"], JOURNAL_FORMAT)
                self.trials[entry["key"]] = _SCHEMA.validate_python(entry["trial"])
            except (ValueError, KeyError, TypeError):
                continue  # A line that a crash cut short costs one claim, which is judged again.

    def add(self, key: str, trial: Trial) -> None:
        entry = {"format": JOURNAL_FORMAT, "key": key, "trial": _SCHEMA.dump_python(trial, mode="json")}
        with explained_write_errors(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(entry))
        self.trials[key] = trial

    def remove(self) -> None:
        """The next run then judges anew."""
        self._path.unlink(missing_ok=True)


class Evaluation:
    """Judges labelled claims, going on where the journal stops. With `search`, given evidence is hidden."""

    def __init__(
        self,
        pipeline: Pipeline,
        panel: JudgePanel,
        journal: TrialJournal,
        cases: Sequence[Case],
        *,
        search: bool,
    ) -> None:
        self.pipeline, self.journal, self._panel, self._search = pipeline, journal, panel, search
        repeats: Counter[str] = Counter()
        self._cases: dict[str, Case] = {}
        for case in cases:
            content = digest(case.claim.question or case.claim, case.outcome or case.label, case.given)
            repeats[content] += 1
            self._cases[f"{content} {repeats[content]}"] = case
        self.waiting = {key: case for key, case in self._cases.items() if key not in journal.trials}

    @property
    def trials(self) -> list[Trial]:
        """One for each case, but for those that met an outage, which is not an answer."""
        return [self.journal.trials[key] for key in self._cases if key in self.journal.trials]

    def prepare(self) -> None:
        if self.waiting:
            self._panel.prepare()

    def run(self) -> Iterator[Outcome]:
        jobs = (
            (key, Job(case.claim, None if self._search else case.given)) for key, case in self.waiting.items()
        )
        # One at a time, so that a claim's seconds are its own.
        with BatchRunner(self.pipeline, max_concurrency=1) as runner:
            started = time.monotonic()
            for key, outcome in runner.run(jobs):
                if isinstance(outcome, InputError):
                    raise outcome
                if outcome is None:
                    return
                if outcome.record and outcome.kind is not OutcomeKind.OUTAGE:
                    seconds = time.monotonic() - started
                    self.journal.add(
                        key, trial_of(self._cases[key], outcome.record, seconds, self._panel.cost_usd)
                    )
                yield outcome
                started = time.monotonic()
