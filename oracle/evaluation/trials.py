"""What a panel made of one labelled claim, and the journal that lets a stopped run go on."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from oracle.core.errors import NewerFormatError
from oracle.core.record import Record
from oracle.core.reply import Answer, Reply
from oracle.evaluation.cases import Case
from oracle.files import explained_write_errors, read_bytes

JOURNAL_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Call:
    """The answer of the panel or of one judge. A failed ballot has none, and a rejection no confidence."""

    answer: Answer | None
    confidence: int | None
    seconds: float = 0
    cost_usd: float | None = 0


@dataclass(frozen=True, slots=True)
class Trial:
    """`found` is the share of the given passages that a search brought back."""

    claim: str
    label: Answer
    verdict: Call
    ballots: dict[str, Call]
    quote: str = ""
    source: str = ""
    found: float | None = None


_SCHEMA = TypeAdapter(Trial)


def trial_of(case: Case, record: Record, seconds: float, cost_usd: Callable[[Reply], float | None]) -> Trial:
    ballots = {
        ballot.judge: Call(
            ballot.answer,
            None if ballot.answer is None else ballot.confidence,
            reply.milliseconds / 1000,
            cost_usd(reply),
        )
        for ballot, reply in zip(record.ballots, record.replies, strict=True)
    }
    costs = [call.cost_usd for call in ballots.values()]
    total = None if None in costs else sum(cost or 0 for cost in costs)
    verdict = record.verdict
    call = Call(verdict.answer, None if verdict.rejected else verdict.confidence, seconds, total)
    quote, source = next(((quote.text, passage.url or "") for quote, passage in record.citations), ("", ""))
    return Trial(case.claim.text, case.label, call, ballots, quote, source, _share_found(case, record))


def _share_found(case: Case, record: Record) -> float | None:
    if not case.given or not record.evidence.searches:
        return None
    # A long passage comes back in pieces, each with lines from elsewhere in it.
    lines = [max(passage.text.split("\n"), key=len) for passage in record.evidence.passages]
    return sum(any(line in given.text for line in lines) for given in case.given) / len(case.given)


class Journal:
    """The trials of an unfinished run, a line each. It is removed at the end, so the next run judges anew."""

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
        self._path.unlink(missing_ok=True)
