"""The queries that readers share. Who may see a verdict is decided here, and nowhere else."""

import datetime
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from oracle.chain.networks import is_development
from oracle.core.claim import Claim
from oracle.core.job import Outcome
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.core.settlement import Settlement
from oracle.core.text import storable
from oracle.ledger import fulltext
from oracle.ledger.assertions import assertions
from oracle.ledger.database import Ledger
from oracle.ledger.listing import catch_up, first_id_at, listing, private_claims, standing_rounds
from oracle.ledger.queue import items
from oracle.ledger.verdicts import read_record, settlement_from, settlements, votes

_HASH = re.compile(r"0x[0-9a-f]{64}")
_HASHES_A_QUERY = 500


@dataclass(frozen=True, slots=True)
class Filter:
    """`words` may also be a query hash or a record hash. Days are UTC, and both count."""

    words: str = ""
    answer: Answer | None = None
    author: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A claim's standing verdict, with the majority's first quote and its publisher, if it has one."""

    id: int
    query_hash: str
    claim: str
    answer: str
    confidence: int
    rejected: bool
    round: int
    settled_at: datetime.datetime
    quote: str
    origin: str
    is_public: bool


@dataclass(frozen=True, slots=True)
class Page:
    """Give `before` to get the next page. It is None on the last."""

    entries: list[Entry]
    before: int | None


@dataclass(frozen=True, slots=True)
class Case:
    """One round of a claim, with our record of it, and all the claim's rounds, oldest first."""

    outcome: Outcome
    settlement: Settlement
    rounds: list[Settlement]
    scope: str
    record_hash: str | None
    is_public: bool

    @property
    def latest_round(self) -> int:
        return self.rounds[-1].round


@dataclass(frozen=True, slots=True)
class Assertion:
    author: str
    at: datetime.datetime
    url: str | None


class Catalog:
    """Settled verdicts. Unless `sees_all`, what is private is treated as if it did not exist.

    Private are claims that were ever judged on the user's own evidence, records that were never
    voted, and, once the ledger has a verdict on a real chain, those on development chains.
    """

    def __init__(self, ledger: Ledger, *, sees_all: bool) -> None:
        self._ledger = ledger
        self.sees_all = sees_all

    def find(self, wanted: Filter, *, before: int | None = None, limit: int = 20) -> Page:
        """The newest first."""
        with self._reading() as connection:
            query, order = self._entries(connection), listing.c.id
            if _HASH.fullmatch(name := wanted.words.strip().lower()):
                # Only a settled round's record names a claim; any other may be private.
                of_record = sa.select(settlements.c.query_hash).filter_by(record_hash=name)
                query = query.where(listing.c.query_hash == (connection.scalar(of_record) or name))
            elif name:
                query = query.join(fulltext.index, fulltext.index.c.rowid == listing.c.id)
                query = query.where(fulltext.matches(connection, wanted.words))
                order = fulltext.index.c.rowid  # type: ignore[assignment]
            if wanted.answer:
                query = query.where(listing.c.answer == wanted.answer.value)
            if wanted.author:
                theirs = sa.select(assertions.c.query_hash).filter_by(author=storable(wanted.author))
                query = query.where(listing.c.query_hash.in_(theirs))
            if wanted.since:
                query = query.where(order >= _first_id_on(wanted.since))
            if wanted.until and wanted.until < datetime.date.max:
                query = query.where(order < _first_id_on(wanted.until + datetime.timedelta(days=1)))
            if before is not None:
                query = query.where(order < before)
            entries = [
                Entry(*row) for row in connection.execute(query.order_by(order.desc()).limit(limit + 1))
            ]
        return Page(entries[:limit], entries[limit - 1].id if len(entries) > limit else None)

    def entries(self, query_hashes: Collection[str]) -> dict[str, Entry]:
        """Those of these claims that are settled, and that this reader may see."""
        names, found = list(query_hashes), dict[str, Entry]()
        with self._reading() as connection:
            query = self._entries(connection)
            for start in range(0, len(names), _HASHES_A_QUERY):
                some = query.where(listing.c.query_hash.in_(names[start : start + _HASHES_A_QUERY]))
                found |= {row.query_hash: Entry(*row) for row in connection.execute(some)}
        return found

    def case(self, query_hash: str, round: int | None = None, scope: str | None = None) -> Case | None:
        """The given round, or the standing one. `scope` names another deployment than the latest."""
        if not _HASH.fullmatch(query_hash):
            return None
        with self._reading() as connection:
            entry = connection.execute(self._entries(connection).filter_by(query_hash=query_hash)).first()
            known = connection.execute(settlements.select().filter_by(query_hash=query_hash)).all()
            if entry is None or not (known := [row for row in known if scope in (None, row.scope)]):
                return None
            rows = standing_rounds(known)
            if (row := next((row for row in reversed(rows) if round in (None, row.round)), None)) is None:
                return None
            record = read_record(connection, row.record_hash)
        settlement, claim = settlement_from(row), record.claim if record else Claim(row.claim)
        outcome = Outcome.settled(claim, settlement, record, None, reused=True)
        rounds = [settlement_from(each) for each in rows]
        return Case(outcome, settlement, rounds, row.scope, row.record_hash, entry.is_public)

    def record(self, record_hash: str) -> Record | None:
        """A vote's record is served before its round is in the ledger, as auditors may see that first."""
        if not _HASH.fullmatch(record_hash):
            return None
        with self._reading() as connection:
            record = read_record(connection, record_hash)
            if record is None or self.sees_all:
                return record
            if private_claims(connection, [record.query_hash]) or not record.evidence.is_from_the_web:
                return None
            ours = {"query_hash": record.query_hash, "record_hash": record_hash}
            scopes = sa.union(*(sa.select(table.c.scope).filter_by(**ours) for table in (votes, settlements)))
            chains = [int(scope.partition(":")[0]) for scope in connection.scalars(scopes)]
            is_real = not all(map(is_development, chains))
            return record if is_real or (chains and not _has_real_verdicts(connection)) else None

    def assertions(self, case: Case, limit: int = 10) -> list[Assertion]:
        """The first posts that stated the claim."""
        query = sa.select(assertions.c.author, assertions.c.asserted_at, items.c.url)
        query = query.outerjoin(items, items.c.key == assertions.c.source)
        query = query.where(assertions.c.query_hash == case.outcome.claim.query_hash)
        rows = self._ledger.rows(query.order_by(assertions.c.asserted_at).limit(limit))
        return [Assertion(*row) for row in rows]

    def _entries(self, connection: sa.Connection) -> sa.Select[*tuple[Any, ...]]:
        query = sa.select(*(listing.c[field.name] for field in fields(Entry)))
        if self.sees_all:
            return query
        query = query.where(listing.c.is_public == sa.true())
        return query.where(listing.c.is_trial == sa.false()) if _has_real_verdicts(connection) else query

    @contextmanager
    def _reading(self) -> Iterator[sa.Connection]:
        catch_up(self._ledger)
        with self._ledger.read() as connection:
            yield connection


def _has_real_verdicts(connection: sa.Connection) -> bool:
    # False sorts first, and the order makes either database use its index.
    least = sa.select(listing.c.is_trial).order_by(listing.c.is_trial).limit(1)
    return connection.scalar(least) is False


def _first_id_on(day: datetime.date) -> int:
    return first_id_at(datetime.datetime.combine(day, datetime.time.min, datetime.UTC))
