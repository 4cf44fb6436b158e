"""Units of measure, each with what it measures and its size in that measure's base unit."""

import re
from dataclasses import dataclass

PERCENT = "percent"
POINTS = "percentage points"
DURATION = "duration"
DAY_SECONDS = 86_400
YEAR_SECONDS = 31_556_952
CURRENCY_SIGNS = {"$": "dollars", "€": "euros", "£": "pounds sterling", "₹": "rupees", "¥": "yen"}
CURRENCY_SIGNS |= {"US$": "dollars", "USD": "dollars", "EUR": "euros", "GBP": "pounds sterling"}
CURRENCY_SIGNS |= {sign: sign for sign in ("A$", "AU$", "C$", "CA$", "HK$", "NZ$", "R$", "S$", "CHF")}


@dataclass(frozen=True, slots=True)
class Unit:
    """Two figures can be compared if their units have the same `dimension`."""

    name: str
    dimension: str
    size: float = 1


# Tons, gallons, pounds and degrees have no one size, so each is a dimension of its own.
_SPELLINGS = {
    Unit("percentage points", POINTS): r"percent(?:age)?[ -]points?|per cent points?|pp",
    Unit("basis points", POINTS, 0.01): r"basis[ -]points?|bps",
    Unit("%", PERCENT): r"%|percent|per ?cent|pct",
    Unit("dollars", "dollars"): r"(?:US )?dollars?|USD",
    Unit("euros", "euros"): r"euros?|EUR|€",
    Unit("pounds sterling", "pounds sterling"): r"pounds sterling|GBP",
    Unit("rupees", "rupees"): r"rupees?",
    Unit("yen", "yen"): r"yen",
    Unit("km/h", "speed", 1): r"km/h|kph|kilomet(?:re|er)s (?:per|an) hour",
    Unit("mph", "speed", 1.609344): r"mph|miles (?:per|an) hour",
    Unit("km²", "area", 1e6): r"km[²2]|sq\.? ?km|square kilomet(?:re|er)s?",
    Unit("square miles", "area", 2_589_988.110336): r"sq\.? ?mi(?:les)?|square miles?",
    Unit("m²", "area"): r"m[²2]|square met(?:re|er)s?",
    Unit("square feet", "area", 0.09290304): r"sq\.? ?ft|square f(?:ee|oo)t",
    Unit("hectares", "area", 1e4): r"hectares?|ha",
    Unit("acres", "area", 4046.8564224): r"acres?",
    Unit("m³", "volume", 1000): r"m[³3]|cubic met(?:re|er)s?",
    Unit("litres", "volume"): r"lit(?:re|er)s?",
    Unit("ml", "volume", 0.001): r"millilit(?:re|er)s?|ml",
    Unit("km", "length", 1000): r"kilomet(?:re|er)s?|kms?",
    Unit("cm", "length", 0.01): r"centimet(?:re|er)s?|cm",
    Unit("mm", "length", 0.001): r"millimet(?:re|er)s?|mm",
    Unit("metres", "length"): r"met(?:re|er)s?|(?-i:m)",
    Unit("miles", "length", 1609.344): r"miles?|mi",
    Unit("feet", "length", 0.3048): r"f(?:ee|oo)t|ft",
    Unit("inches", "length", 0.0254): r"inch(?:es)?",
    Unit("kg", "mass"): r"kilo(?:gram)?s?|kgs?",
    Unit("grams", "mass", 0.001): r"grams?|(?-i:g)",
    Unit("mg", "mass", 1e-6): r"milligrams?|mg",
    Unit("tonnes", "mass", 1000): r"tonnes?|metric tons?",
    Unit("lb", "mass", 0.45359237): r"lbs?",
    Unit("pounds", "pounds"): r"pounds?",
    Unit("tons", "tons"): r"tons?",
    Unit("gallons", "gallons"): r"gallons?",
    Unit("°C", "Celsius"): r"° ?C|degrees (?:Celsius|centigrade|C)",
    Unit("°F", "Fahrenheit"): r"° ?F|degrees (?:Fahrenheit|F)",
    Unit("kW", "power", 1e3): r"kilowatts?(?![ -]hour)|kW",
    Unit("MW", "power", 1e6): r"megawatts?(?![ -]hour)|MW",
    Unit("GW", "power", 1e9): r"gigawatts?(?![ -]hour)|GW",
    Unit("seconds", DURATION): r"seconds?|secs?",
    Unit("minutes", DURATION, 60): r"minutes?|mins?",
    Unit("hours", DURATION, 3600): r"hours?|hrs?|(?-i:h)",
    Unit("days", DURATION, DAY_SECONDS): r"days?",
    Unit("weeks", DURATION, 7 * DAY_SECONDS): r"weeks?",
    Unit("months", DURATION, YEAR_SECONDS / 12): r"months?",
    Unit("years", DURATION, YEAR_SECONDS): r"years?",
    Unit("decades", DURATION, 10 * YEAR_SECONDS): r"decades?",
    Unit("centuries", DURATION, 100 * YEAR_SECONDS): r"century|centuries",
}
UNITS = {unit.name: unit for unit in _SPELLINGS}
_ANY_UNIT = re.compile(
    rf"[ \xa0-]?(?:{'|'.join(f'({spelling})' for spelling in _SPELLINGS.values())})(?:(?<=%)|(?![\w/]))",
    re.IGNORECASE,
)


def unit_at(text: str, position: int) -> tuple[Unit | None, int]:
    """The unit that stands at `position`, if any, and where it ends."""
    found = _ANY_UNIT.match(text, position)
    return (
        (list(_SPELLINGS)[found.lastindex - 1], found.end())
        if found and found.lastindex
        else (None, position)
    )


def currency(sign: str) -> Unit:
    sign = sign.strip().upper()
    return Unit(sign if len(sign) == 1 else f"{sign} ", CURRENCY_SIGNS[sign])
