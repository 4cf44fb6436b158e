"""From one model's readings of a digest to its assessment, and to the statement that it quotes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from oracle.core.reply import Answer
from oracle.judges.local.assessment import Assessment
from oracle.judges.local.digest import Digest
from oracle.judges.local.figures import absent_figures, differing_figures
from oracle.judges.local.objections import against_either, against_false, against_figures, against_true
from oracle.judges.local.reasons import quoted, what_differs, what_is_open
from oracle.judges.local.statements import Statement
from oracle.judges.local.wording import claim_parts, disputes
from oracle.language.negation import is_negated
from oracle.language.stems import is_number, key_terms

LogChances = dict[Answer, float]
Reader = Callable[[str, str], LogChances]
"""Reads a premise against a hypothesis."""

# The cosine between the claim and its nearest statement.
_ON_TOPIC = 0.6
# The models learned that a contradiction is a flat impossibility, and give less to a mere refutation.
_LEAST_LEANING = {Answer.TRUE: math.log(0.75), Answer.FALSE: math.log(0.25)}
_DECISIVE = math.log(0.97)
_SUFFICIENT = math.log(0.6)
_STATEMENTS_TRIED = 3


def weigh(claim: str, digest: Digest, evidence: str, read: Reader, *, figures_hold: bool) -> Assessment:
    """With `figures_hold`, the arithmetic has borne out figures that the evidence need not state."""
    part, reading = _weakest_part(claim, digest, read)
    leaning = _leaning(reading)
    undecided = Assessment(
        f"The evidence does not settle {'the claim' if part == claim else quoted(part)}.",
        signals=_signals(claim, digest, reading),
        missing=what_is_open(part, evidence),
    )
    if sides := _conflict(claim, digest.statements, read):
        said = f"One source says {quoted(sides[0].text)}, and another {quoted(sides[1].text)}."
        remedy = "It would take a primary source to tell which is right."
        return replace(undecided, reason=said, missing=f"{said} {remedy}", conflict=True)
    if not figures_hold and (objection := against_either(claim, evidence)):
        return replace(undecided, reason=objection)
    if leaning is Answer.TRUE:
        objection = against_true(claim, digest, evidence)
        if objection := objection or (None if figures_hold else against_figures(claim, digest, evidence)):
            return replace(undecided, reason=objection)
        reason = "The evidence supports the claim."
        return replace(undecided, reason=reason, leaning=leaning, statements=digest.statements)
    if leaning is Answer.FALSE:
        if objection := against_false(claim, digest, evidence):
            return replace(undecided, reason=objection)
        # In a long text that is merely near the claim, the models see contradictions that no sentence has.
        best, strength = _strongest(part, leaning, digest.statements, read)[0]
        if strength >= _LEAST_LEANING[leaning]:
            reason = what_differs(part, best.text)
            return replace(undecided, reason=reason, leaning=leaning, quotes=(best.quote,))
    return undecided


def supporting_quotes(claim: str, statements: Sequence[Statement], read: Reader) -> tuple[str, ...]:
    """The statement that best gives TRUE alone, or else the two nearest, and any that a figure stands in."""
    if len(statements) == 1:
        return (statements[0].quote,)
    agreeing = [one for one in statements if not differing_figures(claim, one.text)] or statements
    ranked = _strongest(claim, Answer.TRUE, agreeing, read)
    chosen = [statement for statement, _ in ranked[: 1 if ranked[0][1] >= _SUFFICIENT else 2]]
    for other in statements:
        text = " ".join(statement.text for statement in chosen)
        if absent_figures(claim, f"{text} {other.text}") != absent_figures(claim, text):
            chosen.append(other)
    return tuple(statement.quote for statement in chosen)


def _signals(claim: str, digest: Digest, reading: LogChances) -> tuple[float, ...]:
    """In the order of `SIGNALS`, and scaled to like sizes, as a fit pulls on all weights alike."""
    return (
        1.0,
        reading[Answer.TRUE] - reading[Answer.UNVERIFIABLE],
        reading[Answer.FALSE] - reading[Answer.UNVERIFIABLE],
        10 * max(0, _ON_TOPIC - digest.similarity),
        float(disputes(digest.text, claim)),
        len(digest.text) / 500,
        float(not is_negated(claim) and any(is_negated(near.text) for near in digest.statements[:2])),
    )


def _weakest_part(claim: str, digest: Digest, read: Reader) -> tuple[str, LogChances]:
    """A compound claim is TRUE only if each part is. A simple claim is its own weakest part."""
    whole = read(digest.text, claim)
    if _leaning(whole) is Answer.TRUE:
        for part in claim_parts(claim):
            reading = read(digest.text, part)
            if _leaning(reading) is not Answer.TRUE:
                return part, reading
    return claim, whole


def _strongest(
    claim: str, answer: Answer, statements: Sequence[Statement], read: Reader
) -> list[tuple[Statement, float]]:
    """The nearest statements, by how well each gives the answer alone. A decisive one ends the reading."""
    strengths = []
    for statement in statements[:_STATEMENTS_TRIED]:
        strengths.append((statement, read(statement.text, claim)[answer]))
        if strengths[-1][1] >= _DECISIVE:
            break
    return sorted(strengths, key=lambda pair: -pair[1])


def _conflict(
    claim: str, statements: Sequence[Statement], read: Reader
) -> tuple[Statement, Statement] | None:
    """Statements of two passages that both speak of the very claim, one for it and one against."""
    wanted = {term for term in key_terms(claim) if not is_number(term)}
    close = [one for one in statements if len(wanted - key_terms(one.text)) <= (len(wanted) > 2)]

    def is_like_the_claim(one: Statement) -> bool:
        return key_terms(claim) <= key_terms(one.text) and is_negated(one.text) == is_negated(claim)

    def gives(one: Statement, answer: Answer) -> bool:
        return read(one.text, claim)[answer] >= _SUFFICIENT

    pro = next(filter(is_like_the_claim, close), None)
    contra = next(
        (one for one in close if pro and one.passage != pro.passage and not is_like_the_claim(one)), None
    )
    return (
        (pro, contra) if pro and contra and gives(contra, Answer.FALSE) and gives(pro, Answer.TRUE) else None
    )


def _leaning(chances: LogChances) -> Answer:
    stronger = max(Answer.TRUE, Answer.FALSE, key=lambda answer: chances[answer])
    return stronger if chances[stronger] >= _LEAST_LEANING[stronger] else Answer.UNVERIFIABLE
