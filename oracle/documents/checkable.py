"""Whether a sentence of a document states something to check.

A post is mostly talk, so its rules look for the one firm claim. A document is mostly assertion, and what
is passed over goes unchecked, so here a sentence counts unless something rules it out.
"""

import re

from oracle.core.claim import MAX_CLAIM_CHARACTERS
from oracle.documents.phrases import after_opening, phrases_of
from oracle.documents.statements import Unchecked
from oracle.extract import cues
from oracle.extract.candidates import is_question, read
from oracle.extract.details import has_figure, has_hard_detail
from oracle.extract.reasons import Why
from oracle.language.grammar import parse
from oracle.language.tags import FINITE_TAGS, has_verb_forms
from oracle.language.words import any_of

_ASKS = any_of("please, let's, let us, do not, don't, never, always, you (?:should|must|(?:will )?need)", "^")
_REQUIRES = any_of("must, (?:has|have|needs?) to")
_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S+")
_PLAIN_WORDS = 6


def why_unchecked(text: str) -> Unchecked | None:
    if len(text) >= MAX_CLAIM_CHARACTERS:
        return Unchecked.TOO_LONG
    if is_question(text):
        return Unchecked.QUESTION
    text = _ADDRESS.sub("", text)
    said, clause = phrases_of(text), parse(text)
    if len(said.words) < 2:
        return Unchecked.NO_STATEMENT
    if _is_instruction(text):
        return Unchecked.INSTRUCTION
    why, is_detailed = read(text).why, has_hard_detail(text, clause)
    subject = said.subject_text
    is_maxim = not is_detailed and len(said.words) <= _PLAIN_WORDS and not _REQUIRES.search(text)
    if why in (Why.OPINION, Why.FICTION) and (is_maxim or _is_mere_view(text)):
        return Unchecked.OPINION
    if why is Why.PREDICTION and cues.FUTURE.search(" ".join(word.text for word in said.predicate[:3])):
        return Unchecked.PREDICTION
    if why is Why.SUPPOSITION and not has_figure(text):
        return Unchecked.SUPPOSITION
    is_personal = cues.FIRST_PERSON.fullmatch(subject) or (
        cues.SECOND_PERSON.fullmatch(subject) and not clause.names
    )
    if (is_personal or cues.GREETING.match(text)) and not (
        has_figure(text) or (is_detailed and clause.names)
    ):
        return Unchecked.PERSONAL
    # The tagger misses some verbs, so a whole sentence of some length has the benefit of the doubt.
    is_whole = text.rstrip("\"”’')").endswith(".") and len(said.words) >= _PLAIN_WORDS
    has_value = has_figure(text) and len(said.words) > 2
    return None if said.verb is not None or is_whole or has_value else Unchecked.NO_STATEMENT


def _is_mere_view(text: str) -> bool:
    """The view is the main thing said. One warm word elsewhere in a sentence does not make it so."""
    said = phrases_of(text)
    verb = said.verb or 0
    predicate, opening = (
        said.between(verb, len(said.words)),
        said.between(verb, min(len(said.words), verb + 5)),
    )
    if said.predicate and said.predicate[0].lower in ("is", "are", "was", "were"):
        opening = f"{said.subject_text} {opening}"
    elif parse(text).is_past:
        opening = ""
    # What a law or a manual requires is on record.
    is_advice = cues.DUTY.match(predicate) and not _REQUIRES.match(predicate)
    is_belief = cues.BELIEF.search(said.between(0, min(len(said.words), verb + 3)))
    is_view = is_belief or is_advice or cues.TASTE.search(opening) or cues.FEELING.match(predicate)
    return bool(is_view) and not _has_measure(text)


def _has_measure(text: str) -> bool:
    """A year dates a view, but a sum or a count is a fact beside it."""
    return has_figure(re.sub(r"\b(?:1\d|20)\d\ds?\b", "", text))


def _is_instruction(text: str) -> bool:
    said = phrases_of(text)
    for first in {0, after_opening(said.words)}:
        order = text[said.spans[first][0] :]
        words = parse(order[0].upper() + order[1:]).words
        if _ASKS.match(order) and not (words[1:] and words[1].lower in ("before", "again", "has", "had")):
            return True
        if len(words) < 2 or words[1].tag in FINITE_TAGS:
            continue
        verb, after = words[:2]
        takes_object = after.tag in ("DT", "PRP$", "PRP") and after.lower != "that"
        may_be_verb = verb.tag in ("VB", "VBP") or (verb.tag in ("NN", "JJ") and has_verb_forms(verb.lower))
        has_other_verb = any(word.tag in FINITE_TAGS for word in words[1:])
        if may_be_verb and (
            takes_object or (verb.tag == "VB" and not has_other_verb and parse(order).verb != 1)
        ):
            return True
    return False
