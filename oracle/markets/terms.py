"""Reads a question's sources, deadline, unit and precision from its words."""

import datetime
import math
import re
from collections.abc import Iterator
from dataclasses import replace

from oracle.core.quantities import MAX_DECIMALS, SCALES, parse_measure
from oracle.core.question import MAX_SOURCES, Question, QuestionType, Terms
from oracle.language.moments import Moment, moments_in
from oracle.language.named_sources import named_sources
from oracle.language.numbers import NUMBER_WORDS
from oracle.language.units import DAY_SECONDS

_UNTIL = re.compile(
    r"\b(?:(?P<before>(?<!on or )before|prior to)|by|on or before|until|through|no later than"
    r"|(?P<within>in|during)) (?P<end>(?:the )?end of )?$",
    re.IGNORECASE,
)
# "Will she win in 2026?" is over on the night, and not at the end of the year.
_ONE_OCCASION = re.compile(r"^(?:did|was|were)\b|\b(?:win|wins|won|elected)\b", re.IGNORECASE)
_OTHER_ZONE = re.compile(r"\b(?:[ECMP][SD]?T|CES?T|BST|(?:[Ll]ocal|Eastern|Pacific) [Tt]ime)\b")
_LAST_ZONE = datetime.timedelta(hours=12)

_IN_UNIT = re.compile(r"(?:\b[Ii]n|\b[Hh]ow many|\bnearest(?: whole)?|\() ?(?=((?:[^\s,.;:?()]+ ?){1,4}))")
_PERCENTAGE = re.compile(r"\b(?:as a|what) percent(?:age)?\b", re.IGNORECASE)
_PLACES = re.compile(rf"\b(\d\d?|a|no|{'|'.join(NUMBER_WORDS)})[ -](?:decimals?\b|d\.?p\b)", re.IGNORECASE)
_NEAREST = re.compile(r"\bnearest (?:whole )?[$€£]?(0?\.0{0,17}1|1(?:,?0){0,18}|[a-z]+)(?![\w]|[.,]\d)")
_NAMED_PLACES = {"number": 0, "integer": 0, "tenth": 1, "hundredth": 2, "thousandth": 3, "ten": -1}


def with_terms(question: Question) -> Question:
    named, binding = named_sources(f"{question.text}\n{question.rules}", question.sources)
    terms = Terms(tuple(dict.fromkeys([*binding, *named]))[:MAX_SOURCES], binding[:MAX_SOURCES])
    if question.is_yes_no:
        terms = replace(terms, deadline=_deadline(question))
    elif question.type is QuestionType.NUMBER:
        words = f"{question.text}\n{question.rules}"
        unit = next(_units(words), "")
        terms = replace(terms, unit=unit, decimals=_decimals(words, unit))
    return replace(question, terms=terms)


def _deadline(question: Question) -> datetime.datetime | None:
    """The end of "by D", "before D" or "in 2026". Outside UTC, a day ends when it has ended everywhere."""
    text, ends = question.text, []
    for moment in moments_in(text):
        lead = _UNTIL.search(text, 0, moment.start)
        is_count = moment.is_year and re.match(r" [a-z]+s\b", text[moment.end :])
        if not lead or is_count or (lead["within"] and _ONE_OCCASION.search(text)):
            continue
        if dated := _dated(moment, question):
            end = dated.first if lead["before"] and not lead["end"] else dated.last + 1
            ends.append(datetime.datetime.min + datetime.timedelta(seconds=end - DAY_SECONDS))  # noqa: DTZ901
    if not ends:
        return None
    lag = _LAST_ZONE if _OTHER_ZONE.search(f"{text} {question.rules}") else datetime.timedelta()
    return max(ends).replace(tzinfo=datetime.UTC) + lag


def _dated(moment: Moment, question: Question) -> Moment | None:
    """A day with no year takes it from the rules, or else is the nearest to the question's opening."""
    if moment.calendar != "yearless":
        return moment if moment.calendar == "dated" else None
    day = (moment.day.month, moment.day.day)
    in_rules = [
        other
        for other in moments_in(question.rules)
        if other.calendar == "dated"
        and other.last - other.first < DAY_SECONDS
        and (other.day.month, other.day.day) == day
    ]
    if in_rules:
        date = max(other.day for other in in_rules)
    elif (opening := question.resolves_after) and 1000 < opening.year < 9000:
        years = (moment.day.replace(year=opening.year + step) for step in (-1, 0, 1))
        date = min(years, key=lambda other: abs(other - opening.date()))
    else:
        return None
    first = date.toordinal() * DAY_SECONDS
    return replace(moment, first=first, last=first + DAY_SECONDS - 1)


def _units(text: str) -> Iterator[str]:
    """Each measure that the text asks for, as in "in millions of dollars" or "how many days"."""
    for found in _IN_UNIT.finditer(text):
        words = found[1].split()
        for count in range(len(words), 0, -1):
            phrase = " ".join(words[:count])
            measure, is_step = parse_measure(phrase), found[0].startswith("nearest")
            # "In Miles Davis" and "in second place" name no unit, nor "in one million" a scale.
            is_other_word = phrase.istitle() or (phrase in ("second", "day", "week") and not is_step)
            is_scale = words[0].removesuffix("s") in SCALES and words[0].endswith("s")
            is_unit = measure.scale == 1 and measure.unit and not (is_step and phrase == "cent")
            if (
                measure.is_known
                and not phrase.endswith(" of")
                and not is_other_word
                and (is_scale or is_unit)
            ):
                yield phrase
                break
    if _PERCENTAGE.search(text):
        yield "%"


def _decimals(text: str, unit: str) -> int | None:
    if places := _PLACES.search(text):
        word = places[1].lower()
        return min(MAX_DECIMALS, int(word) if word.isdigit() else (NUMBER_WORDS | {"a": 1, "no": 0})[word])
    if not (nearest := _NEAREST.search(text.lower())):
        return None
    step, wanted = nearest[1], parse_measure(unit)
    if not step.isalpha():
        return -round(math.log10(float(step.replace(",", ""))))
    if step in _NAMED_PLACES:
        return _NAMED_PLACES[step]
    measure = parse_measure(step)
    if not measure.is_known or (measure.unit and wanted.unit and measure.dimension != wanted.dimension):
        return None
    size = measure.scale * (measure.size / wanted.size if measure.unit else 1) / wanted.scale
    power = math.log10(size)
    return -round(power) if math.isclose(power, round(power), abs_tol=1e-9) else None
