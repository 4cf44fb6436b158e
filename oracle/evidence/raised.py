"""Raised type, written so that it cannot run into the number before it: 10⁶ is not 106."""

import re

_RAISED, _LEVEL = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-"
_RAISED_AFTER_A_DIGIT = re.compile(f"(?<=[0-9])[{_RAISED}]+")
_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,3}")
_POWER_BASE = re.compile(r"(?<![\d.,])(?:10|2)$")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdmµμn]?m|ft|in|mi|yd|s|[b-zR]|mc)$")
_NOTE_MARK = re.compile(r"[\[(]?((?:\d{1,3}|[a-z]|[ivx]{2,4})(?: ?[,–-] ?(?:\d{1,3}|[a-z]))*)[\])]?")
_ORDINAL = re.compile(r"st|nd|rd|th|[eo]|er|re|ème")


def write_raised(before: str, raised: str, after: str = "", *, is_link: bool = False) -> str:
    """What stands for `raised` between its neighbours: an exponent, a note's mark or a word's ending."""
    mark = raised.strip().replace("−", "-")
    before = before[-20:]
    if not mark:
        return raised
    if not is_link:
        if after.startswith(("/", "⁄")) and mark.isdecimal():
            return f" {mark}"
        if before[-1:].isdigit() and _ORDINAL.fullmatch(mark):
            return raised
        if _WHOLE_NUMBER.fullmatch(power := mark.replace("–", "-")):
            if _POWER_BASE.search(before) or (before[-1:].isdigit() and power[0] in "+-"):
                return f"^{power}{_space(after)}"
            if _UNIT.search(before) or power[0] in "+-":
                return power.translate(str.maketrans(_LEVEL, _RAISED))
    if note := _NOTE_MARK.fullmatch(mark):
        return f" [note {note[1]}]{_space(after)}"
    if before[-1:].isdigit() and mark[0].isalnum():
        return f"^({mark})" if _POWER_BASE.search(before) else f" ({mark})"
    return raised


def level_raised_digits(text: str) -> str:
    """The same for Unicode's own raised digits, which a model's tokenizer reads as plain ones."""

    def level(found: re.Match[str]) -> str:
        start, end = found.span()
        mark = found[0].translate(str.maketrans(_RAISED, _LEVEL))
        return write_raised(text[max(0, start - 20) : start], mark, text[end : end + 1])

    return text if text.isascii() else _RAISED_AFTER_A_DIGIT.sub(level, text)


def _space(after: str) -> str:
    return " " if after[:1].isalnum() else ""
