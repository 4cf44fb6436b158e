"""The queries that readers share. Who may see a verdict is decided here, and nowhere else."""

import datetime
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from oracle.chain.networks import is_development
from oracle.core.reply import Answer
from oracle.core.text import storable
from oracle.ledger import fulltext
from oracle.ledger.assertions import assertions
from oracle.ledger.cases import Case as Case
from oracle.ledger.cases import histories, stored_record
from oracle.ledger.database import Ledger
from oracle.ledger.listing import catch_up, first_id_at, listing
from oracle.ledger.queue import items
from oracle.ledger.reality_reports import carries_bond
from oracle.ledger.verdicts import records, settlements, votes

_HASH = re.compile(r"0x[0-9a-f]{64}")
_HASHES_A_QUERY = 500


@dataclass(frozen=True, slots=True)
class Filter:
    """`words` may also be a query hash, a record hash or a link with one. Days are UTC, and both count."""

    words: str = ""
    answer: Answer | None = None
    author: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None

    @property
    def hash(self) -> str | None:
        """The hash that `words` is, or that stands in it if it is a link."""
        found = _HASH.search(self.words.lower()) if len(self.words.split()) == 1 else None
        return found[0] if found else None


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
    earlier: str | None
    is_ruling: bool

    @property
    def overturned_from(self) -> Answer | None:
        """The last answer that the claim had before this one."""
        return Answer(self.earlier.partition(" ")[0]) if self.earlier else None


@dataclass(frozen=True, slots=True)
class Page:
    """Give `before` to get the next page. It is None on the last."""

    entries: list[Entry]
    before: int | None


@dataclass(frozen=True, slots=True)
class Assertion:
    author: str
    at: datetime.datetime
    url: str | None


