"""Numbers and dates that differ between a claim and its evidence. Small models can overlook a digit."""

import re

from oracle.language.figures import MONTH, Figure, figures_in
from oracle.language.negation import NEGATION, is_negated

# From the "no" to the end of its clause. "No more than five" and "not until 1952" deny nothing.
_DENIAL = re.compile(rf"{NEGATION.pattern} (?!until|\w+ than)(?:[^.,;:]|[.,]\d)*", re.IGNORECASE)


def differing_figures(claim: str, evidence: str) -> list[str]:
    """The claim's numbers and months that the evidence denies, or lacks while it has others of their kind."""
    if is_negated(claim):
        return []
    found, asserted = list(figures_in(evidence)), _asserted(claim)
    rivals = [other for other in found if not any(figure.admits(other) for figure in asserted)]
    affirmed = list(figures_in(_DENIAL.sub("", evidence)))
    differing = [
        figure.text
        for figure in asserted
        if not any(map(figure.admits, affirmed))
        and (any(map(figure.admits, found)) or any(other.kind == figure.kind for other in rivals))
    ]
    months = MONTH.findall(claim) if MONTH.search(evidence) else []
    return differing + [month for month in months if month[:3] not in evidence]


def _asserted(claim: str) -> list[Figure]:
    # "One of", "two sides" and "COVID-19" are seldom what a claim is about.
    plain = re.sub(r"(?i)\b(?:one|two|zero)\b(?! (?:hundred|thousand|[mb]illion))|[a-z]-?\d+\b", " ", claim)
    return list(figures_in(plain))
