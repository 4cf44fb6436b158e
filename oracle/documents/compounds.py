"""Splits a sentence into the statements that it joins, unless that could change the sense."""

import re
from dataclasses import dataclass
from itertools import pairwise

from oracle.core.text import Span
from oracle.documents.phrases import Phrases, phrases_of
from oracle.extract import cues
from oracle.language.grammar import Word, parse
from oracle.language.sentences import inside_quotes
from oracle.language.tags import FINITE_TAGS, has_verb_forms
from oracle.language.words import any_of, word_set

_JOINT = re.compile(r"; (?:and |but |however, )?|, (?:and|but|yet|whereas|while) | (?:and|but|whereas) ")
_ASIDE = re.compile(r"(?P<name>[^,;]{1,80}), (?:which|who) (?P<aside>[^,;]+), (?P<rest>.+)")
# What follows one of these may run on past an "and".
_EMBEDS = any_of("that, which, who, whose, where, when, because, although, though, either, both, not only")
_POINTS_BACK = any_of("it, them, him, this, these, those, there, then, so, one, another, other, same, too")
_PRONOUNS = word_set("it he she they its his her their")
_BE = word_set("is are was were")
_MOST_SUBJECT_WORDS = 12


@dataclass(frozen=True, slots=True)
class Part:
    """`span` is where the part's own words stand in the sentence. `text` has its subject too."""

    span: Span
    text: str


def split(sentence: str) -> list[Part]:
    if (aside := _ASIDE.fullmatch(sentence)) and _is_about_a_name(aside):
        return [
            Part((0, aside.end("aside")), f"{aside['name']} {aside['aside']}"),
            Part(aside.span("rest"), f"{aside['name']} {aside['rest']}"),
        ]
    parts, start, carried = list[Part](), 0, ""
    joints = list(_JOINT.finditer(sentence))
    for joint, following in zip(joints, [*joints[1:], None], strict=False):
        left = carried + sentence[start : joint.start()]
        right = sentence[joint.end() : following.start() if following else None]
        if not _is_under_something(sentence[: joint.start()]) and not cues.DENIAL.search(sentence):
            shared = _shared_words(phrases_of(left), joint[0], right)
            if shared is not None:
                parts.append(Part((start, joint.start()), left))
                start, carried = joint.end(), shared
    return [*parts, Part((start, len(sentence)), carried + sentence[start:])]


def _is_about_a_name(aside: re.Match[str]) -> bool:
    name = parse(aside["name"])
    is_name = name.words and all(word.tag in ("NNP", "DT") or word.text == "of" for word in name.words)
    return bool(is_name) and all(_opening_verb(aside[part]) for part in ("aside", "rest"))


def _is_under_something(before: str) -> bool:
    """Whether what comes next is in brackets, in another's mouth or under an "if"."""
    return (
        inside_quotes(before)
        or before.count("(") > before.count(")")
        or any(cue.search(before) for cue in (cues.ATTRIBUTION, cues.SUPPOSING, cues.BELIEF))
    )


def _shared_words(left: Phrases, joint: str, right: str) -> str | None:
    """What `right` needs from `left` to be a statement; None if it is not one of its own."""
    said = left.predicate
    if len(said) < 2 or len(right.split()) < 2 or said[-1].tag.startswith("VB"):
        return None
    # "In 1990," may hold for both sides.
    if joint[0] != ";" and (left.first or _EMBEDS.search(left.text)):
        return None
    if _POINTS_BACK.search(right.partition(" ")[2]):
        return None
    is_list = any(word.text == "," and after.tag != "CD" for word, after in pairwise(said))
    if verb := _opening_verb(right, after_name=said[-1].tag in ("NNP", "CD")):
        if not 0 < len(left.subject) <= _MOST_SUBJECT_WORDS or (is_list and verb.tag not in FINITE_TAGS):
            return None
        auxiliary = _auxiliary(said, verb, right)
        return None if auxiliary is None else f"{left.subject_text} {auxiliary}"
    own = phrases_of(right)
    if not own.subject or own.predicate[0].tag not in (*FINITE_TAGS, "VBN") or len(own.predicate) < 2:
        return None
    if own.subject[0].lower in _PRONOUNS or joint[0] == ";":
        return ""
    is_noun = own.subject[0].tag.startswith(("NN", "DT", "JJ", "CD")) and not _EMBEDS.search(own.subject_text)
    is_plain = is_noun and not is_list and (own.predicate[0].tag != "VBN" or own.predicate[1].tag != "IN")
    return "" if is_plain and (joint != " and " or said[-1].tag == "CD") else None


def _opening_verb(text: str, *, after_name: bool = True) -> Word | None:
    """After a name or a figure, a plural is seldom the next item of a list."""
    words = [word for word in parse(f"It {text}").words[1:] if word.tag != "RB"]
    if len(words) < 2:
        return None
    verb, after = words[:2]
    # The lexicon takes "flows" for a noun, but no noun stands just before "the" or a figure.
    leads_on = after.tag in ("DT", "CD") or (after_name and after.tag in ("IN", "TO") and after.text != "of")
    is_present = verb.tag == "NNS" and has_verb_forms(verb.lower) and leads_on
    # "and limited editions" has no verb.
    is_past = verb.tag in ("VBD", "VBN") and after.tag not in ("NN", "NNS", "JJ")
    return verb if is_present or is_past or verb.tag in ("VBZ", "VBP", "MD") or verb.lower in _BE else None


def _auxiliary(said: tuple[Word, ...], verb: Word, right: str) -> str | None:
    """The "was " of "was built in 1889 and restored by …". None where it may or may not carry over."""
    helper = said[0].lower
    if verb.lower in (*_BE, "had") or verb.tag not in ("VBD", "VBN"):
        return ""
    if helper not in _BE:
        return None if helper in ("has", "have", "had") or said[0].tag == "MD" else ""
    after = parse(f"It {right.partition(verb.text)[2]}").words[1]
    if after.text == "by":
        return f"{helper} "
    return "" if verb.tag == "VBD" or after.tag in ("DT", "CD", "PRP$") else None
