"""Whether a belief is known well enough to act on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from oracle.beliefs.confidence import Confidence
from oracle.beliefs.graph import Belief
from oracle.beliefs.sources import Stance
from oracle.core.text import one_line

HALT_BELOW = 0.30
CAUTION_BELOW = 0.55
MOST_FRAGILITY = 0.25
MOST_STALENESS = 0.08
CREDIBLE_RIVAL = 0.45
CONVINCING = 0.70
_PREMISES_NAMED = 5


class Advice(StrEnum):
    PROCEED = "PROCEED"
    CAUTION = "CAUTION"
    HALT = "HALT"


@dataclass(frozen=True, slots=True)
class Rival:
    """A belief that contradicts the statement in hand, or, as a `twin`, is the same up to case."""

    belief: Belief
    is_negation: bool = False
    is_twin: bool = False

    @property
    def is_credible(self) -> bool:
        """Whether it speaks against the statement. A twin does so by being doubted."""
        value = self.belief.confidence.value
        return value < CREDIBLE_RIVAL if self.is_twin else value >= CREDIBLE_RIVAL

    @property
    def objection(self) -> str:
        relation = "is also stored as" if self.is_twin else "is contradicted by"
        return f"It {relation} {quoted(self.belief)}, held at {self.belief.confidence.value:.2f}."


@dataclass(frozen=True, slots=True)
class Guidance:
    """`belief` is None for an unknown statement. `method` says how contradictions were looked for."""

    verdict: Advice
    reasons: tuple[str, ...]
    belief: Belief | None
    rivals: tuple[Rival, ...]
    method: str

    @property
    def confidence(self) -> Confidence:
        return self.belief.confidence if self.belief else Confidence()

    def to_json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            **self.confidence.to_json(),
            "reasons": list(self.reasons),
            "claim": self.belief and self.belief.text,
            "query_hash": self.belief and self.belief.query_hash,
            "contradictions": [rival.belief.to_json() for rival in self.rivals],
            "contradictions_by": self.method,
        }


def advise_on_unknown(reason: str, rivals: Sequence[Rival], probe: float | None) -> tuple[Advice, list[str]]:
    """Never PROCEED. The plain negation of a convincing belief gets HALT, as does a failed live check."""
    refuted = any(rival.is_negation and rival.belief.confidence.value >= CONVINCING for rival in rivals)
    halts = refuted or (probe is not None and probe < HALT_BELOW)
    return Advice.HALT if halts else Advice.CAUTION, [reason, *_objections(rivals), *_probe_warnings(probe)]


def advise(
    belief: Belief,
    rivals: Sequence[Rival],
    premises: Sequence[tuple[Belief, Sequence[Rival]]] = (),
    probe: float | None = None,
) -> tuple[Advice, list[str]]:
    """`premises` are all that it rests on, however far down. `probe` is a live check's result, 0 to 1."""
    objections = list(_objections(rivals))
    reasons = [*_warnings(belief, belief.confidence), *objections, *_premise_warnings(premises)]
    reasons += _probe_warnings(probe)
    if min(belief.own.value, belief.confidence.value, 1.0 if probe is None else probe) < HALT_BELOW:
        return Advice.HALT, reasons
    if not reasons:
        origins = belief.confidence.support_count
        return Advice.PROCEED, [f"{origins} independent origins support it, and nothing calls for caution."]
    if probe is not None and probe >= CONVINCING and not objections:
        return Advice.PROCEED, [f"A live check gave {probe:.2f}, which outweighs the warnings.", *reasons]
    return Advice.CAUTION, reasons


def quoted(belief: Belief) -> str:
    return f'"{one_line(belief.text, 120)}"'


def _warnings(belief: Belief, confidence: Confidence) -> Iterator[str]:
    # A strong premise lifts the value, but must not lift a warning that the sources earn.
    value = min(belief.own.value, confidence.value)
    if value < CAUTION_BELOW and (belief.sources or value != 0.5):
        limit = HALT_BELOW if value < HALT_BELOW else CAUTION_BELOW
        yield f"The evidence gives {value:.2f}, under {limit:.2f}."
    if confidence.support_count == 0:
        yield "No source supports it."
    elif confidence.support_count == 1 or _is_one_report(belief):
        yield "All its support comes from one origin."
    if confidence.fragility > MOST_FRAGILITY:
        yield f"It is fragile: losing one origin would cost {confidence.fragility:.2f}."
    if confidence.staleness_penalty > MOST_STALENESS:
        yield f"It is stale: age has cost it {confidence.staleness_penalty:.2f}."
    if qualifier := next((source for source in belief.sources if source.stance is Stance.QUALIFIES), None):
        yield f"A source qualifies it: {one_line(qualifier.citation or qualifier.url or '', 120)}"


def _probe_warnings(probe: float | None) -> Iterator[str]:
    if probe is not None and probe < CONVINCING:
        yield f"A live check gave {probe:.2f}, under {CONVINCING:.2f}."


def _is_one_report(belief: Belief) -> bool:
    """A source may name several upstreams, and still be all that we have seen."""
    return len({source.origins for source in belief.sources if source.stance is Stance.SUPPORTS} - {()}) == 1


def _objections(rivals: Sequence[Rival]) -> Iterator[str]:
    return (rival.objection for rival in rivals if rival.is_credible)


def _premise_warnings(premises: Sequence[tuple[Belief, Sequence[Rival]]]) -> Iterator[str]:
    """The weakest few premises that would not pass on their own sources."""
    found = [
        (premise, [*_warnings(premise, premise.own), *_objections(rivals)]) for premise, rivals in premises
    ]
    weak = sorted((entry for entry in found if entry[1]), key=lambda entry: entry[0].own.value)
    for premise, warnings in weak[:_PREMISES_NAMED]:
        yield f"It rests on {quoted(premise)}: {' '.join(warnings)}"
    if len(weak) > _PREMISES_NAMED:
        yield f"{len(weak) - _PREMISES_NAMED:,} more of its premises call for caution."
