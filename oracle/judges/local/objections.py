"""Why the words themselves rule out a model's answer. These hold whatever the model and its calibration."""

from oracle.judges.local.digest import Digest
from oracle.judges.local.figures import absent_figures, differing_figures, misplaced_figure, other_year
from oracle.judges.local.names import absent_names, namesake_in, other_subject
from oracle.judges.local.reasons import quoted
from oracle.judges.local.wording import misquoted, rests_on_silence, unmentioned_phrase, unmentioned_side


def against_either(claim: str, evidence: str) -> str | None:
    side = unmentioned_side(claim, evidence)
    return side and f"The evidence lacks one side of the comparison: {quoted(side)}."


def against_false(claim: str, digest: Digest, evidence: str) -> str | None:
    nearest = digest.statements[0].text
    if other := other_subject(claim, nearest, digest.text):
        return f"The evidence is about {other.text}, and the claim is not."
    if years := other_year(claim, nearest, evidence):
        return f"The evidence is about {years[1].text}, and the claim about {years[0].text}."
    return None


def against_true(claim: str, digest: Digest, evidence: str) -> str | None:
    """`evidence` is all of it, as a heading or a date line may give a name or a year."""
    if pair := namesake_in(claim, evidence, digest.text):
        return f"The evidence speaks of {pair[1].text}, not of {pair[0].text}."
    if absent := absent_names(claim, evidence):
        return f"The evidence does not mention {absent[0].text}."
    if misquoted(claim, digest.text):
        return "The evidence does not have the quoted words."
    if rests_on_silence(claim, digest.text):
        return "The evidence does not say that this is unknown."
    if phrase := unmentioned_phrase(claim, evidence):
        return f"The evidence does not cover {quoted(phrase)}."
    return None


def against_figures(claim: str, digest: Digest, evidence: str) -> str | None:
    """Why the claim's numbers and dates rule out TRUE."""
    if pair := misplaced_figure(claim, [statement.text for statement in digest.statements]):
        return f"The source gives {pair[1].text} for this, and {pair[0].text} only for something else."
    if lacking := differing_figures(claim, digest.text) or absent_figures(claim, evidence):
        return f"The evidence does not bear out {', '.join(dict.fromkeys(lacking))}."
    return None