class Catalog:
    """Settled verdicts. Unless `sees_all`, what is private is treated as if it did not exist.

    Private are records that rest on the user's own evidence, claims that have no round but such, records
    that were never voted, and, once the ledger has a verdict on a real chain, those on development chains.
    """

    def __init__(self, ledger: Ledger, *, sees_all: bool) -> None:
        self._ledger = ledger
        self.sees_all = sees_all

    def find(self, wanted: Filter, *, before: int | None = None, limit: int = 20) -> Page:
        """The newest first. If no whole words match, their starts do."""
        page = self._find(wanted, before, limit, by_start=False)
        return page if page.entries or not wanted.words else self._find(wanted, before, limit, by_start=True)

    def _find(self, wanted: Filter, before: int | None, limit: int, *, by_start: bool) -> Page:
        with self._reading() as connection:
            query, order = self._entries(connection), listing.c.id
            if name := wanted.hash:
                # Only a settled round's record names a claim; any other may be private.
                of_record = sa.select(settlements.c.query_hash).filter_by(record_hash=name)
                query = query.where(listing.c.query_hash == (connection.scalar(of_record) or name))
            elif wanted.words.strip():
                query = query.join(fulltext.index, fulltext.index.c.rowid == listing.c.id)
                query = query.where(fulltext.matches(connection, wanted.words, by_start=by_start))
                order = fulltext.index.c.rowid  # type: ignore[assignment]
            if wanted.answer:
                query = query.where(listing.c.answer == wanted.answer.value)
            if wanted.author:
                query = query.where(_is_by(wanted.author))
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
        found = dict[str, Entry]()
        with self._reading() as connection:
            query = self._entries(connection)
            for some in _batches(query_hashes):
                rows = connection.execute(query.where(listing.c.query_hash.in_(some)))
                found |= {row.query_hash: Entry(*row) for row in rows}
        return found

    def news(self, wanted: Filter, *, before: int | None = None, limit: int = 20) -> list[Entry]:
        """For those who follow a search: what it finds, and what it found until that was overturned."""
        found = self.find(wanted, before=before, limit=limit).entries
        by_id = {entry.id: entry for entry in (*found, *self._overturned(wanted, before, limit))}
        return [by_id[row_id] for row_id in sorted(by_id, reverse=True)[:limit]]

    def _overturned(self, wanted: Filter, before: int | None, limit: int) -> list[Entry]:
        with self._reading() as connection:
            query = self._entries(connection).where(listing.c.earlier.is_not(None))
            if words := wanted.words.strip():
                row = fulltext.index.c.rowid
                found = sa.select(-row).where(row < 0, fulltext.matches(connection, words))
                query = query.where(listing.c.id.in_(found))
            if wanted.answer:
                query = query.where(listing.c.earlier.contains(wanted.answer.value))
            if wanted.author:
                query = query.where(_is_by(wanted.author))
            if wanted.since:
                query = query.where(listing.c.id >= _first_id_on(wanted.since))
            if wanted.until and wanted.until < datetime.date.max:
                end = _midnight(wanted.until + datetime.timedelta(days=1))
                rounds = settlements.select().where(settlements.c.query_hash == listing.c.query_hash)
                query = query.where(rounds.where(settlements.c.settled_at < end).exists())
            if before is not None:
                query = query.where(listing.c.id < before)
            rows = connection.execute(query.order_by(listing.c.id.desc()).limit(limit))
            return [Entry(*row) for row in rows]

    def case(self, query_hash: str, round: int | None = None, scope: str | None = None) -> Case | None:
        """The given round, or the standing one. `scope` names another deployment than the latest."""
        if not _HASH.fullmatch(query_hash):
            return None
        with self._reading() as connection:
            entry = connection.execute(self._entries(connection).filter_by(query_hash=query_hash)).first()
            history = histories(connection, [query_hash], scope).get(query_hash) if entry else None
        if history is None:
            return None
        stored = next((each for each in reversed(history.rounds) if round in (None, each.number)), None)
        return Case(stored, history, self.sees_all) if stored else None

    def cases(self, entries: Collection[Entry]) -> dict[str, Case]:
        """The standing round of each of these entries."""
        with self._ledger.read() as connection:
            found = histories(connection, [entry.query_hash for entry in entries])
        return {name: Case(history.rounds[-1], history, self.sees_all) for name, history in found.items()}

    def record(self, record_hash: str) -> bytes | None:
        """A vote's record is served before its round is in the ledger, as auditors may see that first.

        A damaged one is served as it is, so that an audit can say where it was changed.
        """
        if not _HASH.fullmatch(record_hash):
            return None
        with self._reading() as connection:
            if (found := stored_record(connection, record_hash)) is None:
                return None
            query_hash, record = found
            if self.sees_all:
                return record.data
            ours = {"query_hash": query_hash, "record_hash": record_hash}
            scopes = sa.union(*(sa.select(table.c.scope).filter_by(**ours) for table in (votes, settlements)))
            chains = [scope.partition(":")[0] for scope in connection.scalars(scopes)]
            is_real = any(chain.isdecimal() and not is_development(int(chain)) for chain in chains)
            is_shown = is_real or (chains and not _has_real_verdicts(connection))
            is_shown = is_shown or carries_bond(connection, record_hash)
            return record.data if is_shown and record.is_public else None

    def with_private_evidence(self, query_hashes: Collection[str]) -> set[str]:
        """Those of these claims whose belief may draw on evidence that this reader must not see."""
        if self.sees_all:
            return set()
        private = sa.select(records.c.query_hash).where(~records.c.is_public)
        return {
            name
            for some in _batches(query_hashes)
            for name in self._ledger.column(private.where(records.c.query_hash.in_(some)))
        }

    def author_named(self, name: str) -> str:
        """The name as a feed spells it. A reader may add an @, or use another case."""
        bare, known = storable(name.removeprefix("@")), sa.select(assertions.c.author).limit(1)
        for matches in (
            assertions.c.author == storable(name),
            sa.func.lower(assertions.c.author).in_([bare.lower(), f"@{bare.lower()}", bare]),
        ):
            if (found := self._ledger.scalar(known.where(matches))) and self._has_claims(found):
                return str(found)
        return name

    def _has_claims(self, author: str) -> bool:
        return bool(self.find(Filter(author=author), limit=1).entries)

    def answers_of(self, author: str) -> dict[str, int]:
        """How many of the author's claims stand with each answer."""
        with self._reading() as connection:
            query = self._entries(connection).where(_is_by(author)).group_by(listing.c.answer)
            return dict(connection.execute(query.with_only_columns(listing.c.answer, sa.func.count())).all())

    def assertions(self, case: Case, limit: int = 10) -> list[Assertion]:
        """The first posts that stated the claim."""
        query = sa.select(assertions.c.author, assertions.c.asserted_at, items.c.url)
        query = query.outerjoin(items, items.c.key == assertions.c.source)
        query = query.where(assertions.c.query_hash == case.settlement.query_hash)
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


def _is_by(author: str) -> sa.ColumnElement[bool]:
    return listing.c.query_hash.in_(sa.select(assertions.c.query_hash).filter_by(author=storable(author)))


def _batches(query_hashes: Collection[str]) -> Iterator[list[str]]:
    names = list(query_hashes)
    return (names[start : start + _HASHES_A_QUERY] for start in range(0, len(names), _HASHES_A_QUERY))


def _first_id_on(day: datetime.date) -> int:
    return first_id_at(_midnight(day))


def _midnight(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time.min, datetime.UTC)
