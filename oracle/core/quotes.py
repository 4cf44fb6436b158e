"""Whether a judge's quote really stands in the evidence.

These rules are part of the record's format, as an audit works each quote out again. So they find
sentences for themselves: a library's next version must not change a signed verdict.
"""

import bisect
import functools
import io
import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oracle.core.evidence import Passage
from oracle.core.text import Span

MIN_QUOTE_WORDS = 4

_QUOTATION_MARKS = frozenset("\"'`´‘’‚‛“”„‟«»‹›「」『』＂＇")
_SPACELESS_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_INSIDE_WORD = re.compile(r"(?<=\w)(?=\w)|(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)|(?<=\w)(?=['’]t\b)")
_CLOSING_PUNCTUATION = ".!?…。！？"
_CLOSED = re.compile(r"""[.!?…。！？।؟۔]["'”’»」)\]]*$""")
_ITEM_OR_VALUE = re.compile(r"^[-*+•] |[:：] ?\w")
_SENTENCE_END = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]]*(?=\s|$)|[。！？]+[”’」]*|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|Sr|Jr|St|Mt|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|Fig|vs?|approx|ca|al"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|e\.g|i\.e)|(?<![\w°'’])[A-Z])$"
)
_NUMBER_SIGN = re.compile(r"\bNo\. \d")
_LOWER_CASE_NEXT = re.compile(r"[ \t]*[a-z]+\b")


@dataclass(frozen=True, slots=True)
class Quote:
    """A real quote, in the passage's own spelling: `passages[passage].text[start:end]`."""

    text: str
    passage: int
    start: int
    end: int


def find_quote(quoted: str, passages: Sequence[Passage]) -> Quote | None:
    """Find a whole sentence, or four words or more, up to case, spacing and quotation marks."""
    wanted = _fold(quoted)[0]
    if not any(character.isalnum() for character in wanted):
        return None
    for index, passage in enumerate(passages):
        for start, end in _occurrences(wanted, passage.text):
            text = passage.text[start:end]
            if _count_words(text) >= MIN_QUOTE_WORDS or _is_whole_sentence(passage.text, wanted, start, end):
                return Quote(text, index, start, end)
    return None


@functools.lru_cache(maxsize=64)
def _fold(text: str) -> tuple[str, Sequence[int]]:
    """The characters that count in a comparison, and where in `text` each one came from."""
    folded, positions = io.StringIO(), array("I")
    for position, character in enumerate(text):
        if character.isspace() or character in _QUOTATION_MARKS or unicodedata.category(character) == "Cf":
            continue
        plain = unicodedata.normalize("NFD", character.casefold())
        folded.write(plain)
        positions.extend([position] * len(plain))
    return folded.getvalue(), positions


def _occurrences(wanted: str, text: str) -> Iterator[Span]:
    folded, positions = _fold(text)
    at = folded.find(wanted)
    while at >= 0:
        start, end = positions[at], positions[at + len(wanted) - 1] + 1
        # "able to fly there" does not stand in "unable to fly there", nor "10" in "10,000".
        if not _cuts_word(text, start) and not _cuts_word(text, end):
            yield start, end
        at = folded.find(wanted, at + 1)


def _cuts_word(text: str, position: int) -> bool:
    neighbours = text[max(0, position - 1) : position + 1]
    return bool(_INSIDE_WORD.match(text, position)) and not _SPACELESS_SCRIPT.search(neighbours)


def _count_words(text: str) -> int:
    # Scripts without spaces average about two characters a word.
    spaced, characters = _SPACELESS_SCRIPT.subn(" ", text)
    return characters // 2 + sum(any(map(str.isalnum, word)) for word in spaced.split())


@functools.lru_cache(maxsize=16)
def _sentences(text: str) -> tuple[list[Span], list[bool]]:
    """Where each sentence is, and whether it is only a heading."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if _ends_sentence(text, match)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if (piece := text[start:end]).strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    parts = [text[start:end] for start, end in spans]
    return spans, [_is_heading(*pair) for pair in zip(parts, [*parts[1:], ""], strict=False)]


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    at = mark.start()
    return mark.group() != "." or not (
        _ABBREVIATION.search(text, max(0, at - 8), at)
        or _NUMBER_SIGN.match(text, max(0, at - 2))
        or _LOWER_CASE_NEXT.match(text, mark.end())
    )


def _is_whole_sentence(text: str, wanted: str, start: int, end: int) -> bool:
    spans, headings = _sentences(text)
    first, last = (bisect.bisect(spans, (at, len(text))) - 1 for at in (start, end - 1))
    folded, positions = _fold(text)
    since, until = (bisect.bisect_left(positions, at) for at in (spans[first][0], spans[last][1]))
    is_whole = folded[since:until].rstrip(_CLOSING_PUNCTUATION) == wanted.rstrip(_CLOSING_PUNCTUATION)
    return is_whole and not all(headings[first : last + 1])


def _is_heading(line: str, following: str) -> bool:
    """Items, table rows and snippets lack a full stop too, so a heading must show some other sign."""
    if _CLOSED.search(line[-8:]) or _ITEM_OR_VALUE.search(line):
        return False
    if line.startswith("#") or line.endswith((":", "：")) or _count_words(line) < 2:
        return True
    is_title = all(word[0].isupper() for word in line.split())
    return bool(following and is_title) or bool(_CLOSED.search(following[-8:]))
