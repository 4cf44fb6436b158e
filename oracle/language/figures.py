"""The numbers in a text, each with the values that would bear it out."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.language.dates import MONTHS
from oracle.language.numbers import NUMBER_WORDS, SCALES

MONTH = re.compile(rf"\b(?:(?!May)(?:{'|'.join(MONTHS)})|May(?= \d)|(?<=\d )May|(?<=in )May)\b")
_NUMBER = re.compile(
    r"(?:\b(?:(?P<above>more than|over|at least|above|exceeds?|(?:great|high|long|tall|larg)er than|after)"
    r"|(?P<below>less than|fewer than|under|below|at most|up to|within|(?:low|short|small)er than|before)"
    r"|(?P<near>about|around|roughly|approximately|nearly|almost|some|close to)) )?(?P<money>[$€£₹])?"
    r"(?:(?<![\d.])(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:\.\d{1,9})?)(?P<decade>'?s\b)?"
    rf"|\b(?P<word>{'|'.join(NUMBER_WORDS)})\b"
    rf"(?:(?<=ty)[ -](?P<unit>{'|'.join(list(NUMBER_WORDS)[1:10])})\b)?)"
    rf"(?: ?(?P<scale>{'|'.join(SCALES)})s?\b)?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[ -]?(%|°|[A-Za-z]+)")
_INCLUSIVE = ("at least", "at most", "up to", "within")
_NEAR = 0.1
# "More than 8,000 metres" is borne out by 8,849, and not by whatever larger number is on the page.
_BOUND_RATIO = 3
_BOUND_YEARS = 100


@dataclass(frozen=True, slots=True)
class Figure:
    """A number as written, and the values that would bear it out. `kind` is "year", or what is counted."""

    text: str
    kind: str
    value: float
    low: float
    high: float

    def admits(self, other: "Figure") -> bool:
        return self.low <= other.value <= self.high


def figures_in(text: str) -> Iterator[Figure]:
    for match in _NUMBER.finditer(text):
        spelt = sum(NUMBER_WORDS.get((match[part] or "").lower(), 0) for part in ("word", "unit"))
        digits = (match["digits"] or str(spelt)).replace(",", "")
        scale = SCALES.get((match["scale"] or "").lower(), 1)
        value = float(digits) * scale
        is_year = bool(re.fullmatch(r"1\d{3}|20\d\d", match["digits"] or "")) and scale == 1
        # What rounds to the number as written bears it out.
        slack = 0.5 * scale * 10 ** -len(digits.partition(".")[2])
        if match["near"]:
            slack = max(slack, 5 if is_year else _NEAR * value)
        low, high = value - slack, value + slack
        if match["decade"]:
            high = value + (99 if value % 100 == 0 else 9)
        elif match["above"]:
            high = value + _BOUND_YEARS if is_year else value * _BOUND_RATIO
        elif match["below"]:
            low = value - _BOUND_YEARS if is_year else value / _BOUND_RATIO
        bound = (match["above"] or match["below"] or "").lower()
        if bound and bound not in _INCLUSIVE:
            # "More than 100" is not borne out by 100, but it is by "over 100".
            value = math.nextafter(value, math.inf if match["above"] else -math.inf)
            low, high = (value, high) if match["above"] else (low, value)
        unit = _UNIT.match(text, match.end())
        counted = unit[1].lower().replace("%", "per")[:3].rstrip("s") if unit else ""
        beside_month = MONTH.search(text, max(0, match.start() - 10), match.end() + 13) and value <= 31
        kind = "year" if is_year else "day" if beside_month else match["money"] or counted
        yield Figure(match[0], kind, value, low, high)
