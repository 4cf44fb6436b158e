"""The sentences in which a local judge says what differs, and what is missing."""

from difflib import SequenceMatcher

from oracle.core.text import one_line
from oracle.facts import figure_mismatch
from oracle.judges.local.wording import claim_parts
from oracle.language.coverage import absent_words
from oracle.language.negation import is_negated
from oracle.language.stems import key_terms
from oracle.language.words import spelt_words

_MOST_WORDS = 6
_MOST_SWAPPED_WORDS = 4
_STRETCH_WORDS = 36
_FOLLOWING_WORDS = 10
_MAX_QUOTED_CHARACTERS = 280


def what_differs(claim: str, statement: str) -> str:
    """Why a statement makes a claim FALSE."""
    if mismatch := figure_mismatch(claim, statement):
        return mismatch
    if is_negated(claim) == is_negated(statement) and (swap := _swap(claim, statement)):
        return f"The source says {quoted(swap[1])}, not {quoted(swap[0])}."
    verb = "denies it" if is_negated(statement) and not is_negated(claim) else "says otherwise"
    return f"The source {verb}: {quoted(_nearest_stretch(claim, statement))}."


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
    """The claim's words and those in their place, where the statement has the rest of it much as it is."""
    ours, theirs = spelt_words(claim), spelt_words(statement)
    matcher = SequenceMatcher(None, [word.lower() for word in ours], [word.lower() for word in theirs])
    changes = [(ours[a:b], theirs[c:d]) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal"]
    lacking = [(own, other) for own, other in changes if absent_words(" ".join(own), [statement])]
    if len(lacking) != 1 or sum(len(own) for own, _ in changes) > len(lacking[0][0]) + 1:
        return None
    own, other = map(" ".join, lacking[0])
    is_short = max(map(len, lacking[0])) <= min(_MOST_SWAPPED_WORDS, len(ours) // 2)
    return (own, other) if is_short and absent_words(other, [claim]) else None


def _nearest_stretch(claim: str, statement: str) -> str:
    """Of a long statement, the stretch with most of the claim's words, and what follows them."""
    wanted, words = key_terms(claim), statement.split()
    shared = [key_terms(word) & wanted for word in words]
    starts = range(max(1, len(words) - _STRETCH_WORDS + 1))
    counts = [len(set().union(*shared[at : at + _STRETCH_WORDS - _FOLLOWING_WORDS])) for at in starts]
    start = counts.index(max(counts))
    end = start + _STRETCH_WORDS
    return "…" * (start > 0) + " ".join(words[start:end]) + "…" * (end < len(words))
