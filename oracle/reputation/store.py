"""Reputation on the ledger: record outcomes, and read scores and their history."""

import datetime
from dataclasses import dataclass, replace

import sqlalchemy as sa

from oracle.core.errors import InputError
from oracle.core.text import one_line, storable
from oracle.ledger import Ledger
from oracle.ledger.backlog import Reader, drain, write_alone
from oracle.ledger.reputation import outcomes, subjects
from oracle.ledger.schema import now
from oracle.redaction import redact
from oracle.reputation.authors import score_assertions
from oracle.reputation.judges import TrackRecord, track_records
from oracle.reputation.outcomes import (
    Outcome,
    Status,
    apply_outcome,
    outcome_from,
    save_totals,
    stored_outcome,
    subject_row,
    totals_from,
)
from oracle.reputation.quick import ScoreCache
from oracle.reputation.score import Score, Totals, recency, score_of
from oracle.reputation.subjects import AGENT, AUTHOR, split_subject

MOST_WEIGHT = 10.0
_REPEAT_WINDOW = datetime.timedelta(hours=1)
_LONGEST_TEXT = 500


@dataclass(frozen=True, slots=True)
class Step:
    """A point in a subject's history, with the score just after it. A reset has no `outcome`."""

    at: datetime.datetime
    outcome: Outcome | None
    score: Score


class Reputation:
    """Subjects are the keys made by `oracle.reputation.subjects`."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cache = ScoreCache(ledger.home)

    def record(
        self,
        subject: str,
        source: str,
        status: str,
        *,
        weight: float = 1.0,
        at: datetime.datetime | None = None,
        text: str = "",
    ) -> None:
        """Note that a statement was "verified" or "contradicted". `weight` is its severity.

        The same `source` again corrects the outcome, and "unverified" withdraws it. A truth is easy,
        and buys no tier, if it weighs under 1 or repeats the `text` of another within an hour.
        """
        checked = _checked(subject, source, status, weight, at, text)
        with write_alone(self._ledger, Reader.SCORES) as connection:
            earlier = stored_outcome(connection, subject, checked.source)
            # A correction keeps its time, so reading an old transcript again undoes no reset.
            outcome = replace(checked, at=earlier.at) if earlier else checked
            if earlier and replace(earlier, is_easy=False) == outcome:
                return
            is_easy = outcome.status is Status.VERIFIED and (weight < 1 or _is_repeat(connection, outcome))
            apply_outcome(connection, replace(outcome, is_easy=is_easy))
        self._cache.forget(subject)

    def reset(self, subject: str) -> None:
        """Give the subject a newcomer's score. Its history stays, and no longer counts."""
        self._catch_up(subject)
        with write_alone(self._ledger, Reader.SCORES) as connection:
            save_totals(connection, subject, Totals(), reset_at=now())
        self._cache.forget(subject)

    def totals(self, subject: str) -> Totals:
        self._catch_up(subject)
        with self._ledger.read() as connection:
            return totals_from(subject_row(connection, subject))

    def score(self, subject: str, *, at: datetime.datetime | None = None) -> Score:
        """The score now, or at a later time if nothing else happens. A stranger has a newcomer's."""
        return score_of(self.totals(subject), (at or now()).timestamp())

    def scores(self, *, name: str | None = None) -> dict[str, Score]:
        """The score of each subject with a record, or of those with this name, the highest first."""
        self._catch_up()
        query = sa.select(subjects) if name is None else sa.select(subjects).filter_by(name=storable(name))
        time = now().timestamp()
        with self._ledger.read() as connection:
            found = {row.subject: score_of(totals_from(row), time) for row in connection.execute(query)}
        return dict(sorted(found.items(), key=lambda entry: (-entry[1].points, entry[0])))

    def history(self, subject: str) -> list[Step]:
        """Oldest first, with each outcome as it stands after corrections."""
        self._catch_up(subject)
        query = sa.select(outcomes).filter_by(subject=subject).order_by(outcomes.c.at, outcomes.c.source)
        with self._ledger.read() as connection:
            row = subject_row(connection, subject)
            events: list[tuple[datetime.datetime, Outcome | None]] = [
                (stored.at, outcome_from(stored)) for stored in connection.execute(query)
            ]
        if row and row.reset_at:
            events.append((row.reset_at, None))
        steps, totals = [], Totals()
        for at, outcome in sorted(events, key=lambda event: event[0]):
            totals = outcome.added_to(totals) if outcome else Totals()
            steps.append(Step(at, outcome, score_of(totals, at.timestamp())))
        return steps

    def faults(self, subject: str) -> list[Step]:
        """The contradicted outcomes since any reset, those that weigh most today first."""
        weighed: list[tuple[float, Step]] = []
        for step in self.history(subject):
            if step.outcome is None:
                weighed.clear()
            elif step.outcome.status is Status.CONTRADICTED:
                weighed.append((step.outcome.weight * recency((now() - step.at).total_seconds()), step))
        return [step for _, step in sorted(weighed, key=lambda entry: -entry[0])]

    def judges(self) -> list[TrackRecord]:
        return track_records(self._ledger)

    def _catch_up(self, subject: str = "") -> None:
        if split_subject(subject)[0] != AGENT:
            drain(self._ledger, Reader.SCORES, score_assertions)


def _checked(
    subject: str, source: str, status: str, weight: float, at: datetime.datetime | None, text: str
) -> Outcome:
    kind, name, _ = split_subject(subject)
    if kind not in (AGENT, AUTHOR) or not name or storable(subject) != subject:
        raise InputError(f"subject {subject!r} is not usable. Make it with agent_subject or author_subject.")
    if not source:
        raise InputError("source is empty. Give an id that names the statement, so that it counts once.")
    if status not in tuple(Status):
        raise InputError(f"status {status!r} is unknown. Use {', '.join(Status)}.")
    if not 0 <= weight <= MOST_WEIGHT:
        raise InputError(f"weight {weight} is out of range. Give a number from 0 to {MOST_WEIGHT:g}.")
    # A date in the future would never age, and would outlast a reset.
    time = min(at.astimezone(datetime.UTC), now()) if at else now()
    shown = one_line(storable(redact(text)), _LONGEST_TEXT)
    return Outcome(subject, storable(source), Status(status), weight, time, shown)


def _is_repeat(connection: sa.Connection, outcome: Outcome) -> bool:
    same = sa.select(outcomes.c.source).filter_by(
        subject=outcome.subject, status=Status.VERIFIED, text=outcome.text, is_easy=False
    )
    near = outcomes.c.at.between(outcome.at - _REPEAT_WINDOW, outcome.at + _REPEAT_WINDOW)
    others = same.where(near, outcomes.c.source != outcome.source).limit(1)
    return bool(outcome.text) and connection.execute(others).first() is not None
