"""Worked facts from dates and times: how late, how long, how old, which came first, and who held office."""

import re
from collections.abc import Iterable
from dataclasses import replace

from oracle.core.worked import Claimed, Operand, Operation, Working
from oracle.facts.arithmetic import UnreadableError, work
from oracle.facts.claimed import MORE, NO_LESS, claimed_by
from oracle.facts.clauses import (
    Prose,
    Sentence,
    amounts_in,
    blanked,
    content_terms,
    dates_in,
    in_same_order,
    name_terms,
)
from oracle.facts.relating import concluded, forward, missing
from oracle.facts.timeline import Event, edge_of_term, events_in, only_event
from oracle.language import events
from oracle.language.figures import Figure
from oracle.language.negation import without_negations
from oracle.language.tags import tag_of
from oracle.language.units import DURATION, YEAR_SECONDS

_TIME_WORDS = content_terms("time actual actually date minutes hours")
_MOST_EXTRA_TERMS = 4
_EARLIEST_SECONDS = 4 * 3600
# Carriers count a quarter of an hour late as on time, and others do not.
_ON_TIME = Claimed(high=0, leeway=(0, 15 * 60))


def _without(text: str, *patterns: re.Pattern[str]) -> str:
    for pattern in patterns:
        text = pattern.sub(" ", text)
    return text


