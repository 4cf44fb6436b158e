"""Numbers and dates that differ between a claim and its evidence. Small models can overlook a digit."""

import re
from collections.abc import Sequence

from oracle.judges.local.wording import claim_parts
from oracle.language.figures import MONTH, Figure, figures_in
from oracle.language.negation import NEGATION, is_negated
from oracle.language.stems import key_terms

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


def misplaced_figure(claim: str, statements: Sequence[str]) -> tuple[Figure, Figure] | None:
    """A figure that the evidence has only for something else, and the one that it gives in its place.

    "It opened in 1985 and was painted in 1987" has the year of "It opened in 1987". But the clause
    with the other year has all the claim's words that this one has, and more.
    """
    asserted = [] if is_negated(claim) else _asserted(claim)
    clauses = [part for text in statements if asserted for part in claim_parts(text) or [text]]
    for figure in asserted:
        wanted = key_terms(claim) - key_terms(figure.text)
        bearing, rivals = [], []
        for clause in clauses:
            found, shared = list(figures_in(clause)), key_terms(clause) & wanted
            if any(map(figure.admits, found)):
                bearing.append(shared)
            elif not is_negated(clause):
                unclaimed = (other for other in found if not any(own.admits(other) for own in asserted))
                rivals += [(other, shared) for other in unclaimed if other.kind == figure.kind]
        for other, shared in rivals:
            if bearing and all(own < shared for own in bearing):
                return figure, other
    return None


def other_year(claim: str, statement: str, evidence: str) -> tuple[Figure, Figure] | None:
    """The claim's year and the statement's, where the statement has another amount for another year."""
    found, given = list(figures_in(evidence)), list(figures_in(statement))
    years = [one for one in _asserted(claim) if one.kind == "year" and not any(map(one.admits, found))]
    amounts = [one for one in _asserted(claim) if one.kind not in ("year", "day")]
    others = [other for other in given if other.kind == "year"]
    differs = any(
        not any(map(one.admits, given)) and any(other.kind == one.kind for other in given) for one in amounts
    )
    return (years[0], others[0]) if years and others and differs else None


def absent_figures(claim: str, evidence: str) -> list[str]:
    """The claim's numbers that nothing in the evidence bears out."""
    found = list(figures_in(evidence))
    asserted = [] if is_negated(claim) else _asserted(claim)
    return [figure.text for figure in asserted if not any(map(figure.admits, found))]


def _asserted(claim: str) -> list[Figure]:
    # "One of", "two sides" and "COVID-19" are seldom what a claim is about.
    plain = re.sub(r"(?i)\b(?:one|two|zero)\b(?! (?:hundred|thousand|[mb]illion))|[a-z]-?\d+\b", " ", claim)
    return list(figures_in(plain))
