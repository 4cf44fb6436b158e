"""Makes a sentence say the same thing outside its post, and on any later day."""

import datetime
import re

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim
from oracle.extract import cues
from oracle.extract.grammar import parse
from oracle.extract.prose import inside_quotes

_OPENER = re.compile(
    r"(?:(?:and|but|so|also|plus|yet|because|btw|fyi|til(?: that)?|today i learned(?: that)?"
    r"|did you know(?: that)?|i (?:just )?(?:learned|learnt|found out|read|heard) that"
    r"|(?:it )?turns out(?: that)?|the (?:fact|truth) is(?: that)?|as a matter of fact|in fact|by the way"
    r"|for (?:example|instance))[,:]? |(?:well|now|look|oh|ok|okay|yes|no|actually|however|meanwhile|anyway"
    r"|first|second|third|finally|again|remember|honestly|you know|of course|interestingly|wow), "
    r"|(?:(?:fun |random |quick )?fact(?: of the day)?|breaking(?: news)?|news|update|psa|reminder|check|note"
    r"|claim|tl;?dr|context|example)\s?[:–—-] )+",
    re.IGNORECASE,
)
_FACT_FLAG = re.compile(r"\btil\b|learn|did you know|fact ?[:–—-]|breaking|check|claim", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:(?P<own>Its|His|Her|Their)|(?P<who>It|He|She|They))\b(?!['’])", re.IGNORECASE)
_EMPTY_IT = re.compile(r"it (?:takes|took|rained|snowed|costs|(?:is|was) (?:\w+ ){1,2}(?:that|to))\b", re.I)
_POINTING = cues.any_of(
    r"it, its, he, his, she, her, they, their, this(?! (?:year|month|week"
    r"|morning)), that, these, those, such, both, another, the (?:same|other|latter|former"
    r"|rest), each one, which, then",
    before="^",
)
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
_UNDATED = cues.any_of(
    r"current, latest, recently, so far, (?:minute|hour|day|week|month)s? ago, still, to date"
)
# The end of a longer or looser figure, as in "4,500 years ago", which no date could replace.
_ROUGHLY = re.compile(
    r"(?:about|over|nearly|almost|around|than|some|roughly|half|and|\d[.,]|-|ty) ?$", re.IGNORECASE
)
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_DAYS_AWAY = {"the day before": -2, "yesterday": -1, "last night": -1, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = "January February March April May June July August September October November December"


def without_opener(sentence: str) -> str:
    """Drop what only ties a sentence to the talk around it: "But", "Fun fact:"."""
    opener = _OPENER.match(sentence)
    if opener is None:
        return sentence
    rest = sentence[opener.end() :]
    return rest.rstrip("?") if "did you know" in opener.group().lower() else rest


def is_flagged_as_fact(sentence: str) -> bool:
    """Whether the author offers it as a fact: "TIL", "Fun fact:"."""
    opener = _OPENER.match(sentence)
    return bool(opener and _FACT_FLAG.search(opener.group()))


def dangling_word(sentence: str) -> str | None:
    """The word by which the subject points at something outside the sentence."""
    pointer = _POINTING.match(parse(sentence).subject_text)
    return pointer.group() if pointer and not _EMPTY_IT.match(sentence) else None


def with_antecedent(sentence: str, previous: str) -> str:
    """Put a name for an opening pronoun, where the sentence before leaves no doubt who is meant."""
    pronoun = _PRONOUN.match(sentence)
    if pronoun is None or _EMPTY_IT.match(sentence):
        return sentence
    clause = parse(previous)
    subject = clause.subject if clause.verb else clause.words
    names = [word.text for word in subject if word.tag == "NNP"]
    only_a_name = all(word.tag == "NNP" or word.lower in ("the", "of") for word in subject)
    if not names or not only_a_name or names != clause.names:
        return sentence
    if pronoun.group().lower() in ("they", "their") and not names[-1].endswith("s"):
        return sentence
    name = " ".join(word.text for word in subject)
    return (
        name + ("'s" if pronoun["own"] else "") + sentence[pronoun.end() :] if name in previous else sentence
    )


def as_claim(sentence: str, day: datetime.date | None) -> Claim | None:
    """The sentence as a claim made on `day`; None if it is too long."""
    text = pin_dates(sentence, day) if day and len(sentence) < MAX_CLAIM_CHARACTERS else sentence
    text = text.rstrip(" !?,;:")
    if not any(map(str.isalnum, text)) or len(text) >= MAX_CLAIM_CHARACTERS:
        return None
    if text.split()[0].islower():
        text = text[0].upper() + text[1:]
    return Claim(text if re.search(r"[.。！][\"”’]?$", text) else text + ".", day)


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
        step = -(int(first) if first.isdigit() else _COUNTS.index(first) + 1 if first in _COUNTS else 1)
    if unit in _WEEKDAYS or not 1000 < day.year < 9000:
        return None
    if unit == "year":
        return "in", str(day.year + step)
    if unit == "month":
        year, month = divmod(day.year * 12 + day.month - 1 + step, 12)
        return "in", f"{_MONTHS.split()[month]} {year}"
    if unit == "week":
        monday = day + datetime.timedelta(weeks=step, days=-day.weekday())
        return "in", f"the week of {_day_name(monday)}"
    step = next((days for phrase, days in _DAYS_AWAY.items() if when.startswith(phrase)), step)
    return "on", _day_name(day + datetime.timedelta(days=step))


def _day_name(day: datetime.date) -> str:
    # Not strftime: every operator must write the same text, whatever its locale.
    return f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"
