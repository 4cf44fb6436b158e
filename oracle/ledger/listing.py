"""One row for each settled claim, with its standing verdict. It is derived, and catches up when read."""

import datetime
import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import sqlalchemy as sa

from oracle.chain.networks import is_development
from oracle.core.errors import InputError
from oracle.core.record import Record, parse_record
from oracle.core.text import one_line
from oracle.ledger import fulltext
from oracle.ledger.backlog import Reader, drain
from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata
from oracle.ledger.verdicts import records, settlements

log = logging.getLogger(__name__)

_IDS_A_SECOND = 1_000_000

# Ids rise with `settled_at`, so the full-text index gives the newest matches without sorting them all.
# `is_trial` marks a verdict on a development chain.
listing = sa.Table(
    "listing",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("query_hash", sa.Text, nullable=False, index=True, unique=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("claim", "answer", "quote", "origin")),
    *(sa.Column(name, sa.Integer, nullable=False) for name in ("confidence", "round")),
    *(sa.Column(name, sa.Boolean, nullable=False) for name in ("rejected", "is_public", "is_trial")),
    sa.Column("settled_at", Moment, nullable=False),
    *(sa.Index(f"ix_listing_{name}_id", name, "id") for name in ("answer", "is_public", "is_trial")),
)


def catch_up(ledger: Ledger) -> None:
    drain(ledger, Reader.LISTING, _list_claims)


def first_id_at(moment: datetime.datetime) -> int:
    return int(moment.timestamp()) * _IDS_A_SECOND


def standing_rounds(rounds: Collection[sa.Row[Any]]) -> list[sa.Row[Any]]:
    """A claim's rounds, oldest first, on the deployment that settled it last. A real chain goes first."""
    last = max(rounds, key=lambda row: (not is_development(row.chain_id), row.settled_at))
    return sorted((row for row in rounds if row.scope == last.scope), key=lambda row: row.round)


def private_claims(connection: sa.Connection, query_hashes: Iterable[str]) -> set[str]:
    """Those that were ever judged on a passage that is not from the web."""
    query = sa.select(records.c.query_hash).where(
        records.c.query_hash.in_(query_hashes), ~records.c.is_public
    )
    return set(connection.scalars(query))


def _list_claims(connection: sa.Connection, query_hashes: list[str]) -> None:
    listed = listing.c.query_hash.in_(query_hashes)
    if ids := connection.scalars(sa.select(listing.c.id).where(listed)).all():
        connection.execute(fulltext.index.delete().where(fulltext.index.c.rowid.in_(ids)))
        connection.execute(listing.delete().where(listed))

    rounds = defaultdict(list)
    query = sa.select(settlements, records.c.data).outerjoin(records)
    for row in connection.execute(query.where(settlements.c.query_hash.in_(query_hashes))):
        rounds[row.query_hash].append(row)
    private = private_claims(connection, query_hashes)
    texts = {}
    for query_hash in filter(rounds.__contains__, query_hashes):
        standing = standing_rounds(rounds[query_hash])
        try:
            ours = [parse_record(row.data) if row.data else None for row in standing]
        except InputError as error:
            log.warning("The claim %s is left out of the list. %s", query_hash, error)
            continue
        is_public = query_hash not in private and all(
            record.evidence.is_from_the_web for record in ours if record
        )
        row_id, text = _add(connection, standing[-1], ours[-1], is_public)
        texts[row_id] = text
    if texts:
        fulltext.add_texts(connection, texts)


def _add(
    connection: sa.Connection, last: sa.Row[Any], ours: Record | None, is_public: bool
) -> tuple[int, str]:
    """Give the new row's id, and the text to find it by: the claim, and the quotes with their sources."""
    citations = ours.citations if ours and ours.verdict.answer == last.answer else []
    quote, origin = next(((q.text, p.origin if p.is_public else p.title) for q, p in citations), ("", ""))
    first = first_id_at(last.settled_at)
    same_second = listing.c.id.between(first, first + _IDS_A_SECOND - 1)
    row_id: int = (connection.scalar(sa.select(sa.func.max(listing.c.id)).where(same_second)) or first) + 1
    copied = ("query_hash", "claim", "answer", "confidence", "round", "rejected", "settled_at")
    row = {name: getattr(last, name) for name in copied} | {
        "id": row_id,
        "quote": one_line(quote, 280),
        "origin": one_line(origin or "", 80),
        "is_public": is_public,
        "is_trial": is_development(last.chain_id),
    }
    connection.execute(listing.insert(), row)
    cited = (f"{q.text} {p.title or ''} {p.origin if p.is_public else ''}" for q, p in citations)
    return row_id, " ".join((last.claim, *cited))
