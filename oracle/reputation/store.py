"""Reputation on the ledger: record outcomes, and read scores and their history."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace

from oracle.core.errors import InputError
from oracle.core.text import one_line, storable
from oracle.ledger import Ledger
from oracle.ledger.backlog import Reader, drain, write_alone
from oracle.ledger.reputation import (
    ScoredStatement,
    Status,
    all_totals,
    save_totals,
    statements_of,
    totals_of,
    was_verified,
)
from oracle.ledger.schema import now
from oracle.ledger.track_records import TrackRecord, track_records
from oracle.redaction import redact
from oracle.reputation.authors import score_assertions
from oracle.reputation.quick import ScoreCache
from oracle.reputation.score import Score, Totals, recency, score_of
from oracle.reputation.subjects import AGENT, AUTHOR, split_subject
from oracle.reputation.totals import added, apply_statement

MOST_WEIGHT = 10.0
_REPEAT_WINDOW = datetime.timedelta(hours=1)
_LONGEST_TEXT = 500


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    """A point in a subject's history, with the totals just after it. A reset has no `outcome`."""

    at: datetime.datetime
    outcome: ScoredStatement | None
    totals: Totals

    @property
    def score(self) -> Score:
        return score_of(self.totals, self.at.timestamp())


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
        and lifts no tier, if it weighs under 1 or repeats the `text` of another within an hour.
        """
        statement = _checked(subject, source, status, weight, at, text)
        with write_alone(self._ledger, Reader.SCORES) as connection:
            for earlier in statements_of(connection, subject, statement.source):
                # A correction keeps its time, so reading an old transcript again undoes no reset.
                statement = replace(statement, at=earlier.at)
                if replace(earlier, is_easy=False) == statement:
                    return
            is_easy = statement.status is Status.VERIFIED and (
                weight < 1 or (bool(statement.text) and was_verified(connection, statement, _REPEAT_WINDOW))
            )
            apply_statement(connection, replace(statement, is_easy=is_easy))
        self._cache.forget(subject)

    def reset(self, subject: str) -> None:
        """Give the subject a newcomer's score. Its history stays, and no longer counts."""
        self._catch_up(subject)
        with write_alone(self._ledger, Reader.SCORES) as connection:
            save_totals(connection, subject, split_subject(subject)[1], Totals(), now())
        self._cache.forget(subject)

    def totals(self, subject: str) -> Totals:
        self._catch_up(subject)
        with self._ledger.read() as connection:
            return Totals(*totals_of(connection, subject)[0])

    def score(self, subject: str, *, at: datetime.datetime | None = None) -> Score:
        """The score now, or at a later time if nothing else happens. A stranger has a newcomer's."""
        return score_of(self.totals(subject), (at or now()).timestamp())

    def scores(self, *, name: str | None = None) -> dict[str, Score]:
        """The score of each subject with a record, or of those with this name, the highest first."""
        self._catch_up()
        stored, time = all_totals(self._ledger, name and storable(name)), now().timestamp()
        found = {subject: score_of(Totals(*totals), time) for subject, totals in stored.items()}
        return dict(sorted(found.items(), key=lambda entry: (-entry[1].points, entry[0])))

    def history(self, subject: str) -> list[HistoryEntry]:
        """Oldest first, with each outcome as it stands after corrections."""
        self._catch_up(subject)
        with self._ledger.read() as connection:
            _, reset_at = totals_of(connection, subject)
            events = [(it.at, it) for it in statements_of(connection, subject)]
        resets = [(reset_at, None)] if reset_at else []
        return replay(sorted([*events, *resets], key=lambda event: event[0]))

    def faults(self, subject: str) -> list[HistoryEntry]:
        """The contradicted outcomes since any reset, those that weigh most today first."""
        weighed: list[tuple[float, HistoryEntry]] = []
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


def replay(events: Iterable[tuple[datetime.datetime, ScoredStatement | None]]) -> list[HistoryEntry]:
    """The history that these outcomes and resets make, in their order."""
    steps, totals = [], Totals()
    for at, outcome in events:
        totals = added(totals, outcome) if outcome else Totals()
        steps.append(HistoryEntry(at, outcome, totals))
    return steps


def _checked(
    subject: str, source: str, status: str, weight: float, at: datetime.datetime | None, text: str
) -> ScoredStatement:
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
    return ScoredStatement(subject, storable(source), Status(status), weight, time, shown)
