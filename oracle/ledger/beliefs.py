"""Beliefs, their sources, and the links between them."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.history import ROUNDS, SettledRound
from oracle.ledger.schema import Moment, metadata, now, upsert
from oracle.ledger.verdicts import settlements


def belief_key(name: str, *, index: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey("beliefs.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, reference, primary_key=True, index=index)


# `key_hash` is shared by statements that differ only in case, and `stem_hash` by negations too.
beliefs = sa.Table(
    "beliefs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("query_hash", sa.Text, nullable=False, index=True, unique=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("context", sa.Text, index=True),
    sa.Column("key_hash", sa.BigInteger, nullable=False, index=True),
    sa.Column("stem_hash", sa.BigInteger, nullable=False),
    sa.Column("is_negated", sa.Boolean, nullable=False),
    sa.Column("changed_at", Moment, nullable=False, index=True),
    sa.Index("ix_beliefs_stem_hash_is_negated", "stem_hash", "is_negated"),
)

belief_sources = sa.Table(
    "belief_sources",
    metadata,
    belief_key("belief"),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("citation", sa.Text, nullable=False),
    sa.Column("url", sa.Text),
    sa.Column("stance", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("weight", sa.Double, nullable=False),
    sa.Column("independence", sa.Double, nullable=False),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("origins", sa.JSON, nullable=False),
    sa.Column("is_derivative", sa.Boolean, nullable=False),
    sa.Column("is_checked", sa.Boolean, nullable=False),
    # How many rounds of the claim were settled when the source came. Clocks on chain drift from ours.
    sa.Column("rounds_before", sa.Integer, nullable=False),
)

belief_links = sa.Table(
    "belief_links",
    metadata,
    belief_key("belief"),
    belief_key("premise", index=True),
    sa.Column("inference", sa.Text, nullable=False),
)

belief_words = sa.Table(
    "belief_words", metadata, sa.Column("word", sa.Text, primary_key=True), belief_key("belief", index=True)
)


class StoredBelief(NamedTuple):
    id: int
    query_hash: str
    text: str
    context: str | None


# The columns of `belief_sources`, from `id` to `is_checked`.
StoredSource = tuple[str, str, str | None, str, str, float, float, datetime.date, list[str], bool, bool]

_BELIEFS = sa.select(*beliefs.c[StoredBelief._fields])


def among(column: sa.ColumnElement[int], ids: Iterable[int]) -> sa.ColumnElement[bool]:
    """The numbers go into the statement itself, as there may be more than a database can bind."""
    return column.in_(sa.bindparam(None, list(ids), sa.Integer, expanding=True, literal_execute=True))


def with_key(connection: sa.Connection, key_hash: int) -> list[StoredBelief]:
    return _found(connection, _BELIEFS.filter_by(key_hash=key_hash).order_by(beliefs.c.id))


def with_hash(connection: sa.Connection, start: str) -> list[StoredBelief]:
    """The first few whose query hash is this, or starts so."""
    starting = beliefs.c.query_hash.between(start.ljust(66, "0"), start.ljust(66, "f"))
    return _found(connection, _BELIEFS.where(starting).limit(5))


def last_changed(
    ledger: Ledger, limit: int, offset: int = 0, *, outside: str | None = None
) -> list[StoredBelief]:
    """The latest first. `outside` leaves one context out."""
    query = _BELIEFS.where(beliefs.c.context.is_distinct_from(outside)) if outside else _BELIEFS
    query = query.order_by(beliefs.c.changed_at.desc(), beliefs.c.id.desc())
    return [StoredBelief(*row) for row in ledger.rows(query.limit(limit).offset(offset))]


def count_outside(ledger: Ledger, context: str) -> int:
    return ledger.scalar(sa.select(sa.func.count()).where(beliefs.c.context.is_distinct_from(context))) or 0


def dependants(connection: sa.Connection, premise: int) -> list[StoredBelief]:
    resting = sa.select(belief_links.c.belief).filter_by(premise=premise)
    return _found(connection, _BELIEFS.where(beliefs.c.id.in_(resting)))


def is_premise(connection: sa.Connection, belief: int) -> bool:
    return connection.execute(belief_links.select().filter_by(premise=belief).limit(1)).first() is not None


def count_contexts(ledger: Ledger) -> dict[str | None, int]:
    """The largest first."""
    query = sa.select(beliefs.c.context, sa.func.count()).group_by(beliefs.c.context)
    return dict(ledger.rows(query.order_by(sa.func.count().desc())))


def with_premises(
    connection: sa.Connection, ids: Collection[int] | None, context: str | None
) -> dict[int, tuple[StoredBelief, dict[int, str]]]:
    """The beliefs that pass both filters and all that they rest on, each with its premises' inferences."""
    wanted = sa.select(beliefs.c.id).where(sa.true() if ids is None else among(beliefs.c.id, ids))
    reach = (wanted.filter_by(context=context) if context else wanted).cte(recursive=True)
    reach = reach.union(sa.select(belief_links.c.premise).join(reach, belief_links.c.belief == reach.c.id))
    # One statement gives beliefs and links together, so no writer can come between them.
    query = _BELIEFS.add_columns(belief_links.c.premise, belief_links.c.inference)
    query = query.outerjoin(belief_links, belief_links.c.belief == beliefs.c.id)
    found: dict[int, tuple[StoredBelief, dict[int, str]]] = {}
    for *belief, premise, inference in connection.execute(
        query.where(beliefs.c.id.in_(sa.select(reach.c.id)))
    ):
        _, premises = found.setdefault(belief[0], (StoredBelief(*belief), {}))
        if premise is not None:
            premises[premise] = inference
    return found


