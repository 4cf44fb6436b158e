"""JSON with the slips that models make, where they leave one meaning. Nothing cut off is completed.

These rules are part of the record's format, so no library's next version may change them.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from oracle.core.nesting import MAX_NESTING

Pairs = list[tuple[str, Any]]

_CLOSERS = {'"': '"', "'": "'", "“": '”"'}
_GAP = r"(?:\s|//[^\n]{0,500}+|\#[^\n]{0,500}+\n|/\*(?s:.){0,500}?\*/)*+"
_SPACE = re.compile(_GAP)
_KEY = re.compile(rf"""(?:["'“](\w[\w -]{{0,60}})["'”]|(\w{{1,60}})){_GAP}:""")
_QUOTED_KEY = r"""["'“]\w[\w -]{0,60}["'”]\s*:"""
# A quotation mark ends its string only before what could follow a string there.
_AFTER_MEMBER = re.compile(rf"{_GAP}(?:,?{_GAP}(?:\}}|{_QUOTED_KEY})|,{_GAP}\w{{1,60}}\s*:)")
_AFTER_ITEM = re.compile(rf"""{_GAP}(?:,?{_GAP}\]|,{_GAP}["'“\[{{])|[ \t\r]*+\n\s*+["'“]""")
_WORD = re.compile(r"[\w.%+-]+")
_ESCAPE = re.compile(r'(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))+')
_PYTHON_WORDS = {"True": True, "False": False, "None": None}


def read_loosely(text: str, start: int, to_object: Callable[[Pairs], Any]) -> tuple[Any, int]:
    """The value at `start`, and where it ends. Raises `ValueError`.

    Allows stray escapes, comments, spare and missing commas, single, curly and unescaped quotation
    marks, and bare words.
    """
    reader = _Reader(text, start, to_object)
    return reader.value(_AFTER_ITEM, 0), reader.at


class _Reader:
    def __init__(self, text: str, at: int, to_object: Callable[[Pairs], Any]) -> None:
        self._text, self.at, self._to_object = text, at, to_object

    def value(self, after: re.Pattern[str], depth: int) -> Any:
        if depth > MAX_NESTING:
            raise ValueError("too deep")
        if self._skips("{"):
            pairs: Pairs = []
            while not self._skips("}"):
                key = self._take(_KEY)
                pairs.append((key[1] or key[2], self.value(_AFTER_MEMBER, depth + 1)))
                self._skips(",")
            return self._to_object(pairs)
        if self._skips("["):
            items = []
            while not self._skips("]"):
                items.append(self.value(_AFTER_ITEM, depth + 1))
                self._skips(",")
            return items
        for opener, closers in _CLOSERS.items():
            if self._skips(opener):
                return self._string(closers, after)
        word = self._take(_WORD)[0]
        try:
            return json.loads(word)
        except ValueError:
            return _PYTHON_WORDS.get(word, word)

    def _string(self, closers: str, after: re.Pattern[str]) -> str:
        text, parts = self._text, []
        while self.at < len(text):
            if escaped := _ESCAPE.match(text, self.at):
                parts.append(json.loads(f'"{escaped[0]}"'))
                self.at = escaped.end()
                continue
            character = text[self.at]
            self.at += 1
            if character in closers and after.match(text, self.at):
                return "".join(parts)
            if character == "\\" and self.at < len(text) and not text[self.at].isalnum():
                character = text[self.at]
                self.at += 1
            parts.append(character)
        raise ValueError("a string does not end")

    def _skips(self, mark: str) -> bool:
        self._take(_SPACE)
        found = self._text.startswith(mark, self.at)
        self.at += found
        return found

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self._text, self.at)):
            raise ValueError("this is not JSON")
        self.at = found.end()
        return found
