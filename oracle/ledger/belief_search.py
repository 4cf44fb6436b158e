"""What is kept to find contradicting beliefs quickly: their words, their vectors, and judged pairs."""

from collections.abc import Collection, Mapping

import sqlalchemy as sa

from oracle.ledger.backlog import Reader, write_alone
from oracle.ledger.beliefs import among, belief_key, belief_words, beliefs
from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata, upsert

belief_vectors = sa.Table(
    "belief_vectors",
    metadata,
    belief_key("belief"),
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)

# What a judge said of two beliefs, stored under each of them.
belief_pairs = sa.Table(
    "belief_pairs",
    metadata,
    belief_key("belief"),
    belief_key("other", index=True),
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("contradicts", sa.Boolean, nullable=False),
)


def with_stem(connection: sa.Connection, stem_hash: int, *, is_negated: bool) -> list[int]:
    query = sa.select(beliefs.c.id).filter_by(stem_hash=stem_hash, is_negated=is_negated)
    return list(connection.scalars(query))


def newest(connection: sa.Connection, limit: int, *, with_word: str | None = None) -> list[int]:
    holders = sa.select(belief_words.c.belief).filter_by(word=with_word)
    query = sa.select(beliefs.c.id) if with_word is None else holders
    return list(connection.scalars(query.order_by(query.selected_columns[0].desc()).limit(limit)))


def texts_of(connection: sa.Connection, ids: Collection[int] | None) -> dict[int, str]:
    """Of those beliefs that exist, or with None, of all."""
    query = sa.select(*beliefs.c["id", "text"])
    return dict(connection.execute(query if ids is None else query.where(among(beliefs.c.id, ids))).all())


def known_rivals(ledger: Ledger, ids: Collection[int]) -> list[tuple[int, int, bool]]:
    """Each belief with a rival that a judge confirmed (False), and then with its plain negation (True)."""
    other = beliefs.alias()
    opposed = sa.and_(other.c.stem_hash == beliefs.c.stem_hash, other.c.is_negated == ~beliefs.c.is_negated)
    negations = sa.select(beliefs.c.id, other.c.id).join(other, opposed).where(among(beliefs.c.id, ids))
    confirmed = sa.select(*belief_pairs.c["belief", "other"]).where(
        among(belief_pairs.c.belief, ids), belief_pairs.c.contradicts
    )
    return [
        (one, rival, query is negations)
        for query in (confirmed, negations)
        for one, rival in ledger.rows(query)
    ]


def judged_pairs(ledger: Ledger, model: str, belief: int | None) -> dict[int, bool]:
    """Whether the model found each other belief to contradict this one."""
    query = sa.select(*belief_pairs.c["other", "contradicts"]).filter_by(belief=belief, model=model)
    return dict(ledger.rows(query))


def vectors_of(ledger: Ledger, model: str, ids: Collection[int]) -> dict[int, bytes]:
    query = sa.select(*belief_vectors.c["belief", "vector"]).filter_by(model=model)
    return dict(ledger.rows(query.where(among(belief_vectors.c.belief, ids))))


def keep_vectors(ledger: Ledger, model: str, vectors: Mapping[int, bytes]) -> None:
    """The models run outside any transaction, so a belief that was deleted meanwhile is left out."""
    with write_alone(ledger, Reader.BELIEFS) as connection:
        for belief in texts_of(connection, vectors):
            upsert(connection, belief_vectors, {"belief": belief, "model": model, "vector": vectors[belief]})


def keep_pairs(ledger: Ledger, model: str, belief: int, judged: Mapping[int, bool]) -> None:
    with write_alone(ledger, Reader.BELIEFS) as connection:
        present = texts_of(connection, [belief, *judged])
        for other in present.keys() & judged.keys() if belief in present else ():
            result = {"model": model, "contradicts": judged[other]}
            upsert(connection, belief_pairs, {"belief": belief, "other": other, **result})
            upsert(connection, belief_pairs, {"belief": other, "other": belief, **result})
