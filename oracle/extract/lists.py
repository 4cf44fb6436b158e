"""Lines that state nothing about the world, as their list shows: an author's bio, and steps to follow."""

import re
from collections.abc import Sequence

from oracle.extract import cues
from oracle.extract.prose import Sentence
from oracle.language.grammar import parse
from oracle.language.tags import has_verb_forms, tag_of
from oracle.language.words import any_of

_TO_DO = re.compile(r"step \d+\b|\[ ?\] ", re.IGNORECASE)
_LABEL = re.compile(r"([A-Za-z]+)(?: ?:| [–—-] )")
_OF_ONESELF = any_of(r"about, bio, skills, capabilities, specs, stack, setup, interests, hobbies, stats")
_OF_THE_WORLD = any_of(
    r"learn\w+, read, found, heard, know, facts?, news, trivia, til, sources?, evidence, claims?, points?, "
    r"about (?!me|us)\w+"
)
_INTRODUCTION = any_of(r"(?:I am|I'm) (?:an?|new), my name is, new here, just joined, introduc\w+ myself")
_OPENING_SENTENCES = 4
_FEWEST_STEPS = 3


def steps_in(sentences: Sequence[Sentence]) -> set[Sentence]:
    """Lines headed by a verb, among others like them: "Draft: …", "Verify: …", "Send: …". Also "Step 2"."""
    verbs = {sentence: verb for sentence in sentences if (verb := _heading_verb(sentence.text))}
    marked = {sentence for sentence in sentences if _TO_DO.match(sentence.text)}
    return marked | set(verbs) if len(set(verbs.values())) >= _FEWEST_STEPS else marked


def bio_in(sentences: Sequence[Sentence]) -> set[Sentence]:
    """The items of a list that is about its author, by the line above it or by how the post opens."""
    introduces = any(_INTRODUCTION.search(sentence.text) for sentence in sentences[:_OPENING_SENTENCES])
    return {
        sentence
        for sentence in sentences
        if sentence.lead is not None
        and not _OF_THE_WORLD.search(sentence.lead)
        and (_is_about_author(sentence.lead) or (introduces and not _has_named_subject(sentence.text)))
    }


def _heading_verb(text: str) -> str | None:
    label = _LABEL.match(text)
    word = label[1].lower() if label else ""
    return word if word and tag_of(word) in ("VB", "VBP", "NN") and has_verb_forms(word) else None


def _is_about_author(lead: str) -> bool:
    is_label = lead.endswith(":") or lead[-1:].isalnum()
    return is_label and bool(cues.FIRST_PERSON.search(lead) or _OF_ONESELF.fullmatch(lead.rstrip(":")))


def _has_named_subject(text: str) -> bool:
    return [word.tag for word in parse(text).subject if word.tag != "DT"][:1] == ["NNP"]
