"""Beliefs and the links between them. Nothing here recurses, so a chain may be of any depth."""

import datetime
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from oracle.beliefs.confidence import Confidence, Inference, rest_on, weigh
from oracle.beliefs.sources import Source
from oracle.ledger.beliefs import StoredBelief


@dataclass(frozen=True, slots=True)
class Link:
    """`premise` is the query hash of the belief that another rests on."""

    premise: str
    inference: Inference


@dataclass(frozen=True, slots=True)
class Belief:
    """`own` is what its sources alone say, and `confidence` takes in its premises too."""

    query_hash: str
    text: str
    context: str | None
    sources: tuple[Source, ...]
    links: tuple[Link, ...]
    own: Confidence
    confidence: Confidence

    def to_json(self) -> dict[str, object]:
        names = {"claim": self.text, "query_hash": self.query_hash, "context": self.context}
        return {**names, **self.confidence.to_json()}


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a dependency tree. The top has no `conclusion`; a premise met before `is_repeat`."""

    belief: Belief
    depth: int = 0
    conclusion: str | None = None
    inference: Inference | None = None
    is_repeat: bool = False


def weighed(
    belief: Belief | StoredBelief,
    sources: tuple[Source, ...],
    premises: Sequence[tuple[Inference, Belief]],
    on: datetime.date,
) -> Belief:
    """The belief as these sources and premises leave it on a day."""
    own = weigh(sources, on)
    links = tuple(Link(premise.query_hash, inference) for inference, premise in premises)
    confidence = rest_on(own, [(inference, premise.confidence) for inference, premise in premises])
    return Belief(belief.query_hash, belief.text, belief.context, sources, links, own, confidence)


def walk(beliefs: Mapping[str, Belief], top: str) -> Iterator[Step]:
    """Depth first. A premise that several share is opened once, so the tree is no larger than the graph."""
    seen: set[str] = set()
    waiting: list[tuple[str, int, str | None, Inference | None]] = [(top, 0, None, None)]
    while waiting:
        name, depth, conclusion, inference = waiting.pop()
        yield Step(beliefs[name], depth, conclusion, inference, name in seen)
        if name not in seen:
            seen.add(name)
            waiting += [(link.premise, depth + 1, name, link.inference) for link in beliefs[name].links[::-1]]


def path_down(beliefs: Mapping[str, Belief], top: str, bottom: str) -> Sequence[Belief]:
    """The shortest chain of premises from `top` to `bottom`, which must be among its premises."""
    reached_from: dict[str, str] = {}
    waiting = deque([top])
    while (name := waiting.popleft()) != bottom:
        for link in beliefs[name].links:
            if link.premise not in reached_from:
                reached_from[link.premise] = name
                waiting.append(link.premise)
    path = [bottom]
    while path[-1] != top:
        path.append(reached_from[path[-1]])
    return [beliefs[name] for name in reversed(path)]
