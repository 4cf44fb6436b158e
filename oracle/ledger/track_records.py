"""Each judge's track record and use of tokens, derived from the records."""

import datetime
import logging
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from oracle.core.errors import InputError
from oracle.core.record import parse_record
from oracle.core.reply import Reply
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

_TOKENS = ("input_tokens", "output_tokens")
_USER = ("judge", "provider", "model")
judge_usage = sa.Table(
    "judge_usage",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    *(sa.Column(name, sa.Text, primary_key=True) for name in _USER),
    *(sa.Column(name, sa.BigInteger, nullable=False) for name in _TOKENS),
)


def track_records(ledger: Ledger) -> list[TrackRecord]:
    """One for each judge that any record names, up to date."""
    drain(ledger, Reader.JUDGES, _tally)
    return [TrackRecord(*row) for row in ledger.rows(judge_tallies.select().order_by(judge_tallies.c.judge))]


def token_usage(ledger: Ledger, *, since: datetime.date) -> list[Reply]:
    """For each judge and model, one reply with all the tokens that it has used from that UTC day on."""
    drain(ledger, Reader.JUDGES, _tally)
    sums = (sa.func.sum(column) for column in judge_usage.c[_TOKENS])
    query = sa.select(*judge_usage.c[_USER], *sums).where(judge_usage.c.day >= since)
    return [
        Reply(judge, provider, model, input_tokens=int(read), output_tokens=int(written))
        for judge, provider, model, read, written in ledger.rows(query.group_by(*judge_usage.c[_USER]))
    ]


def _tally(connection: sa.Connection, record_hashes: list[str]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    usage: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    query = sa.select(records.c.record_hash, records.c.data).where(records.c.record_hash.in_(record_hashes))
    for record_hash, data in connection.execute(query).all():
        try:
            record = parse_record(data)
        except InputError as error:
            log.warning("The record %s is left out of the track records. %s", record_hash, error)
            continue
        for reply in record.all_replies:
            if reply.input_tokens or reply.output_tokens:
                used = usage[record.judged_at.date(), reply.judge, reply.provider, reply.model]
                used.update(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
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
        _add(connection, judge_tallies, {"judge": judge}, tally)
    for key, used in usage.items():
        _add(connection, judge_usage, dict(zip(("day", *_USER), key, strict=True)), used)


def _add(connection: sa.Connection, table: sa.Table, key: dict[str, object], counts: Counter[str]) -> None:
    sums = {name: table.c[name] + count for name, count in counts.items()}
    upsert(connection, table, {**key, **counts}, sums)
