"""A claim's stored rounds with our records of them, read so that damage shows and hides nothing."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa

from oracle.chain.networks import is_development
from oracle.core.claim import Claim, keccak_hex
from oracle.core.errors import InputError, VerifyMeError
from oracle.core.job import Outcome
from oracle.core.record import Record, parse_record
from oracle.core.reply import Answer
from oracle.core.settlement import Choice, Settlement
from oracle.ledger.verdicts import records, settlement_from, settlements, votes

# SQLite gives text for bytes that were edited as text.
_RECORD_PARTS = (sa.cast(records.c.data, sa.LargeBinary).label("data"), records.c.is_public)
_CLAIMS = sa.bindparam("claims", expanding=True, type_=sa.Text)
_ROUNDS = sa.select(settlements, *_RECORD_PARTS).outerjoin(records)
_ROUNDS = _ROUNDS.where(settlements.c.query_hash.in_(_CLAIMS))
_VOTED = sa.select(votes.c.query_hash, votes.c.record_hash).where(votes.c.query_hash.in_(_CLAIMS))


@dataclass(frozen=True)
class StoredRecord:
    """The bytes that the ledger keeps under a hash, whatever has become of them."""

    record_hash: str
    data: bytes | None
    was_public: bool

    @cached_property
    def is_intact(self) -> bool:
        return self.data is not None and keccak_hex(self.data) == self.record_hash

    @cached_property
    def parsed(self) -> Record | None:
        with suppress(VerifyMeError):
            return parse_record(self.data or b"")
        return None

    @property
    def is_public(self) -> bool:
        """Damaged bytes cannot speak for themselves, so what was noted when they were stored counts."""
        if self.is_intact and self.parsed:
            return self.parsed.is_public
        return self.was_public and b'"provider":"folder"' not in (self.data or b"")


class StoredRound:
    """One row of `settlements`. `text` is its claim as it is stored."""

    def __init__(self, row: sa.Row[Any]) -> None:
        self._row = row
        self.number: int = row.round
        self.scope: str = row.scope
        self.text: str = row.claim
        self.file = (
            StoredRecord(row.record_hash, row.data, row.is_public is not False) if row.record_hash else None
        )

    @cached_property
    def _readable(self) -> Settlement | None:
        with suppress(ValueError, TypeError):
            return settlement_from(self._row)
        return None

    @property
    def is_garbled(self) -> bool:
        return self._readable is None

    @cached_property
    def settlement(self) -> Settlement:
        """Of a garbled row, what can still be read."""
        if self._readable:
            return self._readable
        answer = self._row.answer if self._row.answer in tuple(Answer) else Answer.UNVERIFIABLE
        row: Any = SimpleNamespace(**self._row._asdict() | {"answer": answer, "votes": [], "tally": None})
        return settlement_from(row)

    @cached_property
    def record(self) -> Record | None:
        """Our record, if it is unchanged, about this claim, and fit to be shown."""
        record = self.file.parsed if self.file and self.file.is_intact else None
        if record is None or record.claim.query_hash != self._row.query_hash:
            return None
        cited = [quote.passage for ballot in record.ballots for quote in ballot.quotes]
        cited += [operand.passage for fact in record.worked.facts for operand in fact.operands]
        return record if all(0 <= index < len(record.evidence.passages) for index in cited) else None

    @property
    def claim(self) -> Claim:
        with suppress(InputError):
            return self.record.claim if self.record else Claim(self.text)
        return Claim(self._row.query_hash)

    @property
    def is_public(self) -> bool:
        return self.file is None or self.file.is_public

    @property
    def is_counted(self) -> bool:
        """False for a vote that came after the quorum. A round with unknown votes may have counted it."""
        return not self.settlement.tally or self._row.record_hash in records_in(self.settlement)

    @cached_property
    def fingerprint(self) -> bytes:
        facts = self._row._asdict()
        data = facts.pop("data") or b""
        return hashlib.sha256(ascii(facts).encode() + data).digest()


@dataclass(frozen=True, slots=True)
class History:
    """A claim's rounds on one deployment, oldest first. `voted` has the hash of each record that we voted."""

    rounds: list[StoredRound]
    voted: frozenset[str]

    @property
    def is_public(self) -> bool:
        """One public round is enough, so that no private check takes a public verdict away."""
        return any(each.is_public for each in self.rounds)

    @property
    def fingerprint(self) -> bytes:
        """It changes with any stored byte of any round."""
        return hashlib.sha256(b"".join(each.fingerprint for each in self.rounds)).digest()


@dataclass(frozen=True)
class Case:
    """One round of a claim, as a reader may see it."""

    stored: StoredRound
    history: History
    sees_all: bool

    @property
    def settlement(self) -> Settlement:
        return self.stored.settlement

    @property
    def is_withheld(self) -> bool:
        """Whether the round's record rests on the operator's own files, which this reader may not see."""
        return not (self.sees_all or self.stored.is_public)

    @cached_property
    def outcome(self) -> Outcome:
        claim, record = self.stored.claim, self.stored.record
        if self.is_withheld:
            claim, record = Claim(claim.text), None
        return Outcome.settled(claim, self.settlement, record, None, reused=True)

    @property
    def record_hash(self) -> str | None:
        """That of a record which this reader can download, damaged or not."""
        file = self.stored.file
        return file.record_hash if file and file.data is not None and not self.is_withheld else None

    @property
    def latest_round(self) -> int:
        return self.history.rounds[-1].number


def histories(
    connection: sa.Connection, query_hashes: Collection[str], scope: str | None = None
) -> dict[str, History]:
    """Of each settled claim, on `scope` or else where it was settled last. A real chain goes first."""
    rows, voted, claims = defaultdict(list), defaultdict(set), {"claims": list(query_hashes)}
    for row in connection.execute(_ROUNDS, claims):
        if scope in (None, row.scope):
            rows[row.query_hash].append(row)
    for query_hash, record_hash in connection.execute(_VOTED, claims):
        voted[query_hash].add(record_hash)
    return {name: History(_standing(rows[name]), frozenset(voted[name])) for name in rows}


def stored_record(connection: sa.Connection, record_hash: str) -> tuple[str, StoredRecord] | None:
    """With the hash of the claim that it was stored for."""
    query = sa.select(records.c.query_hash, *_RECORD_PARTS).filter_by(record_hash=record_hash)
    row = connection.execute(query).first()
    return (row.query_hash, StoredRecord(record_hash, row.data, row.is_public)) if row else None


def records_in(settlement: Settlement) -> set[str]:
    """The hash in each of the round's votes, for the verdict or against it."""
    seats = settlement.tally.seats if settlement.tally else ()
    return {seat.record_hash for seat in seats if seat.record_hash}


def is_ruling(settlement: Settlement) -> bool:
    """Whether a person decided each vote that made the round."""
    verdict, seats = settlement.verdict, settlement.tally.seats if settlement.tally else ()
    counts = [seat.model_count for seat in seats if seat.choice is Choice.of(verdict)]
    return not verdict.rejected and not any((verdict.model_count, *counts))


def replaced_answers(rounds: Sequence[Settlement]) -> list[Settlement]:
    """The latest round with each answer that is not the last one's, the most recent first."""
    latest = {each.verdict.answer: each for each in rounds}
    del latest[rounds[-1].verdict.answer]
    return sorted(latest.values(), key=lambda each: -each.round)


def _standing(rows: list[sa.Row[Any]]) -> list[StoredRound]:
    last = max(rows, key=lambda row: (not is_development(row.chain_id), row.settled_at, row.round))
    return sorted((StoredRound(row) for row in rows if row.scope == last.scope), key=lambda each: each.number)
