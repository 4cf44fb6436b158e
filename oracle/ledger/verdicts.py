"""Records, our votes on them, and the rounds that we have seen settled."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from oracle.core.approval import Kind, Proposal, Standing
from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Verdict
from oracle.core.job import Judgement
from oracle.core.record import Record, parse_record
from oracle.core.reply import Answer
from oracle.core.request import Request
from oracle.core.settlement import NO_POLL, CountedVote, Settlement, Tally
from oracle.files import write_durably
from oracle.ledger.asks import Asks
from oracle.ledger.database import Ledger
from oracle.ledger.pending import pending, propose
from oracle.ledger.pins import Pins, pins
from oracle.ledger.schema import Moment, metadata, upsert
from oracle.ledger.spend import Spend, add_spend

# The bytes are kept here as well as in a file, for workers on other machines. Never pruned.
records = sa.Table(
    "records",
    metadata,
    sa.Column("record_hash", sa.Text, primary_key=True),
    sa.Column("query_hash", sa.Text, nullable=False, index=True),
    sa.Column("claim", sa.Text, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
    sa.Column("confidence", sa.Integer, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("is_public", sa.Boolean, nullable=False),
    sa.Column("judged_at", Moment, nullable=False, index=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# Written before anything is signed, and open until its round is read back or `lapse` says why it is void.
votes = sa.Table(
    "votes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("query_hash", sa.Text, nullable=False),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("record_hash", sa.Text, sa.ForeignKey("records.record_hash"), nullable=False),
    sa.Column("is_open", sa.Boolean, nullable=False, index=True),
    sa.Column("poll", sa.Integer, nullable=False, server_default="0"),
    sa.Column("lapse", sa.Text),
    sa.Index("ix_votes_query_hash_scope_round", "query_hash", "scope", "round"),
)

# A copy of the chain, which has the last word. `record_hash` is our own record, if we voted.
settlements = sa.Table(
    "settlements",
    metadata,
    sa.Column("query_hash", sa.Text, primary_key=True),
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True),
    sa.Column("claim", sa.Text, nullable=False),
    sa.Column("chain_id", sa.BigInteger, nullable=False),
    sa.Column("consumer", sa.Text, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
    sa.Column("confidence", sa.Integer, nullable=False),
    sa.Column("model_count", sa.Integer, nullable=False),
    sa.Column("rejected", sa.Boolean, nullable=False),
    sa.Column("settled_at", Moment, nullable=False, index=True),
    sa.Column("block_number", sa.BigInteger, nullable=False),
    sa.Column("tx_hash", sa.Text, nullable=False),
    sa.Column("votes", sa.JSON, nullable=False),
    sa.Column("record_hash", sa.Text, sa.ForeignKey("records.record_hash"), index=True),
    sa.Column("tally", sa.JSON),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("record_hash", sa.Text, sa.ForeignKey("records.record_hash"), nullable=False),
    sa.Column("round", sa.Integer),
)

_TALLY = TypeAdapter(Tally)


def _latest_judgement(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> sa.Select[Any, Any, Any]:
    latest_first = (column.desc() for column in table.primary_key)
    approved_at = sa.select(sa.func.max(pending.c.decided_at)).filter_by(
        record_hash=records.c.record_hash, kind=Kind.VERDICT, state=Standing.APPROVED
    )
    query = sa.select(records.c.data, table.c.round, approved_at.label("approved_at"))
    return query.join_from(records, table).where(*conditions).order_by(*latest_first).limit(1)


# Every claim runs these, and building a statement takes longer than running it.
_ON_CLAIM = (votes.c.query_hash == sa.bindparam("claim"), votes.c.scope == sa.bindparam("chain"))
_RECORD = sa.select(records.c.data).where(records.c.record_hash == sa.bindparam("record"))
_OF_JOB = _latest_judgement(jobs, jobs.c.key == sa.bindparam("job"))
_OPEN_VOTE = _latest_judgement(votes, *_ON_CLAIM, votes.c.is_open, votes.c.poll == NO_POLL)
_SETTLEMENT = settlements.select().where(
    *(column == sa.bindparam(column.name) for column in settlements.primary_key)
)
# Written with the record, so that a worker's item knows its own verdict from a reused one after any crash.
_ITEMS = sa.table("queue", sa.column("key"), sa.column("record_hash"))
_MADE_FOR_ITEM = _ITEMS.update().where(_ITEMS.c.key == sa.bindparam("item"))
_CLOSE_VOTES = votes.update().where(*_ON_CLAIM, votes.c.round <= sa.bindparam("last")).values(is_open=False)


class Verdicts:
    """The ledger as the pipeline's `Store`."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.asks = Asks(ledger)
        self.pins = Pins(ledger)

    def working_on(self, claim: Claim) -> AbstractContextManager[object]:
        # Claims share 4,096 names, which bounds the lock files; a clash only makes one wait.
        return self._ledger.lock(f"claims {claim.query_hash[:5]}")

    def save(
        self,
        judgement: Judgement,
        *,
        scope: str | None = None,
        job_key: str | None = None,
        held: Proposal | None = None,
    ) -> None:
        """`held` goes on the pending list together with the record."""
        record = judgement.record
        self.path_of(record)
        names = {"record_hash": record.record_hash, "query_hash": record.query_hash}
        with self._ledger.write() as connection:
            if upsert(connection, records, names | _summary(record)):
                add_spend(connection, Spend.TOKENS, record.tokens)
            if held:
                propose(connection, held)
            if judgement.round is not None:
                place = {"scope": scope, "round": judgement.round, "poll": judgement.poll}
                connection.execute(votes.insert(), {"is_open": True, **place, **names})
            if job_key is not None:
                connection.execute(_MADE_FOR_ITEM, {"item": job_key, "record_hash": record.record_hash})
                # An outage is judged again, and a vote in a poll is found by its poll.
                is_answer = judgement.round is not None or record.verdict.reason is not Reason.OUTAGE
                if is_answer and judgement.poll == NO_POLL:
                    _link(connection, job_key, judgement)

    def adopt(self, judgement: Judgement, job_key: str) -> None:
        with self._ledger.write() as connection:
            _link(connection, job_key, judgement)

    def path_of(self, record: Record) -> Path:
        """The record's file, written now if this machine lacks it."""
        path = record_path(self._ledger.home, record.record_hash)
        if not path.exists():
            write_durably(path, record.data)
        return path

    def record(self, record_hash: str) -> Record | None:
        with self._ledger.read() as connection:
            return read_record(connection, record_hash)

    def judgement_for(self, job_key: str) -> Judgement | None:
        return self._judgement(_OF_JOB, job=job_key)

    def open_vote(self, scope: str, claim: Claim) -> Judgement | None:
        return self._judgement(_OPEN_VOTE, claim=claim.query_hash, chain=scope)

    def vote_in(self, scope: str, request: Request) -> Judgement | None:
        conditions = [*_votes_on(scope, request.query_hash), votes.c.poll == request.poll]
        if not request.status.is_final:
            conditions += [votes.c.round == request.round, votes.c.lapse.is_(None)]
        found = self._judgement(_latest_judgement(votes, *conditions)) if request.poll != NO_POLL else None
        return Judgement(found.record, found.round, request.poll) if found else None

    def open_polls(self, scope: str) -> list[tuple[Claim, int, int]]:
        """The claim, round and poll of each vote of ours whose poll we have not seen end."""
        query = sa.select(records.c.claim, votes.c.round, votes.c.poll).join(votes)
        query = query.where(votes.c.is_open, votes.c.scope == scope, votes.c.poll != NO_POLL)
        return [(Claim(row.claim), row.round, row.poll) for row in self._ledger.rows(query)]

    def signed_corrections(self, scope: str) -> list[tuple[Claim, int]]:
        """The claim and round of each correction in force whose vote we have not seen settled."""
        query = sa.select(pins.c.claim, votes.c.round).join(votes, votes.c.query_hash == pins.c.query_hash)
        query = query.where(votes.c.is_open, votes.c.scope == scope, votes.c.poll == NO_POLL).distinct()
        return [(Claim(row.claim), row.round) for row in self._ledger.rows(query)]

    def close_poll(self, scope: str, query_hash: str, poll: int, lapse: str) -> None:
        ours = votes.update().where(*_votes_on(scope, query_hash), votes.c.poll == poll, votes.c.is_open)
        self._ledger.change(ours.values(is_open=False, lapse=lapse))

    def void(self, scope: str, judgement: Judgement) -> None:
        record = judgement.record
        ours = (*_votes_on(scope, record.query_hash), votes.c.record_hash == record.record_hash)
        with self._ledger.write() as connection:
            connection.execute(votes.update().where(*ours).values(is_open=False, lapse="void"))
            connection.execute(jobs.delete().where(jobs.c.record_hash == record.record_hash))

    def record_behind(self, scope: str, settlement: Settlement) -> Record | None:
        """Our record that the round counted, or else the one that we were outvoted on."""
        for vote in settlement.votes:
            if record := self.record(vote.record_hash):
                return record
        poll = settlement.tally.poll if settlement.tally else NO_POLL
        place = (votes.c.round == settlement.round, votes.c.poll == poll, votes.c.lapse.is_(None))
        ours = self._judgement(_latest_judgement(votes, *_votes_on(scope, settlement.query_hash), *place))
        return ours.record if ours else None

    def remember(self, scope: str, claim: Claim, settlement: Settlement, record: Record | None) -> None:
        key = {"query_hash": settlement.query_hash, "scope": scope, "round": settlement.round}
        facts = {
            "claim": claim.text,
            "chain_id": settlement.chain_id,
            "consumer": settlement.consumer,
            "answer": settlement.verdict.answer,
            "confidence": settlement.verdict.confidence,
            "model_count": settlement.verdict.model_count,
            "rejected": settlement.verdict.rejected,
            "settled_at": settlement.settled_at,
            "block_number": settlement.block_number,
            "tx_hash": settlement.tx_hash or "",
            "votes": [asdict(vote) for vote in settlement.votes],
            "record_hash": record.record_hash if record else None,
            "tally": asdict(settlement.tally) if settlement.tally else None,
        }
        decided = {"claim": settlement.query_hash, "chain": scope, "last": settlement.round}
        with self._ledger.write() as connection:
            upsert(connection, settlements, key | facts, facts)
            connection.execute(_CLOSE_VOTES, decided)

    def settlement(
        self, scope: str | None, query_hash: str, round: int | None
    ) -> tuple[Settlement, str | None] | None:
        """A round that we have seen settled, and the hash of our own record if we voted."""
        row = self._ledger.first(_SETTLEMENT, query_hash=query_hash, scope=scope, round=round)
        return (settlement_from(row), row.record_hash) if row else None

    def recall(self, scope: str, query_hash: str, round: int) -> Settlement | None:
        seen = self.settlement(scope, query_hash, round)
        return seen[0] if seen else None

    def rounds_of_transaction(self, scope: str, tx_hash: str) -> list[tuple[str, int]]:
        query = sa.select(settlements.c.query_hash, settlements.c.round).filter_by(
            scope=scope, tx_hash=tx_hash
        )
        return [(query_hash, round) for query_hash, round in self._ledger.rows(query)]

    def claim_text(self, query_hash: str) -> str | None:
        """The chain keeps only the hash; we know the text if we have met the claim."""
        for table in (settlements, records):
            if text := self._ledger.scalar(
                sa.select(table.c.claim).filter_by(query_hash=query_hash).limit(1)
            ):
                return str(text)
        return None

    def _judgement(self, query: sa.Select[Any, Any, Any], **values: str) -> Judgement | None:
        row = self._ledger.first(query, **values)
        return Judgement(parse_record(row.data), row.round, approved_at=row.approved_at) if row else None


