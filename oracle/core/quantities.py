"""A number with its unit, as a judge answers a question with it.

These rules are part of the record's format, as an audit converts each answer again. So they keep a table
of their own, and exact sizes: the reading of prose in `language` may change, and a bonded answer may not.
"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

MAX_DECIMALS = 18

SCALES = {"hundred": 10**2, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "trillion": 10**12, "dozen": 12}
_SHORT_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "mn": 10**6, "B": 10**9, "bn": 10**9, "tn": 10**12}
# After a currency sign, "m" is no metre.
_MONEY_SCALES = {"m": 10**6, "b": 10**9, "T": 10**12}

# Each unit's spellings in the singular, with its size.
_SIZES = {
    "share": {"%, percent, per cent, percentage point, pp": "1", "basis point, bp": "0.01"},
    "dollars": {"$, us$, usd, dollar, us dollar": "1", "cent": "0.01"},
    "euros": {"€, eur, euro": "1"},
    "sterling": {"£, gbp": "1"},
    "length": {
        "m, metre, meter": "1",
        "km, kilometre, kilometer": "1000",
        "cm, centimetre, centimeter": "0.01",
        "mm, millimetre, millimeter": "0.001",
        "mi, mile": "1609.344",
        "ft, foot, feet": "0.3048",
        "inch, inches": "0.0254",
    },
    "mass": {"kg, kilogram": "1", "g, gram": "0.001", "tonne, metric ton": "1000", "lb": "0.45359237"},
    "time": {
        "sec, second": "1",
        "min, minute": "60",
        "h, hr, hour": "3600",
        "day": "86400",
        "week": "604800",
    },
    "speed": {"km/h, kph": "1", "mph": "1.609344"},
    "celsius": {"°c, celsius, degrees celsius": "1"},
    "fahrenheit": {"°f, fahrenheit, degrees fahrenheit": "1"},
}
_UNITS = {
    spelling: (dimension, Fraction(size))
    for dimension, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split(", ")
}
_QUANTITY = re.compile(
    r"(?P<sign>[-+−]?)(?P<money>(?:US)?\$|[€£]|[A-Z]{3} )? ?(?P<later_sign>[-−]?)"
    r"(?P<digits>(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9}|[0-9]{1,30})(?:\.[0-9]{1,30})?|\.[0-9]{1,30})"
    r"(?P<power>[eE][-+]?[0-9]{1,2})? ?(?P<rest>[^0-9]{0,40})"
)


@dataclass(frozen=True, slots=True)
class Measure:
    """A scale and a unit, as in "million tonnes". Either may be left out."""

    scale: int = 1
    unit: str = ""

    @property
    def is_known(self) -> bool:
        return not self.unit or _known(self.unit) is not None

    @property
    def dimension(self) -> str:
        """A unit that the table lacks is a dimension of its own."""
        return (_known(self.unit) or (self.unit.casefold().removesuffix("s"), 1))[0]

    @property
    def size(self) -> Fraction:
        return (_known(self.unit) or ("", Fraction(1)))[1]


@dataclass(frozen=True, slots=True)
class Quantity:
    number: Fraction
    measure: Measure

    def in_terms_of(self, wanted: Measure) -> Fraction | None:
        """None where the units measure different things. A bare number is in the wanted measure already."""
        if self.measure == Measure():
            return self.number
        scaled = self.number * self.measure.scale / wanted.scale
        if not (self.measure.unit and wanted.unit):
            return scaled
        is_alike = self.measure.dimension == wanted.dimension
        return scaled * self.measure.size / wanted.size if is_alike else None


def parse_measure(text: str, *, is_money: bool = False) -> Measure:
    first, _, rest = text.strip().partition(" ")
    short = _SHORT_SCALES | _MONEY_SCALES if is_money else _SHORT_SCALES
    scale = SCALES.get(first.lower().removesuffix("s")) or short.get(first)
    return Measure(scale, rest.removeprefix("of ")) if scale else Measure(1, text.strip())


def parse_quantity(text: str) -> Quantity | None:
    """One exact number. A range, a bound or a rough figure is none, nor is "3,5", which has two readings."""
    found = _QUANTITY.fullmatch(text.removesuffix("."))
    if not found or (found["sign"] and found["later_sign"]):
        return None
    measure = parse_measure(found["rest"], is_money=bool(found["money"]))
    if found["money"]:
        money = Measure(measure.scale, found["money"].strip())
        if measure.unit and measure.dimension != money.dimension:
            return None
        measure = money
    if not (measure.is_known or measure.unit.isalpha()):
        return None
    number = Fraction(found["digits"].replace(",", "") + (found["power"] or ""))
    return Quantity(-number if found["sign"].strip("+") or found["later_sign"] else number, measure)


def written(number: Fraction, decimals: int | None) -> str:
    """A plain decimal, with a half rounded away from zero. With no `decimals` it has no trailing zeros."""
    places = MAX_DECIMALS if decimals is None else decimals
    steps = math.floor(abs(number) * Fraction(10) ** places + Fraction(1, 2))
    if places <= 0:
        text = str(steps * 10**-places)
    else:
        whole, part = divmod(steps, 10**places)
        text = f"{whole}.{part:0{places}}"
        text = text.rstrip("0").removesuffix(".") if decimals is None else text
    return f"-{text}" if number < 0 and steps else text


def _known(unit: str) -> tuple[str, Fraction] | None:
    name = unit.casefold()
    # "ms" is not several metres.
    return _UNITS.get(name) or (_UNITS.get(name.removesuffix("s")) if len(name) > 2 else None)
