"""The dates and clock times in a text."""

import calendar
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.language.dates import MONTHS
from oracle.language.units import DAY_SECONDS, unit_at

_MONTH = "|".join(f"{name}|{name[:3]}\\.?" for name in MONTHS) + r"|Sept\.?"
_YEAR = r"(?:1\d{3}|20\d\d|21\d\d)"
_DAY = r"(?:[012]?\d|3[01])(?:st|nd|rd|th)?"
_DATE = (
    rf"{_YEAR}-\d\d-\d\d|(?:the )?{_DAY} (?:of )?(?:{_MONTH}),? {_YEAR}|(?:{_MONTH}) {_DAY} ?,? {_YEAR}"
    rf"|(?:{_MONTH}),? (?:of )?{_YEAR}"
)
_CLOCK = (
    r"(?:(?:1[0-2]|0?[1-9])(?:[:.][0-5]\d)? ?[ap](?:\.m\.|m\b)"
    r"|(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?|noon|midday)"
    r"(?: ?(?-i:Z|UTC|GMT|[A-Z]{1,3}[SDE]T|[EP]T)\b(?:[+-]\d\d?(?::\d\d)?)?| local time)?"
)
_MOMENT = re.compile(
    rf"(?<![\w$€£.,:/])(?:(?P<date>{_DATE})(?:(?:,? at |,? |T)(?P<clock>{_CLOCK}))?"
    rf"|(?P<clock_first>{_CLOCK})(?:,? on (?P<date_after>{_DATE}))?"
    rf"|(?P<day>(?:the )?{_DAY} (?:of )?(?-i:{_MONTH})|(?-i:{_MONTH}) {_DAY})"
    rf"|(?P<year>{_YEAR}))(?![\w%]|[.,:/]\d)",
    re.IGNORECASE,
)
_BEFORE_A_YEAR = re.compile(
    r"(?:^|\b(?:in|since|from|to|until|by|of|for|and|between|than|before|after|during|its|the|fiscal|year|s)"
    r"|[-–(:]) ?$",
    re.IGNORECASE,
)
_BEFORE_A_COUNT = re.compile(r"\b(?:population|total|height|length|capacity|\w+(?:ce|ship)) of $")
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
# A day with no year is placed in a year with no 29 February.
_ANY_YEAR = 1


@dataclass(frozen=True, slots=True)
class Moment:
    """A year, month, day or time, as the first and last second that it may mean.

    `calendar` is "dated", "yearless" (as in "3 March") or "clock" (a time with no date). Only moments with
    the same calendar and `zone` can be compared.
    """

    text: str
    start: int
    end: int
    first: int
    last: int
    calendar: str
    zone: str = ""

    @property
    def day(self) -> datetime.date:
        return datetime.date.fromordinal(max(1, self.first // DAY_SECONDS))

    @property
    def is_time(self) -> bool:
        return self.first == self.last

    @property
    def is_year(self) -> bool:
        return self.last - self.first > 300 * DAY_SECONDS

    def holds(self, other: "Moment") -> bool:
        return self.calendar == other.calendar and self.first <= other.first and other.last <= self.last


def moments_in(text: str) -> Iterator[Moment]:
    """A date such as 03/04/2020 is left out, as it means two different days."""
    for found in _MOMENT.finditer(text):
        if found["year"] and unit_at(text, found.end())[0]:
            continue
        date = found["date"] or found["date_after"] or found["day"] or found["year"]
        clock = found["clock"] or found["clock_first"]
        try:
            first, last = _days(date) if date else (0, 0)
        except ValueError:
            continue
        first, last, zone = first * DAY_SECONDS, (last + 1) * DAY_SECONDS - 1, ""
        if clock and last - first < DAY_SECONDS:
            seconds, zone = _time_of_day(clock)
            first = last = first + seconds
        kind = "yearless" if found["day"] else "dated" if date else "clock"
        yield Moment(found[0], found.start(), found.end(), first, last, kind, zone)


def leads_to_a_year(before: str) -> bool:
    return bool(_BEFORE_A_YEAR.search(before)) and not _BEFORE_A_COUNT.search(before)


def moment_of(text: str) -> Moment | None:
    """The moment that the whole of `text` is."""
    moment = next(moments_in(text), None)
    return moment if moment and moment.text == text.strip() else None


def _days(date: str) -> tuple[int, int]:
    if re.fullmatch(r"[\d-]{10}", date):
        return (datetime.date.fromisoformat(date).toordinal(),) * 2
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    year = next((number for number in numbers if number > 31), _ANY_YEAR)
    day = next((number for number in numbers if number <= 31), None)
    name = re.search(_MONTH, date, re.IGNORECASE)
    first, last = (_MONTH_NUMBERS[name[0][:3].lower()],) * 2 if name else (1, 12)
    ends = (1, calendar.monthrange(year, last)[1]) if day is None else (day, day)
    return datetime.date(year, first, ends[0]).toordinal(), datetime.date(year, last, ends[1]).toordinal()


def _time_of_day(clock: str) -> tuple[int, str]:
    found = re.fullmatch(
        r"(?i)(?:(\d+)(?:[:.](\d\d))?(?::(\d\d))?|noon|midday) ?(?:([ap])\.?m\b\.?)? ?(.*)", clock
    )
    assert found, "It is the pattern that found the time."
    hour = int(found[1] or 12)
    if found[4]:
        hour = hour % 12 + 12 * (found[4].lower() == "p")
    zone = "UTC" if found[5] in ("Z", "GMT") else found[5]
    return 3600 * hour + 60 * int(found[2] or 0) + int(found[3] or 0), zone
