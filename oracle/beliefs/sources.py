"""A piece of evidence for or against a belief: where it comes from, and how it ages."""

import datetime
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self
from urllib.parse import unquote

from oracle.core.claim import canonical_text
from oracle.core.errors import InputError
from oracle.core.evidence import UNKNOWN_ORIGIN, origin_of
from oracle.core.text import one_line, storable
from oracle.redaction import redact

DAYS_IN_YEAR = 365.25
_LEAST_KEPT = 0.1
_LONGEST_TEXT = 2000
_DATE = re.compile(r"(\d{4})(?:[-/](\d{1,2})(?:[-/](\d{1,2})(?:[T ]\d.*)?)?)?")
_ADDRESS = re.compile(
    r"file:.+|[a-z][a-z0-9+.-]*://.+|[\w-]+(\.[\w-]+)*\.[^\W\d]{2,}(:\d+)?([/?#]\S*)?", re.I
)
_LOGIN = re.compile(r"(?<=://)[^/?#\s]*@")
_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi: ?)?(10\.\d{4,}/[^\s?#]+)\S*", re.I)


class Choice(StrEnum):
    @classmethod
    def named(cls, name: str, field: str) -> Self:
        """The member with this name, in any case."""
        try:
            return cls(str(name).strip().lower())
        except ValueError:
            raise InputError(f"{field} {name!r} is unknown. Use one of {', '.join(cls)}.") from None


class Stance(Choice):
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    QUALIFIES = "qualifies"


class SourceType(Choice):
    MATHEMATICAL = "mathematical"
    THEORETICAL = "theoretical"
    EMPIRICAL = "empirical"
    AUTHORITY = "authority"
    META = "meta"
    ANECDOTAL = "anecdotal"


HALF_LIFE_YEARS = {
    SourceType.MATHEMATICAL: float("inf"),
    SourceType.THEORETICAL: 140.0,
    SourceType.EMPIRICAL: 10.0,
    SourceType.AUTHORITY: 6.0,
    SourceType.META: 4.0,
    SourceType.ANECDOTAL: 2.0,
}


@dataclass(frozen=True, slots=True)
class Source:
    """Make one with `Source.of`, which checks its fields.

    It counts under `origins`: its own, or those of its upstreams. A source that is second-hand and
    names no upstream has none. `is_checked` marks one that comes from a verdict.
    """

    id: str
    citation: str
    url: str | None
    stance: Stance
    type: SourceType
    weight: float
    independence: float
    date: datetime.date
    origins: tuple[str, ...]
    is_derivative: bool = False
    is_checked: bool = False

    @classmethod
    def of(
        cls,
        citation: str = "",
        *,
        url: str | None = None,
        stance: str = Stance.SUPPORTS,
        type: str = SourceType.EMPIRICAL,
        weight: float = 0.7,
        independence: float = 1.0,
        date: datetime.date | str | None = None,
        upstream: Sequence[str] = (),
        derivative: bool = False,
    ) -> "Source":
        """Give a citation, a URL or both. A source with no `date` ages from today."""
        citation, url = _text(citation, "citation"), _text(url or "", "url") or None
        if not citation and not url:
            raise InputError("url and citation are both missing. Give one, to say what the source is.")
        upstreams = [
            _text(name, "upstream") for name in ([upstream] if isinstance(upstream, str) else upstream)
        ]
        if not all(upstreams):
            raise InputError("upstream is empty. Give the address or name of what this source draws on.")
        names = upstreams or ([] if derivative else [url or citation])
        origins = tuple(sorted({origin_named(name) for name in names}))
        day = None if date is None else _day(date)
        facts = (
            citation,
            url,
            Stance.named(stance, "stance"),
            SourceType.named(type, "type"),
            checked_fraction(weight, "weight"),
            checked_fraction(independence, "independence"),
        )
        # Today's date stays out of the id, so entering an undated source again does not make it fresh.
        digest = hashlib.sha256(json.dumps([*facts, str(day), origins]).encode()).hexdigest()
        return cls(digest[:12], *facts, day or today(), origins, derivative or bool(upstreams))

    def age_years(self, on: datetime.date) -> float:
        return max(0, (on - self.date).days) / DAYS_IN_YEAR

    def weight_on(self, on: datetime.date) -> float:
        """The weight halves with each half-life of its type, down to a tenth."""
        kept: float = 0.5 ** (self.age_years(on) / HALF_LIFE_YEARS[self.type])
        return self.weight * self.independence * max(_LEAST_KEPT, kept)


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def origin_named(name: str) -> str:
    """The publisher or file of an address, or else the name itself. A DOI is an origin of its own."""
    if doi := _DOI.fullmatch(name):
        return f"doi:{unquote(doi[1]).casefold()}"
    if _ADDRESS.fullmatch(name) and (origin := origin_of(name)) != UNKNOWN_ORIGIN:
        return origin
    return name.casefold().rstrip(". ") or name


def read_date(text: str) -> datetime.date | None:
    """A year, a month or a day in ISO order; None for anything else."""
    match = _DATE.fullmatch(text.strip())
    try:
        return datetime.date(*(int(part or 1) for part in match.groups())) if match else None
    except ValueError:
        return None


def checked_fraction(value: object, field: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f"{field} {value!r} is out of range. Give a number from 0 to 1.")
    return float(value)


def _day(date: datetime.date | str) -> datetime.date:
    day = read_date(str(date))
    if day is None:
        raise InputError(
            f"date {one_line(str(date), 40)!r} is not a date. Write 2024-03-31, 2024-03 or 2024."
        )
    # East of Greenwich it is already tomorrow.
    if (day - today()).days > 1:
        raise InputError(f"date {day} is in the future. Give the day on which the source was published.")
    return day


def _text(text: str, field: str) -> str:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"{field} has {len(text):,} characters. Shorten it to {_LONGEST_TEXT:,}.")
    return canonical_text(storable(_LOGIN.sub("", redact(text))))