class TimeClaim:
    """A claim, read against the dates and times of the evidence."""

    def __init__(self, claim: str, prose: Prose) -> None:
        self._claim, negations = without_negations(claim)
        self._negated = negations % 2 == 1
        self._prose = prose
        self._dates = dates_in(self._claim)
        self._figures = amounts_in(self._claim)
        if negations and any(figure.said.startswith("no") for figure in amounts_in(claim)):
            self._claim, self._negated, self._figures, self._dates = (
                claim,
                False,
                amounts_in(claim),
                dates_in(claim),
            )
        self._bare = blanked(self._claim, [*self._figures, *self._dates])

    def working(self) -> Working | None:
        """Raises `UnreadableError` where the reading is unsure."""
        claim, bare = self._claim, self._bare
        if office := events.IN_OFFICE.search(claim):
            return self._in_office(office)
        if len(self._figures) > 1:
            return None
        if self._figures and events.AGED.search(claim) and not events.BY_AGE.search(claim):
            return self._age(self._figures[0])
        if any(figure.dimension != DURATION for figure in self._figures):
            return None
        if any(cue.search(bare) for cue in (events.LATE, events.EARLY, events.ON_TIME)):
            return self._lateness()
        joints = [
            (found, sign)
            for cue, sign in ((events.AFTER, 1), (events.BEFORE, -1))
            for found in cue.finditer(bare)
        ]
        if len(joints) == 1 and not self._dates:
            return self._order(*joints[0])
        return self._duration(self._figures[0]) if self._figures and not joints and not self._dates else None

    def _all_events(self, sentences: Iterable[Sentence]) -> list[Event]:
        return [event for sentence in sentences for event in events_in(sentence)]

    def _about(self, terms: frozenset[str]) -> list[Sentence]:
        """The sentences with all these terms, each with the next ones until another name comes up."""
        found: list[Sentence] = []
        last: Sentence | None = None
        for sentence in self._prose.sentences:
            if terms <= content_terms(sentence.text) | sentence.borrowed:
                last = sentence
            elif last and (
                last.passage != sentence.passage or sentence.is_row or not sentence.names <= last.names
            ):
                last = None
            found += [sentence] if last else []
        return found

    def _conclude(
        self, operation: Operation, operands: list[Operand], claimed: Claimed, *, decides: bool = True
    ) -> Working:
        return concluded(
            [work(operation, operands, replace(claimed, negated=self._negated))], decides=decides
        )

    def _lateness(self) -> Working | None:
        kinds = (events.ARRIVING, events.LEAVING, events.BEGINNING, events.ENDING)
        cues = (events.LATE, events.EARLY, events.ON_TIME)
        subject = content_terms(_without(self._bare, *cues, *kinds)) - _TIME_WORDS
        sentences = self._about(subject) if subject else []
        found = self._all_events(sentences)
        if not all(any(date.holds(event.moment) for event in found) for date in self._dates):
            return None
        days = {event.moment.day for event in found if event.moment.calendar != "clock"}
        if any(event.moment.is_time for event in found):
            found = [event for event in found if event.moment.is_time]
        wanted = next((kind for kind in kinds if kind.search(self._bare)), None)
        planned: list[Event] = []
        actual: list[Event] = []
        kind, seen = None, set()
        for event in found:
            # The last verb before a time says what happened then, or else the verb of the time before.
            verbs = [(verb.start(), one) for one in kinds for verb in one.finditer(event.lead)]
            kind = max(verbs, key=lambda verb: verb[0])[1] if verbs else kind
            seen.add(kind)
            if wanted is None or kind in (wanted, None):
                is_planned = events.PLANNED.search(event.lead) or events.PLANNED.match(
                    event.text[len(event.lead) :].strip()
                )
                # "Due to leave at 10:00 and to arrive at 12:00" is all one plan.
                goes_on = re.match(r",? and to ", event.lead) and events.PLANNED.search(event.sentence.text)
                (planned if is_planned or goes_on else actual).append(event)
        if len(found) == 1 and found[0].moment.is_time and not self._speaks_of(*cues):
            return missing(f"The evidence does not give the {'actual' if planned else 'scheduled'} time.")
        if (
            not planned
            or not actual
            or (wanted is None and len(seen - {None}) > 1)
            or (wanted and wanted not in seen and seen != {None})
        ):
            return None
        times = [only_event(actual), only_event(planned)]
        if any(events.ESTIMATED.search(one.text) for one in sentences) or not times[0].sentence.is_asserted:
            return None
        if any(one.moment.calendar == "clock" for one in times) and (
            len(days) > 1 or any(events.NEXT_DAY.search(one.sentence.text) for one in times)
        ):
            return None
        operands = [times[0].operand("the actual time"), times[1].operand("the scheduled time")]
        # With no dates, ten hours early may as well be fourteen hours late.
        if work(Operation.DIFFERENCE, operands, MORE).result < -_EARLIEST_SECONDS and len(days) < 2:
            return None
        if events.ON_TIME.search(self._bare):
            return self._conclude(Operation.DIFFERENCE, operands, _ON_TIME)
        return self._conclude(
            Operation.DIFFERENCE, operands[:: -1 if events.EARLY.search(self._bare) else 1], self._distance()
        )

    def _speaks_of(self, *cues: re.Pattern[str]) -> bool:
        """Whether the evidence may settle the claim in words, or with a length of time."""
        texts = [sentence.text for sentence in self._prose.sentences]
        has_span = any(figure.dimension == DURATION for text in texts for figure in amounts_in(text))
        return has_span or any(cue.search(text) for cue in cues for text in texts)

    def _distance(self) -> Claimed:
        return forward(claimed_by(self._figures[0])) if self._figures else MORE

    def _duration(self, figure: Figure) -> Working | None:
        if not events.LASTING.search(self._bare):
            return None
        subject = content_terms(_without(self._bare, events.LASTING)) - content_terms("journey trip")
        found = self._all_events(self._about(subject)) if subject else []
        if any(event.moment.is_time for event in found):
            found = [event for event in found if event.moment.is_time]
        if len(found) != 2 or not all(event.sentence.is_asserted for event in found):
            return None
        start, end = found
        span = next(
            (pair for pair in events.SPANS if pair[0].search(start.lead) and pair[1].search(end.lead)), None
        )
        text = f"{start.sentence.text} {end.sentence.text}"
        if span is None or events.PLANNED.search(text):
            return None
        if start.moment.is_time:
            has_zone = start.moment.zone == end.moment.zone and start.moment.zone.isupper()
            if (events.CROSSES_ZONES.search(text) and not has_zone) or (
                "clock" in (start.moment.calendar, end.moment.calendar)
                and (
                    events.NEXT_DAY.search(text)
                    or len(dates_in(text)) > 5
                    or len({d.day for d in dates_in(text) if d.calendar != "clock"}) > 1
                )
            ):
                return None
        extra = (
            content_terms(_without(f"{start.text} {end.text}", *span, events.LASTING)) - subject - {"until"}
        )
        extra -= (
            start.sentence.names | end.sentence.names
            if span[0] is events.LEAVING or start.sentence.is_row
            else set()
        )
        if len(extra) > 1:
            return None
        claimed = claimed_by(figure)
        if start.moment.last > start.moment.first and figure.step < 2 * 86_400 and claimed.rounded:
            # From the 1st to the 3rd is two days to some and three to others.
            claimed = replace(claimed, leeway=(figure.step, claimed.leeway[1]))
        operands = [end.operand("the end"), start.operand("the start")]
        working = self._conclude(Operation.DURATION, operands, claimed, decides=not extra)
        return working if working.facts[0].result >= 0 else None

    def _age(self, figure: Figure) -> Working | None:
        names = name_terms(self._bare)
        if (
            not names
            or self._dates
            or figure.dimension not in ("", DURATION)
            or 1 < figure.step < YEAR_SECONDS
        ):
            return None
        what = content_terms(_without(self._bare, events.AGED, re.compile(r"\bold\b"))) - names[0]
        if not what and "lived" not in self._bare:
            return None
        found = [event for event in self._all_events(self._about(names[0])) if event.sentence.is_asserted]
        found = [event for event in found if names[0] <= event.terms]
        birth = only_event(event for event in found if events.BIRTH.search(event.text))
        is_death = not content_terms(_without(" ".join(what), events.DEATH, re.compile(r"\bdie\b")))
        then = only_event(e for e in found if (events.DEATH.search(e.text) if is_death else what <= e.terms))
        if then is birth:
            return None
        years = replace(figure, unit=None, value=figure.value / figure.step, step=1, kind="")
        claimed = replace(claimed_by(years), rounded=False)
        return self._conclude(Operation.AGE, [then.operand("then"), birth.operand("birth")], claimed)

    def _event(
        self, said: str, terms: frozenset[str], cue: re.Pattern[str] | None = None
    ) -> tuple[Event, bool]:
        """The moment of what these terms name, and whether its clause says nothing more."""
        sentences = [
            one
            for one in self._prose.sentences
            if not one.is_row and terms & (content_terms(one.text) | one.borrowed)
        ]
        found = [
            e for e in self._all_events(sentences) if terms <= e.terms and (cue is None or cue.search(e.text))
        ]
        event = only_event(found)
        # In "opened after the fire of 1920", the date is the fire's.
        is_relative = events.AFTER.search(event.text) or events.BEFORE.search(event.text)
        extra = (
            event.terms
            - terms
            - content_terms(self._bare)
            - content_terms(" ".join(cue.findall(event.text)) if cue else "")
        )
        if (
            not all(one.sentence.is_asserted for one in found)
            or is_relative
            or len(extra) > _MOST_EXTRA_TERMS
        ):
            raise UnreadableError("the date may be that of something else")
        if not in_same_order(said, event.text) and len(terms & event.sentence.names) > 1:
            raise UnreadableError("it may be the other way round")
        if events.PLANNED.search(event.text) or re.search(r"\b(?:since|until|by|from) $", event.lead):
            raise UnreadableError("it is no date of a thing that happened")
        return event, not extra

    def _order(self, joint: re.Match[str], sign: int) -> Working | None:
        first, second = self._bare[: joint.start()], self._bare[joint.end() :]
        terms, names = [content_terms(first), content_terms(second)], name_terms(first)[:1]
        cue = events.ORIGIN if events.BY_AGE.search(joint[0]) else None
        if not all(terms):
            return None
        if names and re.match(r"\s*(?:it|its|he|his|she|her|they|their)\b", second):
            terms[1] |= names[0]
        elif names and not terms[1] - terms[0] - frozenset().union(*name_terms(f"the {second}")):
            # "A opened before B" is about when B opened.
            terms[1] |= terms[0] - names[0]
        elif not _verbs_in(second):
            terms[1] |= _verbs_in(first)
        if side := self._side_without_a_date(terms, [first, second]):
            return missing(f"The evidence gives no date for {side}.")
        (one, is_exact), (other, is_also_exact) = (
            self._event(*side, cue) for side in zip((first, second), terms, strict=True)
        )
        if one.moment is other.moment or (one.sentence, one.moment) == (other.sentence, other.moment):
            return None
        if (
            "clock" in (one.moment.calendar, other.moment.calendar)
            and abs(one.moment.first - other.moment.first) > 43_200
        ):
            return None
        operands = [one.operand(_label(first)), other.operand(_label(second))][::sign]
        return self._conclude(
            Operation.DIFFERENCE, operands, self._distance(), decides=is_exact and is_also_exact
        )

    def _side_without_a_date(self, terms: list[frozenset[str]], texts: list[str]) -> str | None:
        """The evidence has one date in all, which is one side's, and no word on their order."""
        dated = [sentence for sentence in self._prose.sentences if dates_in(sentence.text)]
        found = self._all_events(dated)
        if len(found) != 1 or self._speaks_of(events.AFTER, events.BEFORE, events.SEQUENCE):
            return None
        lacking = [text for side, text in zip(terms, texts, strict=True) if not side <= found[0].terms]
        return _label(lacking[0]) if len(lacking) == 1 else None

    def _in_office(self, office: re.Match[str]) -> Working | None:
        name = office["holder"] or office["owner"] or office["head"]
        holder, post = (
            content_terms(name),
            content_terms(office["office"] or office["post"] or office["title"] or ""),
        )
        what = self._claim[: office.start()] + self._claim[office.end() :]
        if self._negated or self._figures or self._dates or not content_terms(what) or not name[0].isupper():
            return None
        event, is_exact = self._event(what, content_terms(what))
        starts, ends = [], []
        for one in self._all_events(s for s in self._prose.sentences if s.is_asserted and not s.is_row):
            if (
                holder | post <= content_terms(one.sentence.text) | one.sentence.borrowed
                and one.moment != event.moment
            ):
                edge = edge_of_term(one, holder)
                starts += [one] * (edge == "start")
                ends += [one] * (edge == "end")
        then, facts = event.operand(_label(what)), []
        if starts:
            facts.append(
                work(
                    Operation.DIFFERENCE,
                    [then, only_event(starts).operand(f"the start of {name}'s term")],
                    NO_LESS,
                )
            )
        if ends:
            facts.append(
                work(
                    Operation.DIFFERENCE,
                    [only_event(ends).operand(f"the end of {name}'s term"), then],
                    NO_LESS,
                )
            )
        if len(facts) == 1 and facts[0].holds:
            return missing(
                f"The source does not say when {name}'s term {'ended' if starts else 'began'}.", facts
            )
        return concluded(facts, decides=is_exact) if facts else None


def _verbs_in(text: str) -> frozenset[str]:
    return content_terms(" ".join(word for word in text.split() if tag_of(word) in ("VBD", "VBN")))


def _label(words: str) -> str:
    return f"“{' '.join(words.split()).strip('., ').removesuffix(' is')}”"
