"""The names of days and months, and what words such as "yesterday" meant on a given day."""

import datetime
import re

from oracle.language.grammar import parse
from oracle.language.numbers import NUMBER_WORDS
from oracle.language.sentences import inside_quotes
from oracle.language.words import any_of

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
YEAR = re.compile(r"(?<![\w$.,-])(?:1\d{3}|20\d\d)s?(?![\w%]|[.,]\d)")
_RELATIVE = re.compile(
    r"(?<![\w-])(?P<lead>(?:since|until|by|from|of|before|after|than|for|on|in"
    r"|as of) )?(?:earlier )?(?P<when>the day before yesterday|yesterday(?: (?:morning|afternoon|evening))?"
    r"|last night|today|tonight|tomorrow|this (?:morning|afternoon|evening)"
    r"|(?<!the )(?<!its )(?<!his )(?<!her )(?:last|this|next) (?:year|month|week|(?:mon|tues|wednes|thurs"
    r"|fri|satur|sun)day)|(?:\d\d?|an?|one|two|three|four|five|six|seven|eight|nine|ten) (?:day|week|month"
    r"|year)s? ago)(?P<owns>['’]s)?(?![\w-])",
    re.IGNORECASE,
)
_PRESENT = re.compile(
    r",? ?\b(?:currently|presently|(?:right |as of )?now(?! that)|at (?:the moment|present)|nowadays"
    r"|these days)\b,?",
    re.IGNORECASE,
)
_UNDATED = any_of(r"current, latest, recently, so far, (?:minute|hour|day|week|month)s? ago, still, to date")
# The end of a longer or looser figure, as in "4,500 years ago", which no date could replace.
_ROUGHLY = re.compile(
    r"(?:about|over|nearly|almost|around|than|some|roughly|half|and|\d[.,]|-|ty) ?$", re.IGNORECASE
)
_DAYS_AWAY = {"the day before": -2, "yesterday": -1, "last night": -1, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


def pin_dates(sentence: str, day: datetime.date) -> str:
    """Replace "yesterday", "currently" and the like by what they meant on `day`."""
    unclear = False

    def pinned(found: re.Match[str]) -> str:
        nonlocal unclear
        before = sentence[: found.start("when")]
        # "USA Today" is a name, and quoted words are not ours to change.
        if (before and found["when"][0].isupper()) or inside_quotes(before):
            return found.group()
        if found["when"].endswith("ago") and _ROUGHLY.search(before):
            return found.group()
        period = None if found["owns"] else _period(found["when"].lower(), day)
        if period is None:
            unclear = True
            return found.group()
        preposition, name = period
        if found["when"].lower() == "today" and _is_present(sentence):
            preposition = "as of"
        return f"{found['lead'] or (preposition if before else preposition.capitalize()) + ' '}{name}"

    text = _RELATIVE.sub(pinned, sentence)
    present = _PRESENT.search(text)
    if present and not inside_quotes(text[: present.start()]) and " Now" not in present.group():
        text, unclear = (text[: present.start()] + text[present.end() :]).strip(), True
    if (unclear or _UNDATED.search(text)) and _day_name(day) not in text:
        first = parse(text).words[:1]
        if first and first[0].tag in ("DT", "IN", "EX", "PRP", "CD"):
            text = text[0].lower() + text[1:]
        return f"As of {_day_name(day)}, {text}"
    return text


def _is_present(sentence: str) -> bool:
    clause = parse(sentence)
    return (
        clause.verb is not None
        and clause.words[clause.verb].tag in ("VBZ", "VBP", "NNS")
        and not clause.is_past
    )


def _period(when: str, day: datetime.date) -> tuple[str, str] | None:
    """The preposition and the name of the time that `when` means; None if people differ on that."""
    first, *rest = when.split()
    unit, step = rest[0].removesuffix("s") if rest else "day", _STEPS.get(first, 0)
    if when.endswith(" ago"):
        step = -(int(first) if first.isdigit() else NUMBER_WORDS.get(first, 1))
    if unit in _WEEKDAYS or not 1000 < day.year < 9000:
        return None
    if unit == "year":
        return "in", str(day.year + step)
    if unit == "month":
        year, month = divmod(day.year * 12 + day.month - 1 + step, 12)
        return "in", f"{MONTHS[month]} {year}"
    if unit == "week":
        monday = day + datetime.timedelta(weeks=step, days=-day.weekday())
        return "in", f"the week of {_day_name(monday)}"
    step = next((days for phrase, days in _DAYS_AWAY.items() if when.startswith(phrase)), step)
    return "on", _day_name(day + datetime.timedelta(days=step))


def _day_name(day: datetime.date) -> str:
    # Not strftime: every operator must write the same text, whatever its locale.
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
