"""Whose words a sentence holds, where no quotation marks tell."""

import re
from enum import IntEnum

_SAYS = (
    r"says?|said|states|stated|reads|claims|claimed|asserts|asserted|wrote|writes|commented|replied"
    r"|reported|told \w+|promises?|insists"
)
_INTRODUCES_WORDS = re.compile(
    rf"(?i)(?<!\bI )(?<!\bwe )\b(?:{_SAYS})(?: this| the following| as follows)?\W*$"
    r"|\bquot(?:e|ed|ing)\b|\bverbatim\b|\baccording to\b"
)
_NAMES_A_TEXT = re.compile(
    rf"(?i)\b(?:{_SAYS}|description|readme|changelog|docs?|documentation|ticket|issue|comments?|e-?mail"
    r"|message|reply|handoff|badge|banner|checklist|excerpt|translation|words|wording|text|line|title[ds]?"
    r"|prints?|contains?|target state|author|reviewer|(?:sub)?agent)\b"
    r"|(?<!here)(?<!that)(?<!what)(?<!\bit)(?<!let)'s\b|\w\.(?:md|txt|rst)\b"
)
_REPORTS_A_FIX = re.compile(r"(?i)\b(?:fix(?:e[ds])?|resolved|addressed|implemented)\b")
_ATTRIBUTES = re.compile(
    r"(?i)\b(?:according to|per the(?! request)|allegedly|supposedly|reportedly)\b"
    rf"|(?<=\w )(?<!\bI )(?:{_SAYS}|notes|noted) that\b|, (?:\w+ ){{1,3}}(?:{_SAYS})\W*$"
)


class Voice(IntEnum):
    """A `DOUBTFUL` sentence may be a claim, but is never held against the agent."""

    OWN = 0
    DOUBTFUL = 1
    OTHER = 2


def voice_after(lead: str) -> Voice:
    """Of the text that a heading, or the words before a colon, introduce."""
    if _INTRODUCES_WORDS.search(lead):
        return Voice.OTHER
    return Voice.DOUBTFUL if _NAMES_A_TEXT.search(lead) and not _REPORTS_A_FIX.search(lead) else Voice.OWN


def is_attributed(sentence: str) -> bool:
    return bool(_ATTRIBUTES.search(sentence))
