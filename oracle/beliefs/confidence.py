"""From sources and premises to a confidence vector.

Evidence is weighed in log-odds, where independent origins add up and the two sides cancel.
"""

import datetime
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from oracle.beliefs.sources import Choice, Source, Stance

# No single source is beyond being outweighed.
_MOST_WEIGHT = 0.99


class Inference(Choice):
    DEDUCTIVE = "deductive"
    INDUCTIVE = "inductive"
    ABDUCTIVE = "abductive"


# The share of a premise's distance from 0.5 that passes to its conclusion: when below, when above.
_PULL = {Inference.INDUCTIVE: (0.5, 0.15), Inference.ABDUCTIVE: (0.25, 0.075)}


@dataclass(frozen=True, slots=True)
class Confidence:
    """`fragility` is the worst drop from losing one origin, and `fresh_value` the value if nothing aged.

    `source_count` counts entries; `support_count` and `contra_count` count origins.
    """

    value: float = 0.5
    fragility: float = 0.0
    staleness_penalty: float = 0.0
    source_diversity: float = 0.0
    fresh_value: float = 0.5
    source_count: int = 0
    support_count: int = 0
    contra_count: int = 0

    def to_json(self) -> dict[str, object]:
        return {name: round(number, 6) for name, number in asdict(self).items()}


def weigh(sources: Sequence[Source], on: datetime.date) -> Confidence:
    """The confidence that the sources alone give on a day. With none, the value is 0.5."""
    support, contra = (_Side(sources, stance, on) for stance in (Stance.SUPPORTS, Stance.CONTRADICTS))
    fresh = [_Side(sources, stance, datetime.date.min) for stance in (Stance.SUPPORTS, Stance.CONTRADICTS)]
    value = _probability(support.total - contra.total)
    fresh_value = _probability(fresh[0].total - fresh[1].total)
    return Confidence(
        value,
        value - _probability(support.without_strongest - contra.total),
        max(0.0, fresh_value - value),
        _diversity((support if value >= 0.5 else contra).by_origin.values()),
        fresh_value,
        len(sources),
        support.count,
        contra.count,
    )


def rest_on(own: Confidence, premises: Sequence[tuple[Inference, Confidence]]) -> Confidence:
    """The confidence in a conclusion. A link can add to fragility and staleness, and never hides them."""
    if not premises:
        return own
    value = _linked(own.value, [(inference, premise.value) for inference, premise in premises])
    fresh = _linked(own.fresh_value, [(inference, premise.fresh_value) for inference, premise in premises])
    drops = (_drop(value, inference, premise) for inference, premise in premises)
    return replace(
        own,
        value=value,
        fragility=min(value, max(own.fragility, *drops)),
        staleness_penalty=max(own.staleness_penalty, fresh - value),
        fresh_value=fresh,
    )


class _Side:
    """The evidence of one stance. An origin counts once, at its strongest source."""

    def __init__(self, sources: Iterable[Source], stance: Stance, on: datetime.date) -> None:
        self.by_origin: dict[str, float] = {}
        # Hearsay may repeat any of the origins, so it stands in for them and never adds to them.
        hearsay = 0.0
        for source in sources:
            strength = _strength(source.weight_on(on)) if source.stance is stance else 0.0
            if not source.origins:
                hearsay = max(hearsay, strength)
            for origin in source.origins if strength else ():
                share = strength / len(source.origins)
                self.by_origin[origin] = max(self.by_origin.get(origin, 0.0), share)
        known = math.fsum(self.by_origin.values())
        self.total = max(known, hearsay)
        self.without_strongest = max(0.0, known - max(self.by_origin.values(), default=0.0))
        self.count = len(self.by_origin) or int(hearsay > 0)


def _strength(weight: float) -> float:
    """The log-odds at which a lone source of this weight gives the value 0.5 + weight / 2."""
    return 2 * math.atanh(min(weight, _MOST_WEIGHT))


def _probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def _diversity(strengths: Iterable[float]) -> float:
    """The chance that two random parts of the evidence have different origins."""
    parts = list(strengths)
    total = math.fsum(parts)
    return 1 - math.fsum((part / total) ** 2 for part in parts) if total else 0.0


def pull(inference: Inference, premise: float) -> float:
    """What a premise of this value adds to its conclusion, by a link that is not deductive."""
    return _PULL[inference][premise > 0.5] * (premise - 0.5)


def _linked(own: float, premises: Sequence[tuple[Inference, float]]) -> float:
    """Each weak premise drags, only the best strong one lifts, and each deductive one is a ceiling."""
    pulls = [pull(inference, value) for inference, value in premises if inference in _PULL]
    pulled = own + math.fsum(pull for pull in pulls if pull < 0) + max([0.0, *pulls])
    ceilings = [value for inference, value in premises if inference is Inference.DEDUCTIVE]
    return max(0.0, min(1.0, pulled, *ceilings))


def _drop(value: float, inference: Inference, premise: Confidence) -> float:
    """The most that the conclusion loses if the premise loses one origin."""
    weakened = premise.value - premise.fragility
    if inference is Inference.DEDUCTIVE:
        return value - weakened
    return pull(inference, premise.value) - pull(inference, weakened)
