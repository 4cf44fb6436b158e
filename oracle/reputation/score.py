"""From a record of outcomes to a score. Times are Unix seconds."""

from typing import NamedTuple

# Stored totals were decayed with this, so a change needs a migration that sums them again.
HALF_LIFE_SECONDS = 60 * 86400
PRIOR_WEIGHT = 3.0
FAULT_FACTOR = 2.0
MOST_EASY_CREDIT = 3.0
MOST_POINTS = 1000
TIERS = (("unranked", 0), ("bronze", 200), ("silver", 400), ("gold", 700), ("diamond", 850))

_Z_95 = 1.96
_FORGOTTEN_DEBIT = 0.05


class Totals(NamedTuple):
    """The weights of a subject's outcomes, decayed to the time `as_of`, and their plain counts."""

    credit: float = 0.0
    easy_credit: float = 0.0
    debit: float = 0.0
    verified: int = 0
    contradicted: int = 0
    as_of: float = 0.0

    def at(self, time: float) -> "Totals":
        """The same record at a later time."""
        kept = recency(time - self.as_of)
        return self._replace(
            credit=self.credit * kept,
            easy_credit=self.easy_credit * kept,
            debit=self.debit * kept,
            as_of=max(time, self.as_of),
        )

    def plus(self, verified: bool, weight: float, time: float, *, easy: bool, count: int = 1) -> "Totals":
        """With one more outcome. A `count` of -1 takes it out again."""
        totals = self.at(time)
        change = count * weight * recency(totals.as_of - time)
        if not verified:
            debit = max(0.0, totals.debit + change)
            return totals._replace(debit=debit, contradicted=totals.contradicted + count)
        totals = totals._replace(verified=totals.verified + count)
        if easy:
            return totals._replace(easy_credit=max(0.0, totals.easy_credit + change))
        return totals._replace(credit=max(0.0, totals.credit + change))


class Score(NamedTuple):
    """`points` and its 95% interval, `low` to `high`, run from 0 to 1000.

    `at_fault` says that something recent counts against the subject. Without it, a low score only
    means a short record.
    """

    points: int
    low: int = 0
    high: int = MOST_POINTS
    verified: int = 0
    contradicted: int = 0
    at_fault: bool = False

    @property
    def tier(self) -> str:
        return tier_of(self.points)

    @property
    def percent(self) -> int:
        """0 to 100, rounded down, so that it is under a threshold exactly when the points are."""
        return self.points // 10

    def to_json(self) -> dict[str, object]:
        return {
            "score": self.points,
            "percent": self.percent,
            "tier": self.tier,
            "interval": [self.low, self.high],
            "verified": self.verified,
            "contradicted": self.contradicted,
        }


def recency(age_seconds: float) -> float:
    """The share of its weight that an outcome of this age keeps."""
    return float(0.5 ** (max(0.0, age_seconds) / HALF_LIFE_SECONDS))


def tier_of(points: int) -> str:
    return next(name for name, floor in reversed(TIERS) if points >= floor)


def score_of(totals: Totals, now: float) -> Score:
    """The share of credit in a record that starts even. Easy credit moves a score only inside its tier."""
    totals = totals.at(now)
    easy = min(totals.easy_credit, MOST_EASY_CREDIT)
    earned = points_of(totals.credit, totals.debit)
    tier_top = next((floor - 1 for _, floor in TIERS if floor > earned), MOST_POINTS)
    points = min(points_of(totals.credit + easy, totals.debit), tier_top)
    low, high = _interval(points / MOST_POINTS, totals.credit + easy + totals.debit)
    return Score(points, low, high, totals.verified, totals.contradicted, totals.debit > _FORGOTTEN_DEBIT)


def points_of(credit: float, debit: float) -> int:
    return round(MOST_POINTS * (PRIOR_WEIGHT + credit) / (2 * PRIOR_WEIGHT + credit + FAULT_FACTOR * debit))


def _interval(share: float, weight: float) -> tuple[int, int]:
    """Wilson's interval, in a form that gives the whole range for an empty record."""
    square = _Z_95**2
    centre = (weight * share + square / 2) / (weight + square)
    margin = _Z_95 * (weight * share * (1 - share) + square / 4) ** 0.5 / (weight + square)
    return round(MOST_POINTS * (centre - margin)), round(MOST_POINTS * (centre + margin))
