"""The sentences in which a local judge says what differs, and what is missing."""

from difflib import SequenceMatcher

from oracle.core.text import one_line
from oracle.facts import figure_mismatch
from oracle.judges.local.wording import claim_parts
from oracle.language.coverage import absent_words
from oracle.language.negation import is_negated
from oracle.language.words import spelt_words

_MOST_WORDS = 6
_MOST_SWAPPED_WORDS = 4
_MAX_QUOTED_CHARACTERS = 160


def what_differs(claim: str, statement: str) -> str:
    """Why a statement makes a claim FALSE."""
    if mismatch := figure_mismatch(claim, statement):
        return mismatch
    if is_negated(claim) == is_negated(statement) and (swap := _swap(claim, statement)):
        return f"The source says {quoted(swap[1])}, not {quoted(swap[0])}."
    verb = "denies it" if is_negated(statement) and not is_negated(claim) else "says otherwise"
    return f"The source {verb}: {quoted(statement)}."


def what_is_open(claim: str, evidence: str) -> str:
    """Which part of a claim is open, by the words that the evidence lacks, and what would settle it."""
    lacking = [part for part in claim_parts(claim) if absent_words(part, [evidence])]
    part = max(lacking, key=lambda part: len(absent_words(part, [evidence])), default=claim)
    absent = ", ".join(map(quoted, absent_words(part, [evidence])[:_MOST_WORDS]))
    lack = f"No passage mentions {absent}. " if absent else ""
    return f"{lack}It would take a source that states or denies {quoted(part)}."


def quoted(text: str) -> str:
    return f"“{one_line(text.rstrip('. '), _MAX_QUOTED_CHARACTERS)}”"


def _swap(claim: str, statement: str) -> tuple[str, str] | None:
    """The claim's words and those in their place, where just one name, or else just one phrase, differs."""
    ours, theirs = spelt_words(claim), spelt_words(statement)
    matcher = SequenceMatcher(None, [word.lower() for word in ours], [word.lower() for word in theirs])
    changes = [(ours[a:b], theirs[c:d]) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal"]
    changes = [(own, other) for own, other in changes if absent_words(" ".join(own), [statement])]
    names = [pair for pair in changes if pair[1] and all(word[0].isupper() for word in pair[0] + pair[1])]
    if len(names or changes) != 1:
        return None
    own, other = (names or changes)[0]
    is_short = max(len(own), len(other)) <= _MOST_SWAPPED_WORDS
    return (" ".join(own), " ".join(other)) if is_short and absent_words(" ".join(other), [claim]) else None
