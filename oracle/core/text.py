"""The cleaning of outside text."""

import re
import unicodedata

Span = tuple[int, int]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONG_RUN_OF_MARKS = re.compile(r"([^\w\s\x00-\u02ff]{256})")
_COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def storable(text: str) -> str:
    """Replace what UTF-8 or a database cannot hold: lone surrogates and NUL."""
    return _UNSTORABLE.sub("\ufffd", text)


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey rather than show."""
    return _CONTROLS.sub("\ufffd", storable(text))


def composed(text: str) -> str:
    """NFC, with an endless run of accents taken in parts, as sorting it takes the square of its length."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFC", part) for part in _LONG_RUN_OF_MARKS.split(text))


def one_line(text: str, limit: int | None = None) -> str:
    """Collapse white space, and cut with an ellipsis to at most `limit` characters."""
    # No more words than characters can fit, and splitting a huge text takes many times its size.
    line = " ".join(text.split() if limit is None else text.split(maxsplit=limit)[: limit + 1])
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def without_colour_codes(text: str) -> str:
    return _COLOUR_CODE.sub("", text)
