"""Finding a belief by name, and the changes to it that need care. Each runs in the caller's transaction."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from oracle.beliefs.confidence import Inference
from oracle.beliefs.graph import path_down
from oracle.beliefs.guard import quoted
from oracle.beliefs.rows import load, same_statement, source_from
from oracle.beliefs.sources import Source, origin_named, today
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.text import one_line
from oracle.ledger import Connection
from oracle.ledger import beliefs as stored
from oracle.ledger.beliefs import StoredBelief

_HASH_START = re.compile(r"0x[0-9a-f]{6,64}")
_LONGEST_CYCLE_NAMED = 12


class UnknownBeliefError(InputError):
    """No belief, or more than one, goes by this name."""


def find(connection: Connection, name: str) -> StoredBelief:
    """The belief with this whole text, up to case and a full stop, or whose query hash starts so."""
    text = Claim(name).text
    rows = same_statement(connection, text)
    if not rows and _HASH_START.fullmatch(start := text.lower()):
        rows = stored.with_hash(connection, start)
    rows = [row for row in rows if row.text == text] or rows
    shown = one_line(text, 120)
    if not rows:
        raise UnknownBeliefError(
            f'"{shown}" is not a known belief. Use `verifyme check` or `verifyme belief add` first.'
        )
    if len(rows) > 1:
        choices = " or ".join(f'{row.query_hash[:12]} "{one_line(row.text, 60)}"' for row in rows)
        raise UnknownBeliefError(f'"{shown}" is ambiguous. Name {choices} exactly.')
    return rows[0]


def traced_upstream(connection: Connection, belief: int, sources: Iterable[Source]) -> Iterator[Source]:
    """A source that draws on another of the belief's sources counts under that one's origins.

    So does one with the same address, whatever it says of its upstream.
    """
    by_url: dict[str | None, tuple[str, ...]] = {}
    roots: dict[str, tuple[str, ...]] = {}

    def note(source: Source) -> None:
        names = [source.id, *(origin_named(name) for name in (source.url, source.citation) if name)]
        by_url.setdefault(source.url, source.origins)
        # A publisher's own report outranks its reprints, as an upstream names only the publisher.
        roots.update({name: source.origins for name in names if roots.get(name) != (name,)})

    for fields in stored.sources_of(connection, [belief])[belief]:
        note(source_from(fields))
    for source in sorted(sources, key=lambda source: source.is_derivative):
        traced = source
        if source.url and source.url in by_url:
            traced = replace(source, origins=by_url[source.url])
        elif source.is_derivative:
            origins = {root for origin in source.origins for root in roots.get(origin, (origin,))}
            traced = replace(source, origins=tuple(sorted(origins)))
        note(traced)
        yield traced


def link(connection: Connection, belief: StoredBelief, premise: StoredBelief, inference: Inference) -> None:
    """Refuse a link that would make a belief rest on itself."""
    # Nothing leads back to a belief that is no one's premise, which spares long chains the walk.
    may_loop = belief.id == premise.id or stored.is_premise(connection, belief.id)
    below = load(connection, [premise.id], today()) if may_loop else {}
    if belief.id in below:
        by_hash = {found.query_hash: found for found in below.values()}
        cycle = [
            quoted(step)
            for step in (below[belief.id], *path_down(by_hash, premise.query_hash, belief.query_hash))
        ]
        if len(cycle) > _LONGEST_CYCLE_NAMED:
            cycle[5:-5] = [f"({len(cycle) - 10:,} more)"]
        raise InputError(f"That link would make a cycle: {' -> '.join(cycle)}. Unlink one of these first.")
    stored.link(connection, belief.id, premise.id, inference)
