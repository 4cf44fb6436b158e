"""Reads known words out of text in which they are split, doubled, misspelt and strewn with symbols."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from oracle.language.numbers import NUMBER_WORDS, TENS
from oracle.language.tags import lexicon

_TOKEN = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,6})?|[a-z]+|[+*×÷]")
_SIGNS = {"+": "plus", "*": "times", "×": "times", "÷": "divided"}
_UNITS = [word for word, value in NUMBER_WORDS.items() if 0 < value < 10]
_MOST_PIECES = 24
_SHORTEST_MISSPELT = 4
_SHORTEST_WITH_A_STRAY_START = 6


class Word(NamedTuple):
    text: str
    is_guessed: bool = False


class Vocabulary:
    """Knows the `exact` words, and the `loose` ones and those such as twenty-five through one slip too."""

    def __init__(self, exact: Iterable[str], loose: Iterable[str]) -> None:
        loose = [*loose, *(f"{tens} {unit}" for tens in TENS for unit in _UNITS)]
        self._exact = {_undoubled(word.replace(" ", "")): word for word in (*exact, *loose)}
        self._near: dict[str, list[str]] = defaultdict(list)
        for word in loose:
            for form in _less_a_letter(_undoubled(word.replace(" ", ""))):
                self._near[form].append(word)

    def read(self, text: str) -> list[Word]:
        """Known words put together again from their pieces; the other pieces as they are."""
        pieces = _pieces(text)
        # The best reading of each tail has the most letters in known words, and then the fewest words.
        best: dict[int, tuple[float, list[Word]]] = {len(pieces): (0, [])}
        for at in reversed(range(len(pieces))):
            readings = [(best[at + 1][0], [Word(pieces[at]), *best[at + 1][1]])]
            for end in range(at + 1, min(len(pieces), at + _MOST_PIECES) + 1):
                letters = "".join(pieces[at:end])
                if not letters.isalpha() or len(_undoubled(letters)) > _MOST_PIECES:
                    break
                if found := self._spelt(letters):
                    score = len(letters) - found[0].is_guessed * _slip_cost(letters)
                    readings.append((score + best[end][0], found + best[end][1]))
            best[at] = max(readings, key=lambda reading: (reading[0], -len(reading[1])))
        return best[0][1]

    def _spelt(self, letters: str) -> list[Word]:
        plain = _undoubled(letters)
        if word := self._exact.get(plain):
            return [Word(part) for part in word.split()]
        if len(plain) < _SHORTEST_MISSPELT:
            return []
        forms = _less_a_letter(plain)
        # Few slips change the first letter, but one may come before it.
        starts = plain[:2] if len(plain) >= _SHORTEST_WITH_A_STRAY_START else plain[0]
        near = sorted({word for form in forms for word in self._near.get(form, ()) if word[0] in starts})
        # "Fifth" is no slip for "fifty".
        if not near or letters in lexicon() or plain in lexicon():
            return []
        word = max(near, key=lambda word: SequenceMatcher(None, plain, _undoubled(word)).ratio())
        return [Word(part, is_guessed=True) for part in word.split()]


def _pieces(text: str) -> list[str]:
    pieces = []
    for piece in text.lower().split():
        # A sign counts only where it stands alone: inside a word it is noise.
        kept = piece if piece in _SIGNS else re.sub(r"[^a-z0-9.]|(?<!\d)\.|\.(?!\d)", "", piece)
        pieces += [_SIGNS.get(token, token) for token in _TOKEN.findall(kept)]
    return pieces


def _slip_cost(letters: str) -> float:
    """More than the last two letters, so that "seven tr aps" is never read as "seventy"."""
    runs = [run[0] for run in re.finditer(r"(.)\1*", letters)]
    return len("".join(runs[-2:])) + 0.5


def _undoubled(letters: str) -> str:
    return re.sub(r"(.)\1+", r"\1", letters)


def _less_a_letter(word: str) -> set[str]:
    """Two words share one of these if a letter is missing, added, changed or moved."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}
