"""How a score comes about, in words. The command line and an author's page both show these."""

from oracle.reputation.authors import OBVIOUS_CONFIDENCE
from oracle.reputation.score import (
    FAULT_FACTOR,
    HALF_LIFE_SECONDS,
    MOST_EASY_CREDIT,
    PRIOR_WEIGHT,
    Totals,
    points_of,
    score_of,
)
from oracle.reputation.subjects import AUTHOR, split_subject

_EASY_FOR_AUTHORS = (
    f"three judges agreed on it with {OBVIOUS_CONFIDENCE}% confidence or more, "
    "or if it had been posted or settled before"
)
_EASY_FOR_AGENTS = "it weighs under 1, or repeats another within an hour"


def explain_score(subject: str, totals: Totals, now: float) -> list[str]:
    totals, score = totals.at(now), score_of(totals, now)
    easy = min(totals.easy_credit, MOST_EASY_CREDIT)
    in_favour, against = PRIOR_WEIGHT + totals.credit + easy, PRIOR_WEIGHT + FAULT_FACTOR * totals.debit
    share = points_of(totals.credit + easy, totals.debit)
    lines = [
        f"For: {PRIOR_WEIGHT:g} to start with + {totals.credit:.2f} verified + {easy:.2f} easy "
        f"= {in_favour:.2f}.",
        f"Against: {PRIOR_WEIGHT:g} to start with + {FAULT_FACTOR:g} x {totals.debit:.2f} contradicted "
        f"= {against:.2f}.",
        f"That makes {share} of 1,000 in favour. Weights halve in {HALF_LIFE_SECONDS // 86400} days.",
    ]
    if round(easy, 2):
        rule = _EASY_FOR_AUTHORS if split_subject(subject)[0] == AUTHOR else _EASY_FOR_AGENTS
        lines.append(f"A truth is easy if {rule}.")
    if totals.easy_credit > MOST_EASY_CREDIT:
        lines.append(
            f"Easy truths add {MOST_EASY_CREDIT:g} at most. These weigh {totals.easy_credit:.2f}, "
            f"so more of them will not raise the score past {score.points}."
        )
    if share > score.points:
        lines.append(
            f"Easy truths cannot raise its tier, so it stays at {score.points}, the top of {score.tier}."
        )
    return lines
