"""Beliefs as the ledger holds them."""

import datetime
import graphlib
import hashlib
from collections.abc import Collection

from oracle.beliefs.confidence import Inference
from oracle.beliefs.graph import Belief, weighed
from oracle.beliefs.sources import Source, SourceType, Stance
from oracle.beliefs.wording import lookup_key
from oracle.core.claim import Claim
from oracle.language.wording import Wording
from oracle.ledger import Connection
from oracle.ledger import beliefs as stored
from oracle.ledger.beliefs import StoredBelief, StoredSource
from oracle.ledger.schema import now


def text_hash(text: str) -> int:
    """Short enough to index, however long the text."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def same_statement(connection: Connection, text: str) -> list[StoredBelief]:
    """The beliefs that differ from the text only in case or a full stop."""
    return stored.with_key(connection, text_hash(lookup_key(text)))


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


def insert_belief(connection: Connection, claim: Claim, context: str | None) -> int:
    wording = Wording.of(claim.text)
    return stored.insert(connection, belief_row(claim, wording, context), wording.keywords)


def source_from(fields: StoredSource) -> Source:
    name, citation, url, stance, kind, weight, independence, date, origins, *flags = fields
    facts = Stance(stance), SourceType(kind), weight, independence, date
    return Source(name, citation, url, *facts, tuple(origins), *flags)


def load(
    connection: Connection, ids: Collection[int] | None, on: datetime.date, *, context: str | None = None
) -> dict[int, Belief]:
    """These beliefs, or with None all of a context, and all that they rest on, by id, each weighed once."""
    if ids is not None and not ids:
        return {}
    found = stored.with_premises(connection, ids, context)
    sources = stored.sources_of(connection, found)
    loaded: dict[int, Belief] = {}
    for belief in graphlib.TopologicalSorter({it: links for it, (_, links) in found.items()}).static_order():
        fields, links = found[belief]
        premises = [(Inference(links[premise]), loaded[premise]) for premise in sorted(links)]
        loaded[belief] = weighed(fields, tuple(map(source_from, sources[belief])), premises, on)
    return loaded
