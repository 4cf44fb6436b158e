"""The profile of a set of beliefs: what they rest on, and how carefully they are held."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from oracle.beliefs.graph import Belief

FRAGILE = 0.3
STALE = 0.05
_CONFIDENT = 0.75
_AMPLE_ORIGINS = 3
_STALENESS_COST = 6


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Fields from `unsourced` to `overconfident` are shares of the beliefs. With none, all are 0."""

    beliefs: int
    sources: int
    links: int
    source_types: dict[str, float]
    inference_types: dict[str, float]
    mean_origins: float
    mean_value: float
    mean_fragility: float
    mean_staleness: float
    mean_source_age_years: float
    unsourced: float
    single_origin: float
    contradicted: float
    fragile: float
    stale: float
    overconfident: float
    rigor: float
    calibration: float
    overall: float

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def fingerprint_of(beliefs: Sequence[Belief], on: datetime.date) -> Fingerprint:
    """Origins are counted rather than sources, so copies improve no figure."""
    vectors = [belief.confidence for belief in beliefs]
    sources = [source for belief in beliefs for source in belief.sources]
    inferences = [link.inference for belief in beliefs for link in belief.links]
    origins = [vector.support_count + vector.contra_count for vector in vectors]
    staleness = _mean(vector.staleness_penalty for vector in vectors)
    overconfident = _mean(vector.value > _CONFIDENT and vector.fragility > FRAGILE for vector in vectors)
    density = _mean(min(1, count / _AMPLE_ORIGINS) for count in origins)
    freshness = max(0, 1 - _STALENESS_COST * staleness) if sources else 0
    rigor = _mean([density, freshness, _mean(count > 1 for count in origins)])
    calibration = round(max(0.0, 1 - 2 * overconfident), 4) if beliefs else 0.0
    return Fingerprint(
        beliefs=len(beliefs),
        sources=len(sources),
        links=len(inferences),
        source_types=_shares([source.type for source in sources]),
        inference_types=_shares(inferences),
        mean_origins=_mean(origins),
        mean_value=_mean(vector.value for vector in vectors),
        mean_fragility=_mean(vector.fragility for vector in vectors),
        mean_staleness=staleness,
        mean_source_age_years=_mean(source.age_years(on) for source in sources),
        unsourced=_mean(not belief.sources for belief in beliefs),
        single_origin=_mean(count == 1 for count in origins),
        contradicted=_mean(vector.contra_count > 0 for vector in vectors),
        fragile=_mean(vector.fragility >= FRAGILE for vector in vectors),
        stale=_mean(vector.staleness_penalty >= STALE for vector in vectors),
        overconfident=overconfident,
        rigor=rigor,
        calibration=calibration,
        overall=_mean([rigor, calibration]),
    )


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return round(sum(listed) / len(listed), 4) if listed else 0.0


def _shares(kinds: Sequence[str]) -> dict[str, float]:
    return {str(kind): round(count / len(kinds), 4) for kind, count in Counter(kinds).most_common()}
