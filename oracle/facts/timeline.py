"""The dates and times of a sentence, each with the words that say what happened then."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from oracle.core.worked import Operand
from oracle.facts.arithmetic import UnreadableError
from oracle.facts.clauses import (
    Sentence,
    amounts_in,
    blanked,
    content_terms,
    dates_in,
)
from oracle.language import events
from oracle.language.moments import Moment

_JOINT = re.compile(r",? (?:and|but|while|whereas)\b|[;,]")


@dataclass(frozen=True, slots=True)
class Event:
    """A moment, with the words of its clause. `lead` are those before it."""

    sentence: Sentence
    moment: Moment
    lead: str
    text: str
    terms: frozenset[str]

    def operand(self, label: str) -> Operand:
        sentence = self.sentence
        return Operand(
            label, "", self.moment.text, sentence.passage, sentence.start, sentence.end, is_time=True
        )


def events_in(sentence: Sentence) -> list[Event]:
    text, moments = sentence.text, dates_in(sentence.text)
    bare, cuts = blanked(text, [*moments, *amounts_in(text)]), [0]
    for moment, following in itertools.pairwise(moments):
        joint = _JOINT.search(text, moment.end, following.start)
        cuts.append(joint.start() if joint else moment.end)
    found: list[Event] = []
    for moment, start, end in zip(moments, cuts, [*cuts[1:], len(text)], strict=False):
        terms = content_terms(bare[start:end])
        if not found:
            terms |= sentence.borrowed
        elif not terms - sentence.names and terms:
            terms |= found[0].terms - sentence.names
        elif not terms & sentence.names:
            terms |= found[0].terms & sentence.names
        found.append(Event(sentence, moment, bare[start : moment.start], bare[start:end], terms))
    return found


def only_event(found: Iterable[Event]) -> Event:
    """The one moment that all these give, in its most exact form."""
    ranked = sorted(found, key=lambda event: event.moment.last - event.moment.first)
    if not ranked or not all(event.moment.holds(ranked[0].moment) for event in ranked):
        raise UnreadableError("the sources give no one time")
    return ranked[0]


def edge_of_term(event: Event, holder: frozenset[str]) -> str:
    """Whether the holder's term of office has its "start" or its "end" at this moment."""
    for cue, edges in ((events.SUCCEEDED_BY, ("end", "start")), (events.SUCCEEDING, ("start", "end"))):
        if found := cue.search(event.text):
            parts = (
                content_terms(event.text[: found.start()]) | event.sentence.borrowed,
                content_terms(event.text[found.end() :]),
            )
            return next((edge for edge, part in zip(edges, parts, strict=True) if holder <= part), "")
    if not holder <= event.terms:
        return ""
    if any(start.search(event.lead) for start, _ in events.SPANS[:2]):
        return "start"
    if any(end.search(event.lead) for _, end in events.SPANS[:2]) or events.LEAVING_OFFICE.search(event.text):
        return "end"
    return "start" if events.TAKING_OFFICE.search(event.text) else ""
