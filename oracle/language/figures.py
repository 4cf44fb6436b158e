"""The numbers in a text, each with its unit and the values that would bear it out."""

import functools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from oracle.language.dates import MONTHS
from oracle.language.numbers import NUMBER_WORDS, SCALES, TENS
from oracle.language.units import CURRENCY_SIGNS, DURATION, UNITS, Unit, currency, unit_at

MONTH = re.compile(rf"\b(?:(?!May)(?:{'|'.join(MONTHS)})|May(?= \d)|(?<=\d )May|(?<=in )May)\b")
_HEDGES = {
    "at least": r"at least|no(?:t)? (?:less|fewer) than|a minimum of",
    "at most": r"at most|(?<!add )(?<!adds )(?<!added )(?<!went )(?<!sums )up to|within"
    r"|no(?:t)? more than|a maximum of",
    "above": r"(?:just |well )?(?:more than|over|above)|exceed(?:s|ed|ing)?|in excess of|upwards of|after"
    r"|(?:great|high|long|tall|larg|bigg)er than",
    "below": r"(?:just |well )?(?:less than|fewer than|under|below)|(?:low|short|small)er than|before",
    "near": r"about|around|roughly|approximately|nearly|almost|some|close to|an estimated",
    "": r"exactly|precisely",
}
_SIGN = "|".join(map(re.escape, sorted(CURRENCY_SIGNS, key=len, reverse=True)))
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_DIGITS = (
    r"\d{1,3}(?:(?:,\d{3}){1,6}|(?:[\u202f\u2009\xa0]\d{3}){1,6})(?!\d)(?:\.\d{1,9})?"
    r"|\d{1,15}(?:\.\d{1,9})?"
)
_SPELT = rf"(?:{'|'.join(TENS)})[ -](?:{'|'.join(list(NUMBER_WORDS)[1:10])})\b|(?:{'|'.join(NUMBER_WORDS)})\b"
_SCALE = "|".join(SCALES)
_NUMBER = re.compile(
    rf"(?:\b(?P<hedge>{'|'.join(_HEDGES.values())}) )?"
    r"(?P<minus>(?<![^\s(])[-−](?=\S)|\bminus )?"
    rf"(?P<money>(?<![A-Za-z])(?:{_SIGN}) ?)?"
    rf"(?:(?<![\d.])(?P<digits>{_DIGITS}|(?<!\w)\.\d{{1,9}})(?P<decade>'?s\b)?"
    rf"(?:(?P<times> ?[×x*] ?10)?(?P<power>\^[-−]?\d\d?|⁻?[{_RAISED[:-1]}]{{1,2}}))?"
    rf"|\b(?P<word>(?:(?:{_SPELT}|a) hundred (?:and )?)?(?:{_SPELT})"
    rf"|(?:half an?|an?)(?= (?:{_SCALE}|dozen|hour|decade|century)\b)"
    r"|(?(hedge)an?(?= (?:minute|day|week|month|year|mile)\b)|(?!))))"
    r"(?P<half> and a half)?"
    rf"(?P<scale>(?:[ \xa0-]?(?:{_SCALE}|dozen)s?\b){{1,2}}|(?-i:[MB]|mn|tn)\b"
    r"|(?(money)(?:[mbt]|MM| ?mn| ?tn)\b|(?!)))?",
    re.IGNORECASE,
)
_SHORT_SCALES = {"m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "t": 1e12, "tn": 1e12, "dozen": 12}
_SMALLER_PART = re.compile(rf",? (?:and )?(\d\d?|{_SPELT})", re.IGNORECASE)
_OPEN_END = re.compile(r" or (?:(more|over|above|higher)|less|fewer|under|below|lower)\b(?! than)|(\+)(?!\d)")
_COUNTED = re.compile(r"[ -]?(°|[A-Za-z]+)")
_NEAR = 0.1
# "More than 8,000 metres" is borne out by 8,849, and not by whatever larger number is on the page.
_BOUND_RATIO = 3
_BOUND_YEARS = 100


@dataclass(frozen=True, slots=True)
class Figure:
    """A number as written, and the values that would bear it out, in its unit's base unit.

    `kind` is "year", "day", a unit's dimension, or the first letters of what is counted. `hedge` is empty,
    "near", "above", "below", "at least" or "at most". `step` is what one in its last digit is worth.
    `start` and `end` take in the hedge and the unit. That stretch is `said`, the hedge's words, and `amount`.
    """

    text: str
    kind: str
    value: float
    low: float
    high: float
    start: int = 0
    end: int = 0
    amount: str = ""
    hedge: str = ""
    unit: Unit | None = None
    scale: float = 1
    step: float = 1
    said: str = ""

    @property
    def dimension(self) -> str:
        return self.unit.dimension if self.unit else ""

    def admits(self, other: "Figure") -> bool:
        clash = self.unit and other.unit and self.dimension != other.dimension
        # "Pounds" may be money or weight, so only its number is held against another figure.
        if "pounds" in (self.dimension, other.dimension) or not (self.unit and other.unit):
            return self.low / self._size <= other.value / other._size <= self.high / self._size
        return not clash and self.low <= other.value <= self.high

    @property
    def _size(self) -> float:
        return self.unit.size if self.unit else 1


def figures_in(text: str) -> Iterator[Figure]:
    position = 0
    while match := _NUMBER.search(text, position):
        figure = _figure(text, match)
        position = figure.end
        yield figure


@functools.lru_cache(maxsize=2**16)
def figure_under(heading: str, cell: str) -> Figure | None:
    """The one figure that a cell is, with the unit and scale of a heading such as "Revenue ($m)"."""
    cell = cell.strip().removeprefix("+")
    figure = next(figures_in(cell), None)
    if figure is None or figure.start > 0 or cell[figure.end :].strip(" *†"):
        return None
    sign, scale, unit = _heading_unit(heading)
    if not (sign or scale or unit) or figure.hedge:
        return figure
    if figure.unit is None:
        cell = f"{sign}{cell[: figure.end]}{scale if figure.scale == 1 else ''}{unit}"
    elif figure.scale == 1 and scale and sign:
        cell = f"{cell[: figure.end]}{scale}"
    return next(figures_in(cell))


_HEADING_UNIT = re.compile(
    rf"(?:[(\[,]|\bin\b) ?(?:in )?(?P<sign>{_SIGN})? ?"
    rf"(?P<scale>(?:{_SCALE})s?\b|['’]?000s?\b|mn\b|(?(sign)[mb]\b|(?!)))?(?: (?:of )?)?"
    r"(?P<rest>[^()\[\]]*)[)\]]?",
    re.IGNORECASE,
)


def split_heading(heading: str) -> tuple[str, bool]:
    """What a heading measures, without its unit, and whether it had one."""
    found = _unit_in(heading)
    return (heading[: found.start()] + heading[found.end() :], True) if found else (heading, False)


@functools.lru_cache(maxsize=256)
def _unit_in(heading: str) -> re.Match[str] | None:
    for start in re.finditer(r"[(\[,]|\bin\b", heading):
        if found := _HEADING_UNIT.match(heading, start.start()):
            rest = found["rest"].strip()
            is_unit = rest.upper() in CURRENCY_SIGNS or unit_at(rest, 0)[1] == len(rest)
            if is_unit and (rest or found["sign"] or found["scale"]):
                return found
    return None


def _heading_unit(heading: str) -> tuple[str, str, str]:
    """The currency sign, scale word and unit of a heading, each ready to be put beside a number."""
    found = _unit_in(heading)
    if found is None:
        return "", "", "%" if "%" in heading else ""
    rest, word = found["rest"].strip(), (found["scale"] or "").lower()
    sign, rest = (rest, "") if rest.upper() in CURRENCY_SIGNS else (found["sign"] or "", rest)
    word = "thousand" if "000" in word else {"m": "million", "mn": "million", "b": "billion"}.get(word, word)
    return (
        sign + " " * sign.isalpha(),
        word and f" {word.removesuffix('s')}",
        rest and " " * (rest != "%") + rest,
    )


def _figure(text: str, match: re.Match[str]) -> Figure:
    number, step = _number(match)
    words = re.findall(r"[a-z]+", (match["scale"] or "").lower())
    scale = math.prod((SCALES | _SHORT_SCALES)[word.removesuffix("s")] for word in words)
    unit, end = (currency(match["money"]), match.end()) if match["money"] else unit_at(text, match.end())
    is_year = bool(re.fullmatch(r"1\d{3}|20\d\d", match["digits"] or "")) and scale == 1 and not unit
    size = Decimal(repr(float(scale))) * Decimal(repr(unit.size if unit else 1))
    value, step = number * size, step * size
    # "Three hours and 35 minutes" is one figure, and so is "6 feet 2 inches".
    while (
        unit
        and (unit.dimension == DURATION or unit == UNITS["feet"])
        and (part := _SMALLER_PART.match(text, end))
    ):
        smaller, after = unit_at(text, part.end())
        if not smaller or smaller.dimension != unit.dimension or smaller.size >= step:
            break
        step = Decimal(repr(smaller.size))
        value, end = value + _spelt(part[1]) * step, after
    amount = text[match.end("hedge") + 1 if match["hedge"] else match.start() : end]
    said = (match["hedge"] or "").lower()
    hedge = next((name for name, spelling in _HEDGES.items() if re.fullmatch(spelling, said)), "")
    if not said and (open_end := _OPEN_END.match(text, end)):
        hedge, end = "at least" if open_end[1] or open_end[2] else "at most", open_end.end()
        said = hedge
    counted = _COUNTED.match(text, end)
    beside_month = MONTH.search(text, max(0, match.start() - 10), match.end() + 13) and value <= 31
    kind = "year" if is_year else unit.dimension if unit else "day" if beside_month else ""
    kind = kind or (counted[1].lower()[:3].rstrip("s") if counted else "")
    exact = float(value)
    figure = Figure(
        match[0], kind, exact, exact, exact, match.start(), end, amount, hedge, unit, scale, float(step), said
    )
    return _with_range(figure, is_decade=bool(match["decade"]))


def _number(match: re.Match[str]) -> tuple[Decimal, Decimal]:
    """The number before any scale word, and the worth of its last digit."""
    digits = re.sub(r"[^\d.]", "", match["digits"] or "")
    number = Decimal(digits) if digits else _spelt(match["word"])
    number += Decimal("0.5") if match["half"] else 0
    step = Decimal(10) ** -len(str(number).partition(".")[2] if not digits else digits.partition(".")[2])
    # On any other number than ten, a raised digit is a footnote's mark.
    if match["power"] and (match["times"] or digits == "10"):
        power = Decimal(10) ** int(
            match["power"].translate(str.maketrans(_RAISED + "−", "0123456789--", "^"))
        )
        number, step = (number * power, step * power) if match["times"] else (power, min(power, step))
    return -number if match["minus"] else number, step


def _spelt(words: str) -> Decimal:
    if words.lower().startswith("half"):
        return Decimal("0.5")
    total = 0
    for word in re.findall(r"\w+", words.lower()):
        small = int(word) if word.isdigit() else 1 if word in ("a", "an") else NUMBER_WORDS.get(word, 0)
        total = total * 100 if word == "hundred" else total + small
    return Decimal(total)


def _with_range(figure: Figure, *, is_decade: bool) -> Figure:
    value, hedge, is_year = figure.value, figure.hedge, figure.kind == "year"
    # What rounds to the number as written bears it out.
    slack = max(figure.step / 2, (5 if is_year else _NEAR * abs(value)) if hedge == "near" else 0)
    low, high = value - slack, value + slack
    if is_decade:
        high = value + (99 if value % 100 == 0 else 9)
    elif hedge in ("above", "at least"):
        high = value + _BOUND_YEARS if is_year else max(value * _BOUND_RATIO, value / _BOUND_RATIO)
    elif hedge in ("below", "at most"):
        low = value - _BOUND_YEARS if is_year else min(value * _BOUND_RATIO, value / _BOUND_RATIO)
    # "More than 100" is not borne out by 100, but it is by "over 100".
    if hedge == "above":
        value = low = math.nextafter(value, math.inf)
    elif hedge == "below":
        value = high = math.nextafter(value, -math.inf)
    return replace(figure, value=value, low=low, high=high)
