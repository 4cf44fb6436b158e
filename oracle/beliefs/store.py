"""The beliefs in a ledger. Wherever one is named, give its whole text or the start of its query hash."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict

from oracle.beliefs import editing
from oracle.beliefs.checked import derive_beliefs
from oracle.beliefs.confidence import Inference
from oracle.beliefs.due import Due, find_due
from oracle.beliefs.editing import UnknownBeliefError, find
from oracle.beliefs.fingerprint import STALE, Fingerprint, fingerprint_of
from oracle.beliefs.graph import Belief, Step, walk
from oracle.beliefs.guard import Guidance, Rival, advise, advise_on_unknown
from oracle.beliefs.meaning import Models
from oracle.beliefs.rivals import Rivals
from oracle.beliefs.rows import insert_belief, load, same_statement
from oracle.beliefs.sources import Source, checked_fraction, today
from oracle.core.claim import Claim, canonical_text
from oracle.core.errors import InputError
from oracle.core.text import storable
from oracle.ledger import Connection, Ledger
from oracle.ledger import beliefs as stored
from oracle.ledger.backlog import Reader, drain, write_alone

_LONGEST_CONTEXT = 200


class Beliefs:
    """Each call first takes in the claims that were checked since the last, and each change is atomic.

    With no `models`, contradictions are found by keywords. `clock` gives the day to weigh evidence on.
    """

    def __init__(
        self, ledger: Ledger, models: Models | None = None, *, clock: Callable[[], datetime.date] = today
    ) -> None:
        self._ledger = ledger
        self._rivals = Rivals(ledger, models)
        self._clock = clock

    @property
    def method(self) -> str:
        """How contradictions are found: "meaning" or "keywords"."""
        return self._rivals.method

    def add(self, text: str, *sources: Source, context: str | None = None) -> Belief:
        """Store a belief, or add to the one that has this text."""
        claim, context = Claim(text), _context(context)
        with self._writing() as connection:
            if same_statement(connection, claim.text):
                belief = find(connection, claim.text).id
                if context:
                    stored.set_context(connection, belief, context)
            else:
                belief = insert_belief(connection, claim, context)
            return self._attach(connection, belief, sources)

    def add_source(self, name: str, *sources: Source) -> Belief:
        with self._writing() as connection:
            return self._attach(connection, find(connection, name).id, sources)

    def retract(self, name: str, source_id: str) -> None:
        """Remove one source."""
        with self._writing() as connection:
            if not stored.delete_source(connection, find(connection, name).id, storable(source_id.strip())):
                raise InputError(
                    f"The belief has no source {source_id}. `verifyme belief trace` lists the ids."
                )

    def delete(self, name: str) -> None:
        """Remove a belief with its sources and links. Records and verdicts stay."""
        with self._writing() as connection:
            stored.delete(connection, find(connection, name).id)

    def link(self, name: str, premise: str, inference: str = Inference.INDUCTIVE) -> None:
        """Make a belief rest on another. Linking them again changes the inference."""
        kind = Inference.named(inference, "inference")
        with self._writing() as connection:
            editing.link(connection, find(connection, name), find(connection, premise), kind)

    def unlink(self, name: str, premise: str) -> None:
        with self._writing() as connection:
            if not stored.unlink(connection, find(connection, name).id, find(connection, premise).id):
                raise InputError(
                    "The belief does not rest on that premise. `verifyme belief chain` lists them."
                )

    def get(self, name: str) -> Belief:
        """Raises `InputError` if the name is unknown or ambiguous."""
        belief, loaded = self._with_premises(name)
        return loaded[belief]

    def chain(self, name: str) -> list[Step]:
        """The belief and all that it rests on, depth first."""
        top, loaded = self._with_premises(name)
        return list(walk({belief.query_hash: belief for belief in loaded.values()}, loaded[top].query_hash))

    def dependants(self, name: str) -> list[str]:
        """The texts of the beliefs that rest directly on this one."""
        with self._reading() as connection:
            return [belief.text for belief in stored.dependants(connection, find(connection, name).id)]

    def query(
        self,
        *,
        context: str | None = None,
        fragility_from: float = 0.0,
        low: bool = False,
        unsourced: bool = False,
    ) -> list[Belief]:
        """The beliefs that pass every filter, oldest first. `low` means a value under 0.5."""
        context, least = _context(context), checked_fraction(fragility_from, "threshold")
        with self._reading() as connection:
            loaded = load(connection, None, self._clock(), context=context)
        return [
            belief
            for _, belief in sorted(loaded.items())
            if context in (None, belief.context)
            and belief.confidence.fragility >= least
            and not (low and belief.confidence.value >= 0.5)
            and not (unsourced and belief.sources)
        ]

    def weakest(self, limit: int = 5, *, context: str | None = None) -> list[Belief]:
        return sorted(self.query(context=context), key=lambda belief: -belief.confidence.fragility)[:limit]

    def stale(self, threshold: float = STALE, *, context: str | None = None) -> list[Belief]:
        """Those that age has cost at least `threshold`, the worst first."""
        least = checked_fraction(threshold, "threshold")
        aged = (it for it in self.query(context=context) if it.confidence.staleness_penalty >= least)
        return sorted(aged, key=lambda belief: -belief.confidence.staleness_penalty)

    def fingerprint(self, context: str | None = None) -> Fingerprint:
        return fingerprint_of(self.query(context=context), self._clock())

    def contexts(self) -> dict[str | None, int]:
        """How many beliefs each context has."""
        self._catch_up()
        return stored.count_contexts(self._ledger)

    def due(self) -> list[Due]:
        """Verdicts on chain whose beliefs have gone stale or been contradicted."""
        self._catch_up()
        return find_due(self._ledger, self._rivals, self._clock())

    def challenge(self, name: str) -> list[Rival]:
        """Search the whole store for contradictions. The statement need not be a belief."""
        belief, text = None, Claim(name).text
        with self._reading() as connection, suppress(UnknownBeliefError):
            row = find(connection, name)
            belief, text = row.id, row.text
        return self._rivals.of_statement(text, belief, self._clock(), everywhere=True)

    def guard(self, name: str, *, probe: float | None = None) -> Guidance:
        """Whether to act on a statement. `probe` is the result, 0 to 1, of a live check of it."""
        on, probe = self._clock(), None if probe is None else checked_fraction(probe, "probe")
        try:
            top, loaded = self._with_premises(name)
        except UnknownBeliefError as unknown:
            rivals = self._rivals.of_statement(Claim(name).text, None, on)
            verdict, reasons = advise_on_unknown(str(unknown), rivals, probe)
            return Guidance(verdict, tuple(reasons), None, tuple(rivals), self.method)

        belief, found = loaded[top], self._rivals.known(loaded)
        found[top] |= self._rivals.search(belief.text, top)
        opposed = self._rivals.weighed(found, on)
        premises = [(premise, opposed.get(it, [])) for it, premise in loaded.items() if it != top]
        verdict, reasons = advise(belief, [*opposed[top], *self._twins(belief)], premises, probe)
        return Guidance(verdict, tuple(reasons), belief, tuple(opposed[top]), self.method)

    def _twins(self, belief: Belief) -> list[Rival]:
        with self._ledger.read() as connection:
            ids = [row.id for row in same_statement(connection, belief.text) if row.text != belief.text]
            loaded = load(connection, ids, self._clock())
        return [Rival(loaded[twin], is_twin=True) for twin in ids if twin in loaded]

    def _with_premises(self, name: str) -> tuple[int, dict[int, Belief]]:
        with self._reading() as connection:
            belief = find(connection, name).id
            return belief, load(connection, [belief], self._clock())

    def _attach(self, connection: Connection, belief: int, sources: Iterable[Source]) -> Belief:
        stored.add_sources(
            connection, belief, map(asdict, editing.traced_upstream(connection, belief, sources))
        )
        return load(connection, [belief], self._clock())[belief]

    def _catch_up(self) -> None:
        drain(self._ledger, Reader.BELIEFS, derive_beliefs)

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        self._catch_up()
        with self._ledger.read() as connection:
            yield connection

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        self._catch_up()
        with write_alone(self._ledger, Reader.BELIEFS) as connection:
            yield connection


def _context(context: str | None) -> str | None:
    tag = canonical_text(storable(context or "")).casefold()
    if len(tag) > _LONGEST_CONTEXT:
        raise InputError(f"context has {len(tag):,} characters. Give a tag of at most {_LONGEST_CONTEXT}.")
    return tag or None
