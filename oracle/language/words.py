"""The words of a text, and lists of words to look for in one."""

import re

_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+)*")
_SPACELESS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_SPACELESS_RUN = re.compile(f"[{_SPACELESS}]+")
_SPELT_WORD = re.compile(
    r"\d+(?:[.,]\d+)*(?:st|nd|rd|th|s)?\b|(?:[^\W\d_]\.){2,}|[\w\u0900-\u0dff]+(?:['’]\w+)*|%"
)


def words(text: str) -> list[str]:
    """The case-folded words of `text`. "don't" and "1,200.5" are one word each."""
    return _WORD.findall(text.casefold())


def spelt_words(text: str) -> list[str]:
    """The words as written. Scripts without spaces give each pair of neighbouring characters."""
    return _SPELT_WORD.findall(_SPACELESS_RUN.sub(_pairs, text))


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(phrases: str, before: str = r"(?<![\w-])") -> re.Pattern[str]:
    """Match any of the comma-separated patterns, as whole words in any case."""
    choices = "|".join(phrase.strip() for phrase in phrases.split(", ") if phrase.strip())
    return re.compile(
        rf"{before}(?:{choices.replace(chr(39), '[’' + chr(39) + ']')})(?![\w-])", re.IGNORECASE
    )


def _pairs(run: re.Match[str]) -> str:
    return " " + " ".join(run[0][at : at + 2] for at in range(max(1, len(run[0]) - 1))) + " "
