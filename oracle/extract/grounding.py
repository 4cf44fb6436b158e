"""Whether a claim that a model wrote is one that the post makes."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from oracle.extract import cues
from oracle.extract.candidates import is_question
from oracle.extract.prose import Sentence
from oracle.extract.standalone import without_opener
from oracle.language.negation import NEGATION
from oracle.language.words import any_of, words

_GLUE = frozenset(["the", "a", "an", "of", "that", "s"])
_PRONOUNS = frozenset(["it", "its", "he", "him", "his", "she", "her", "they", "them", "their", "there"])
_POINTERS = _PRONOUNS | {"this", "that", "these", "those", "the"}
_QUALIFIER = any_of(
    r"about, around, nearly, almost, over, under, up to, at (?:least|most), only, some, most, all, few, "
    r"former(?:ly)?, once, used to, except, yesterday, today, last \w+, think\w*, thought, believe\w*, "
    r"without, imagine, suppose, doubt\w*, wish"
)
_CHANGES_MEANING = (
    NEGATION,
    cues.DENIAL,
    cues.ATTRIBUTION,
    cues.RESEARCH,
    cues.SUPPOSING,
    cues.FUTURE,
    _QUALIFIER,
)


def source_of(claim: str, sentences: Sequence[Sentence]) -> int | None:
    """The sentence that is the claim once trimmed, with its pronouns spelt out; None if there is none."""
    wanted = _words(claim)
    known = _GLUE.union(*(_words(sentence.text) for sentence in sentences))
    if not wanted or not known.issuperset(wanted):
        return None
    for at, sentence in enumerate(sentences):
        text = without_opener(sentence.text)
        if text and not is_question(text) and _follows_from(wanted, _words(text)):
            return at
    return None


def _words(text: str) -> list[str]:
    """A sign or a unit is part of what a figure says."""
    for sign, name in (("$", "dollar"), ("€", "euro"), ("£", "pound"), ("%", "percent")):
        text = text.replace(sign, f" {name} ")
    text = re.sub(r"(?<!\w)[-−](?=\d)", " minus ", text.replace("’", "'"))
    return words(re.sub(r"'s\b", " s", text))


def _follows_from(claim: list[str], source: list[str]) -> bool:
    steps = SequenceMatcher(None, source, claim, autojunk=False).get_opcodes()
    kept = sum(end - start for step, start, end, _, _ in steps if step == "equal")
    if kept < max(min(2, len(source)), len(claim) / 3):
        return False
    for step, start, end, new_start, new_end in steps:
        dropped, added = source[start:end], claim[new_start:new_end]
        if step == "equal" or _GLUE.issuperset(dropped + added):
            continue
        if any(cue.search(" ".join(part)) for cue in _CHANGES_MEANING for part in (dropped, added)):
            return False
        if step == "delete":
            # Only the ends may go: a cut in the middle can join a subject to another's verb.
            if start > 0 and end < len(source):
                return False
        elif not _spells_out(dropped, added, source[max(0, start - 1) : start], source):
            return False
    return True


def _spells_out(dropped: list[str], added: list[str], before: list[str], source: list[str]) -> bool:
    """Whether `added` names what "it" or "the company" pointed at, with words from elsewhere in the post."""
    points = bool(_POINTERS.intersection([*before, *dropped][:2]))
    is_new = not set(added).difference(_GLUE).intersection(source)
    return points and is_new and len(dropped) <= 3 and not cues.FIGURE.search(" ".join(dropped))
