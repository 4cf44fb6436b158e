"""A belief's place among others, and an author's score over time, as far as a reader may see them."""

import datetime
import graphlib
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.beliefs import Belief, Beliefs
from oracle.beliefs.checked import CONTEXT
from oracle.beliefs.graph import Step, walk, weighed
from oracle.beliefs.sources import today
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.ledger import Ledger
from oracle.ledger.beliefs import with_hash
from oracle.ledger.catalog import Catalog, Entry
from oracle.reputation.score import MOST_POINTS

_MOST_NODES = 200
_MOST_POINTS_DRAWN = 300
_CHART_WIDTH = 1000


@dataclass(frozen=True, slots=True)
class Graph:
    """`steps` are the belief and its premises, depth first. `verdicts` has those of them that are settled."""

    steps: list[Step]
    left_out: int
    dependants: list[Claim]
    verdicts: dict[str, Entry]


def is_users_own(ledger: Ledger, query_hash: str) -> bool:
    """Whether a user added or tagged the belief, as against one that came from a verdict."""
    with ledger.read() as connection:
        return any(belief.context != CONTEXT for belief in with_hash(connection, query_hash))


def graph_of(ledger: Ledger, catalog: Catalog, query_hash: str) -> Graph | None:
    if not catalog.sees_all and not catalog.entries([query_hash]):
        return None
    stored = Beliefs(ledger)
    try:
        nodes = {step.belief.query_hash: step.belief for step in stored.chain(query_hash)}
        dependants = [Claim(text) for text in stored.dependants(query_hash)[:_MOST_NODES]]
    except InputError:
        return None
    verdicts = catalog.entries([*nodes, *(claim.query_hash for claim in dependants)])
    if not catalog.sees_all:
        seen = verdicts.keys() - catalog.with_private_evidence(verdicts)
        nodes = _public({name: it for name, it in nodes.items() if name in seen and it.context == CONTEXT})
        settled = (claim for claim in dependants if claim.query_hash in seen)
        dependants = [claim for claim in settled if not is_users_own(ledger, claim.query_hash)]
    if query_hash not in nodes:
        return None
    steps = list(walk(nodes, query_hash))
    return Graph(steps[:_MOST_NODES], max(0, len(steps) - _MOST_NODES), dependants, verdicts)


def _public(nodes: dict[str, Belief]) -> dict[str, Belief]:
    """Weighed again without users' sources and premises, which the figures would otherwise give away."""
    links = {name: [link for link in it.links if link.premise in nodes] for name, it in nodes.items()}
    needs = {name: [link.premise for link in kept] for name, kept in links.items()}
    public: dict[str, Belief] = {}
    for name in graphlib.TopologicalSorter(needs).static_order():
        sources = tuple(source for source in nodes[name].sources if source.is_checked)
        premises = [(link.inference, public[link.premise]) for link in links[name]]
        public[name] = weighed(nodes[name], sources, premises, today())
    return public


def score_line(steps: Sequence[tuple[datetime.datetime, int]]) -> str:
    """The points of an SVG line in a box of 1000 by 1000: a newcomer's score, then a stair for each step."""
    drawn = steps[::-1][:: len(steps) // _MOST_POINTS_DRAWN + 1][::-1]
    start, span = drawn[0][0], (drawn[-1][0] - drawn[0][0]).total_seconds()
    height = MOST_POINTS // 2
    points = [(0, height)]
    for at, score in drawn:
        # The margins show the score before the first step and after the last.
        share = (at - start).total_seconds() / span if span else 0.5
        x = round(_CHART_WIDTH * (0.04 + 0.92 * share))
        points += [(x, height), (x, height := MOST_POINTS - score)]
    return " ".join(f"{x},{y}" for x, y in [*points, (_CHART_WIDTH, height)])
