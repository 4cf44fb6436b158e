"""One row for each settled claim, with its standing verdict. It is derived, and catches up when read."""

import datetime
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from oracle.chain.networks import is_development
from oracle.core.evidence import Passage
from oracle.core.quotes import Quote
from oracle.core.settlement import Settlement
from oracle.core.text import one_line
from oracle.ledger import fulltext
from oracle.ledger.backlog import Reader, drain
from oracle.ledger.cases import History, StoredRound, histories, is_ruling, replaced_answers
from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata

_IDS_A_SECOND = 1_000_000
_OVERTURNED = sa.text("earlier IS NOT NULL")

# Ids rise with `settled_at`, so the full-text index gives the newest matches without sorting them all.
# `is_trial` marks a verdict on a development chain. `earlier` has the other answers that the claim had,
# the most recent first. The words of those rounds are indexed under the negative of the id.
listing = sa.Table(
    "listing",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("query_hash", sa.Text, nullable=False, index=True, unique=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("claim", "answer", "quote", "origin")),
    *(sa.Column(name, sa.Integer, nullable=False) for name in ("confidence", "round")),
    *(sa.Column(name, sa.Boolean, nullable=False) for name in ("rejected", "is_public", "is_trial")),
    sa.Column("settled_at", Moment, nullable=False),
    sa.Column("earlier", sa.Text),
    sa.Column("is_ruling", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("ix_listing_overturned", "id", sqlite_where=_OVERTURNED, postgresql_where=_OVERTURNED),
    *(sa.Index(f"ix_listing_{name}_id", name, "id") for name in ("answer", "is_public", "is_trial")),
)


def catch_up(ledger: Ledger) -> None:
    drain(ledger, Reader.LISTING, _list_claims)


def first_id_at(moment: datetime.datetime) -> int:
    return int(moment.timestamp()) * _IDS_A_SECOND


def summary_of(history: History, rounds: Sequence[Settlement] = ()) -> dict[str, Any]:
    """What a list shows of a claim. `rounds` are the chain's, up to the last that the ledger has."""
    last, rounds = history.rounds[-1], rounds or [each.settlement for each in history.rounds]
    settlement, verdict = last.settlement, last.settlement.verdict
    cited = ((q.text, p.origin if p.is_public else p.title) for q, p in _citations(history, last))
    quote, origin = next(cited, ("", ""))
    return {
        "claim": last.claim.text,
        "answer": verdict.answer.value,
        "confidence": verdict.confidence,
        "rejected": verdict.rejected,
        "round": settlement.round,
        "settled_at": settlement.settled_at,
        "quote": one_line(quote, 280),
        "origin": one_line(origin or "", 80),
        "earlier": " ".join(each.verdict.answer for each in replaced_answers(rounds)) or None,
        "is_ruling": is_ruling(rounds[-1]),
    }


def _list_claims(connection: sa.Connection, query_hashes: list[str]) -> None:
    listed = listing.c.query_hash.in_(query_hashes)
    if ids := connection.scalars(sa.select(listing.c.id).where(listed)).all():
        indexed = fulltext.index.c.rowid.in_([*ids, *(-row_id for row_id in ids)])
        connection.execute(fulltext.index.delete().where(indexed))
        connection.execute(listing.delete().where(listed))

    settled, texts = histories(connection, query_hashes), {}
    for query_hash in filter(settled.__contains__, query_hashes):
        history = settled[query_hash]
        *before, last = history.rounds
        row_id = _next_id(connection, last.settlement.settled_at)
        row = summary_of(history) | {
            "id": row_id,
            "query_hash": query_hash,
            "is_public": history.is_public,
            "is_trial": is_development(last.settlement.chain_id),
        }
        connection.execute(listing.insert(), row)
        texts[row_id] = _text_to_find(history, [last])
        if row["earlier"]:
            texts[-row_id] = _text_to_find(history, before)
    if texts:
        fulltext.add_texts(connection, texts)


def _next_id(connection: sa.Connection, settled_at: datetime.datetime) -> int:
    first = first_id_at(settled_at)
    same_second = listing.c.id.between(first, first + _IDS_A_SECOND - 1)
    return (connection.scalar(sa.select(sa.func.max(listing.c.id)).where(same_second)) or first) + 1


def _text_to_find(history: History, rounds: list[StoredRound]) -> str:
    """The claim, and the quotes of these rounds with their sources."""
    citations = (citation for each in rounds for citation in _citations(history, each))
    cited = (f"{q.text} {p.title or ''} {p.origin if p.is_public else ''}" for q, p in citations)
    return " ".join((history.rounds[-1].claim.text, *cited))


def _citations(history: History, stored: StoredRound) -> list[tuple[Quote, Passage]]:
    """Those behind the round's answer, unless a stranger could read or search private ones by them."""
    record = stored.record
    if record is None or not stored.is_counted or (history.is_public and not stored.is_public):
        return []
    return record.citations if record.verdict.answer is stored.settlement.verdict.answer else []