def read_record(connection: sa.Connection, record_hash: str | None) -> Record | None:
    data = record_hash and connection.scalar(_RECORD, {"record": record_hash})
    return parse_record(data) if data else None


def record_path(home: Path, record_hash: str) -> Path:
    return home / "records" / record_hash[2:4] / f"{record_hash}.json"


def settlement_from(row: sa.Row[Any]) -> Settlement:
    """A row of `settlements` as the value that it was written from."""
    verdict = Verdict(Answer(row.answer), row.confidence, row.model_count, row.rejected)
    counted = tuple(CountedVote(**vote) for vote in row.votes)
    return Settlement(
        row.chain_id,
        row.consumer,
        row.query_hash,
        row.round,
        verdict,
        row.settled_at,
        row.block_number,
        row.tx_hash or None,
        counted,
        _TALLY.validate_python(row.tally) if row.tally else None,
    )


def _summary(record: Record) -> dict[str, Any]:
    return {
        "claim": record.claim.text,
        "answer": record.verdict.answer,
        "confidence": record.verdict.confidence,
        "reason": record.verdict.reason,
        "is_public": record.is_public or all(passage.is_public for passage in record.evidence.passages),
        "judged_at": record.judged_at,
        "data": record.data,
    }


def _link(connection: sa.Connection, job_key: str, judgement: Judgement) -> None:
    result = {"record_hash": judgement.record.record_hash, "round": judgement.round}
    upsert(connection, jobs, {"key": job_key, **result}, result)


def _votes_on(scope: str, query_hash: str) -> tuple[sa.ColumnElement[bool], ...]:
    return votes.c.query_hash == query_hash, votes.c.scope == scope
