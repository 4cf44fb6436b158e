"""Beliefs as the ledger holds them."""

import datetime
import graphlib
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from oracle.beliefs.confidence import Inference, rest_on, weigh
from oracle.beliefs.graph import Belief, Link
from oracle.beliefs.sources import Source, SourceType, Stance
from oracle.beliefs.wording import Wording, lookup_key
from oracle.core.claim import Claim
from oracle.ledger.beliefs import belief_links, belief_sources, belief_words, beliefs
from oracle.ledger.schema import now
from oracle.ledger.verdicts import settlements

Row = sa.Row[*tuple[Any, ...]]


def text_hash(text: str) -> int:
    """Short enough to index, however long the text."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def among(column: sa.ColumnElement[int], ids: Iterable[int]) -> sa.ColumnElement[bool]:
    """The numbers go into the statement itself, as there may be more than a database can bind."""
    return column.in_(sa.bindparam(None, list(ids), sa.Integer, expanding=True, literal_execute=True))


def same_statement(connection: sa.Connection, text: str) -> Sequence[Row]:
    """The beliefs that differ from the text only in case or a full stop."""
    query = sa.select(beliefs).filter_by(key_hash=text_hash(lookup_key(text))).order_by(beliefs.c.id)
    return connection.execute(query).all()


def belief_row(claim: Claim, wording: Wording, context: str | None) -> dict[str, object]:
    return {
        "query_hash": claim.query_hash,
        "text": claim.text,
        "context": context,
        "key_hash": text_hash(lookup_key(claim.text)),
        "stem_hash": text_hash(wording.stem or claim.text),
        "is_negated": wording.is_negated,
        "changed_at": now(),
    }


def insert_belief(connection: sa.Connection, claim: Claim, context: str | None) -> int:
    wording = Wording.of(claim.text)
    row = belief_row(claim, wording, context)
    belief: int = connection.execute(beliefs.insert().returning(beliefs.c.id), row).scalar_one()
    if keywords := wording.keywords:
        connection.execute(belief_words.insert(), [{"word": word, "belief": belief} for word in keywords])
    return belief


def insert_sources(connection: sa.Connection, belief: int, sources: Iterable[Source]) -> None:
    """A source that the belief has already is left as it is."""
    present = set(connection.scalars(sa.select(belief_sources.c.id).filter_by(belief=belief)))
    if new := {source.id: source for source in sources if source.id not in present}:
        rounds = sa.select(sa.func.count()).where(
            beliefs.c.id == belief, settlements.c.query_hash == beliefs.c.query_hash
        )
        shared = {"belief": belief, "rounds_before": connection.scalar(rounds)}
        connection.execute(belief_sources.insert(), [shared | asdict(source) for source in new.values()])
        connection.execute(beliefs.update().filter_by(id=belief).values(changed_at=now()))


def source_from(row: Row) -> Source:
    _, name, citation, url, stance, kind, weight, independence, date, origins, *marks, _ = row
    return Source(
        name,
        citation,
        url,
        Stance(stance),
        SourceType(kind),
        weight,
        independence,
        date,
        tuple(origins),
        *marks,
    )


def load(connection: sa.Connection, wanted: sa.ColumnElement[bool], on: datetime.date) -> dict[int, Belief]:
    """The wanted beliefs and all that they rest on, by id, each weighed once."""
    reach = sa.select(beliefs.c.id).where(wanted).cte(recursive=True)
    reach = reach.union(sa.select(belief_links.c.premise).join(reach, belief_links.c.belief == reach.c.id))
    # One statement gives beliefs and links together, so no writer can come between them.
    query = sa.select(beliefs, belief_links.c.premise, belief_links.c.inference).outerjoin(
        belief_links, belief_links.c.belief == beliefs.c.id
    )
    rows: dict[int, Row] = {}
    links: dict[int, dict[int, Inference]] = defaultdict(dict)
    for row in connection.execute(query.where(beliefs.c.id.in_(sa.select(reach.c.id)))):
        rows[row.id] = row
        if row.premise is not None:
            links[row.id][row.premise] = Inference(row.inference)

    sources: dict[int, list[Source]] = defaultdict(list)
    of_these = sa.select(belief_sources).where(among(belief_sources.c.belief, rows))
    for row in connection.execute(of_these.order_by(belief_sources.c.belief, belief_sources.c.id)):
        sources[row[0]].append(source_from(row))

    loaded: dict[int, Belief] = {}
    for belief in graphlib.TopologicalSorter({belief: links[belief] for belief in rows}).static_order():
        row, own = rows[belief], weigh(sources[belief], on)
        premises = [(inference, loaded[premise]) for premise, inference in sorted(links[belief].items())]
        loaded[belief] = Belief(
            row.query_hash,
            row.text,
            row.context,
            tuple(sources[belief]),
            tuple(Link(premise.query_hash, inference) for inference, premise in premises),
            own,
            rest_on(own, [(inference, premise.confidence) for inference, premise in premises]),
        )
    return loaded
