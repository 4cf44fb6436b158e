"""Each judge's track record, derived from the records."""

import logging
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from oracle.core.errors import InputError
from oracle.core.record import parse_record
from oracle.ledger.backlog import Reader, drain
from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata, upsert
from oracle.ledger.verdicts import records

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class TrackRecord:
    """`outages` are among the `failures`. `compared` counts its answers where the panel had a majority."""

    judge: str
    ballots: int
    failures: int
    outages: int
    compared: int
    agreed: int
    quotes: int
    invented_quotes: int

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    def to_json(self) -> dict[str, object]:
        return asdict(self) | {"agreement": self.agreement}


_COUNTS = [field.name for field in fields(TrackRecord)[1:]]
judge_tallies = sa.Table(
    "judge_tallies",
    metadata,
    sa.Column("judge", sa.Text, primary_key=True),
    *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
)


def track_records(ledger: Ledger) -> list[TrackRecord]:
    """One for each judge that any record names, up to date."""
    drain(ledger, Reader.JUDGES, _tally)
    return [TrackRecord(*row) for row in ledger.rows(judge_tallies.select().order_by(judge_tallies.c.judge))]


def _tally(connection: sa.Connection, record_hashes: list[str]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    query = sa.select(records.c.record_hash, records.c.data).where(records.c.record_hash.in_(record_hashes))
    for record_hash, data in connection.execute(query).all():
        try:
            record = parse_record(data)
        except InputError as error:
            log.warning("The record %s is left out of the track records. %s", record_hash, error)
            continue
        for ballot in record.ballots:
            compared = ballot.answer is not None and not record.verdict.rejected
            tallies[ballot.judge].update(
                ballots=1,
                failures=int(ballot.answer is None),
                outages=int(ballot.down),
                compared=int(compared),
                agreed=int(compared and record.verdict.is_shared_by(ballot)),
                quotes=len(ballot.quotes) + len(ballot.invented_quotes),
                invented_quotes=len(ballot.invented_quotes),
            )
    for judge, tally in tallies.items():
        counts = {name: tally[name] for name in _COUNTS}
        sums = {name: judge_tallies.c[name] + count for name, count in counts.items()}
        upsert(connection, judge_tallies, {"judge": judge, **counts}, sums)