def sources_of(connection: sa.Connection, ids: Iterable[int]) -> defaultdict[int, list[StoredSource]]:
    query = belief_sources.select().where(among(belief_sources.c.belief, ids))
    found: defaultdict[int, list[Any]] = defaultdict(list)
    for row in connection.execute(query.order_by(*belief_sources.primary_key)):
        found[row[0]].append(row[1:-1])
    return found


def standing_verdicts(connection: sa.Connection) -> dict[int, tuple[SettledRound, set[str]]]:
    """Each settled belief's latest round, and the ids of the sources that came after it."""
    query = ROUNDS.add_columns(beliefs.c.id).join(beliefs, settlements.c.query_hash == beliefs.c.query_hash)
    rounds = connection.execute(query).all()
    standing = {belief: (SettledRound(*settled), set[str]()) for *settled, belief in rounds}
    counts = Counter(row.id for row in rounds)
    sources = sa.select(*belief_sources.c["belief", "id", "rounds_before"])
    for belief, source, rounds_before in connection.execute(sources):
        if rounds_before == counts.get(belief):
            standing[belief][1].add(source)
    return standing


def insert(connection: sa.Connection, fields: Mapping[str, object], keywords: Collection[str]) -> int:
    belief: int = connection.execute(beliefs.insert().returning(beliefs.c.id), fields).scalar_one()
    if keywords:
        connection.execute(belief_words.insert(), [{"word": word, "belief": belief} for word in keywords])
    return belief


def set_context(connection: sa.Connection, belief: int, context: str) -> None:
    connection.execute(beliefs.update().filter_by(id=belief).values(context=context))


def delete(connection: sa.Connection, belief: int) -> None:
    connection.execute(beliefs.delete().filter_by(id=belief))


def add_sources(connection: sa.Connection, belief: int, sources: Iterable[dict[str, Any]]) -> None:
    """Each is given as its fields. A source that the belief has already is left as it is."""
    present = set(connection.scalars(sa.select(belief_sources.c.id).filter_by(belief=belief)))
    if new := {source["id"]: source for source in sources if source["id"] not in present}:
        rounds = sa.select(sa.func.count()).where(
            beliefs.c.id == belief, settlements.c.query_hash == beliefs.c.query_hash
        )
        shared = {"belief": belief, "rounds_before": connection.scalar(rounds)}
        connection.execute(belief_sources.insert(), [shared | source for source in new.values()])
        connection.execute(beliefs.update().filter_by(id=belief).values(changed_at=now()))


def delete_source(connection: sa.Connection, belief: int, source_id: str) -> bool:
    return bool(connection.execute(belief_sources.delete().filter_by(belief=belief, id=source_id)).rowcount)


def delete_checked_sources(connection: sa.Connection, belief: int) -> None:
    connection.execute(belief_sources.delete().filter_by(belief=belief, is_checked=True))


def link(connection: sa.Connection, belief: int, premise: int, inference: str) -> None:
    kind = {"inference": inference}
    upsert(connection, belief_links, {"belief": belief, "premise": premise, **kind}, kind)


def unlink(connection: sa.Connection, belief: int, premise: int) -> bool:
    return bool(connection.execute(belief_links.delete().filter_by(belief=belief, premise=premise)).rowcount)


def _found(connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> list[StoredBelief]:
    return [StoredBelief(*row) for row in connection.execute(query)]
