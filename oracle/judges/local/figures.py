"""Numbers and dates that differ between a claim and its evidence. Small models can overlook a digit."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.judges.local.wording import is_negated

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: n for n, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())}
_SPELT |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
_SCALES |= {"billion": 1e9, "bn": 1e9, "trillion": 1e12}
_MONTHS = "January|February|March|April|June|July|August|September|October|November|December"
_MONTH = re.compile(rf"\b(?:{_MONTHS}|May(?= \d)|(?<=\d )May|(?<=in )May)\b")
_NUMBER = re.compile(
    r"(?:\b(?:(?P<above>more than|over|at least|above|exceeds?|(?:great|high|long|tall|larg)er than|after)"
    r"|(?P<below>less than|fewer than|under|below|at most|up to|within|(?:low|short|small)er than|before)"
    r"|(?P<near>about|around|roughly|approximately|nearly|almost|some|close to)) )?(?P<money>[$€£₹])?"
    r"(?:(?<![\d.])(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:\.\d{1,9})?)(?P<decade>'?s\b)?"
    rf"|\b(?P<word>{'|'.join(_SPELT)})\b(?:(?<=ty)[ -](?P<unit>{'|'.join(list(_SPELT)[1:10])})\b)?)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})s?\b)?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[ -]?(%|°|[A-Za-z]+)")
# From the "no" to the end of its clause. "No more than five" and "not until 1952" deny nothing.
_DENIAL = re.compile(r"(?:\b(?:no|not|never)|n['’]t) (?!only|until|\w+ than)(?:[^.,;:]|[.,]\d)*")
_INCLUSIVE = ("at least", "at most", "up to", "within")
_NEAR = 0.1
# "More than 8,000 metres" is borne out by 8,849, and not by whatever larger number is on the page.
_BOUND_RATIO = 3
_BOUND_YEARS = 100


@dataclass(frozen=True, slots=True)
class _Figure:
    """A number as written, and the values that would bear it out. `kind` is "year", or what is counted."""

    text: str
    kind: str
    value: float
    low: float
    high: float

    def admits(self, other: "_Figure") -> bool:
        return self.low <= other.value <= self.high


def differing_figures(claim: str, evidence: str) -> list[str]:
    """The claim's numbers and months that the evidence denies, or lacks while it has others of their kind."""
    if is_negated(claim):
        return []
    found, asserted = list(_figures(evidence)), _asserted(claim)
    rivals = [other for other in found if not any(figure.admits(other) for figure in asserted)]
    affirmed = list(_figures(_DENIAL.sub("", evidence)))
    differing = [
        figure.text
        for figure in asserted
        if not any(map(figure.admits, affirmed))
        and (any(map(figure.admits, found)) or any(other.kind == figure.kind for other in rivals))
    ]
    months = _MONTH.findall(claim) if _MONTH.search(evidence) else []
    return differing + [month for month in months if month[:3] not in evidence]


def _asserted(claim: str) -> list[_Figure]:
    # "One of", "two sides" and "COVID-19" are seldom what a claim is about.
    plain = re.sub(r"(?i)\b(?:one|two|zero)\b(?! (?:hundred|thousand|[mb]illion))|[a-z]-?\d+\b", " ", claim)
    return list(_figures(plain))


def _figures(text: str) -> Iterator[_Figure]:
    for match in _NUMBER.finditer(text):
        spelt = sum(_SPELT.get((match[part] or "").lower(), 0) for part in ("word", "unit"))
        digits = (match["digits"] or str(spelt)).replace(",", "")
        scale = _SCALES.get((match["scale"] or "").lower(), 1)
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
        beside_month = _MONTH.search(text, max(0, match.start() - 10), match.end() + 13) and value <= 31
        kind = "year" if is_year else "day" if beside_month else match["money"] or counted
        yield _Figure(match[0], kind, value, low, high)
