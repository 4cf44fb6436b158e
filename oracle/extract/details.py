"""What in a sentence could be looked up."""

import re

from oracle.extract import cues
from oracle.language.dates import YEAR
from oracle.language.grammar import Clause

_NOTE_FORM = re.compile(r"[|=→]|^\W*\d[^a-z]* - ")
_CLOCK = re.compile(r"\b\d\d?(?::\d\d| ?[ap]\.?m\b)", re.IGNORECASE)


def count_details(text: str, clause: Clause) -> float:
    figures = len(cues.FIGURE.findall(text))
    return (
        (min(figures, 3) + 3) / 2 * bool(figures)
        + 1.5 * _tells_of_past(clause)
        + 0.5 * min(len(clause.names), 2)
        + bool(cues.MEASURE.search(text))
        + bool(cues.ATTRIBUTION.search(text))
        + 0.5 * bool(cues.PUBLIC_AFFAIRS.search(text))
    )


def has_hard_detail(text: str, clause: Clause) -> bool:
    """An event, a figure, a comparison or a source. Names and topics turn up in opinions just as often."""
    return _tells_of_past(clause) or any(
        cue.search(text) for cue in (cues.FIGURE, cues.MEASURE, cues.ATTRIBUTION)
    )


def is_anchored(text: str, clause: Clause) -> bool:
    """Whether it names its subject, and gives a figure or an event that a search could find."""
    if _NOTE_FORM.search(text) or any(word.tag in (":", "WRB") for word in clause.words[: clause.verb]):
        return False
    if next(word for word in clause.words if word.tag != "RB").tag in ("VBG", "VBD", "VBN"):
        return False
    named = any(word.tag == "NNP" for word in clause.subject)
    named |= bool(cues.QUOTED_PRICE.search(clause.subject_text)) and clause.is_past
    counted, studied = has_figure(text), cues.RESEARCH.search(text)
    related = len(clause.names) > sum(word.tag == "NNP" for word in clause.subject)
    told = counted or related or clause.is_past or cues.ATTRIBUTION.search(text)
    return bool((named and told) or (YEAR.search(text) and clause.names) or (studied and counted))


def has_figure(text: str) -> bool:
    """Whether it gives a figure outside quotation marks. The time of day is none."""
    return bool(cues.FIGURE.search(_CLOCK.sub("", cues.QUOTATION.sub("", text))))


def _tells_of_past(clause: Clause) -> bool:
    return clause.is_past or any(word.tag == "VBD" for word in clause.words)
