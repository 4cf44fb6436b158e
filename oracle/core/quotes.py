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
from itertools import chain, islice

from oracle.core.evidence import Passage
from oracle.core.formats import RECORD_FORMAT
from oracle.core.text import Span

MIN_QUOTE_WORDS = 4
_MOST_PLACES = 20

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
_ROW = re.compile(r"^(?:[-*+•#|]|\d+[.)] )|[:：] ?\w| \| ")
_LIST_MARK = re.compile(r"\A(?:\d{1,2}[.)]|[-•]) +")
_WORD_AT_END = re.compile(r"(?<!\S)[^\W\d]+$")
# A raised, lowered or stacked digit is another number than the plain one.
_OTHER_MEANING = ("<super>", "<sub>", "<fraction>")


@dataclass(frozen=True, slots=True)
class Quote:
    """A real quote, in the passage's own spelling: `passages[passage].text[start:end]`."""

    text: str
    passage: int
    start: int
    end: int


def find_quote(quoted: str, passages: Sequence[Passage], format: int = RECORD_FORMAT) -> Quote | None:
    """Find a whole sentence, or four words or more, up to case, spacing and typography.

    It comes back with the rest of its sentences, which may deny it. Format 1 gives the bare words.
    """
    places = _places(quoted, passages, format)
    if format == 1:
        return next(places, None)
    # Small models number their quotes.
    places = chain(places, _places(_LIST_MARK.sub("", quoted), passages, format))
    widened = {place: _widened(place, passages[place.passage].text) for place in islice(places, _MOST_PLACES)}
    # Words that stand alone in one passage, and inside a denial in another, were taken from the first.
    alone = (whole for place, whole in widened.items() if _letters(whole.text) == _letters(place.text))
    return next(alone, next(iter(widened.values()), None))


def _places(quoted: str, passages: Sequence[Passage], format: int) -> Iterator[Quote]:
    wanted = _fold(quoted, format)[0]
    for index, passage in enumerate(passages if _letters(wanted) else ()):
        for start, end in _occurrences(wanted, passage.text, format):
            text = passage.text[start:end]
            is_long = _count_words(text) >= MIN_QUOTE_WORDS
            if is_long or _is_whole_sentence(passage.text, wanted, (start, end), format):
                yield Quote(text, index, start, end)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _widened(quote: Quote, text: str) -> Quote:
    spans = _sentences(text)[0]
    first, last = _sentences_at(text, (quote.start, quote.end))
    while first > 0 and _runs_on(text, spans[first - 1], spans[first]):
        first -= 1
    while last + 1 < len(spans) and _runs_on(text, spans[last], spans[last + 1]):
        last += 1
    start, end = spans[first][0], spans[last][1]
    return Quote(text[start:end], quote.passage, start, end)


def _runs_on(text: str, before: Span, after: Span) -> bool:
    """Whether two pieces are one sentence, as where a line is wrapped. In doubt, more is shown."""
    head, tail = text[slice(*before)], text[slice(*after)]
    breaks = text.count("\n", before[1], after[0])
    if not breaks:
        return tail[0].islower()
    if _CLOSED.search(head[-8:]):
        return False
    if head.endswith((":", "：")):
        return True
    if breaks > 1 or head.startswith("#") or _ROW.search(tail):
        return False
    last_word = _WORD_AT_END.search(head[-40:])
    is_unfinished = last_word and last_word[0].islower() and _count_words(head) >= MIN_QUOTE_WORDS
    return tail[0].islower() or head.endswith(",") or bool(is_unfinished and not _ROW.search(head))


@functools.lru_cache(maxsize=64)
def _fold(text: str, format: int) -> tuple[str, Sequence[int]]:
    """The characters that count in a comparison, and where in `text` each one came from."""
    folded, positions = io.StringIO(), array("I")
    plain = ""
    for position, character in enumerate(text):
        if character.isspace() or character in _QUOTATION_MARKS or unicodedata.category(character) == "Cf":
            continue
        if format == 1:
            plain = unicodedata.normalize("NFD", character.casefold())
        elif character == "*" or _plain(character) == plain == "-":
            continue  # Emphasis, and the "--" that is typed for a dash.
        else:
            plain = _plain(character)
        folded.write(plain)
        positions.extend([position] * len(plain))
    return folded.getvalue(), positions


@functools.lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """As a keyboard types it: any dash as a hyphen, an ellipsis as stops, a wide letter as a narrow one."""
    if character == "−" or unicodedata.category(character) == "Pd":
        return "-"
    if unicodedata.decomposition(character).startswith(_OTHER_MEANING):
        return character
    return unicodedata.normalize("NFKD", character).casefold()


def _occurrences(wanted: str, text: str, format: int) -> Iterator[Span]:
    folded, positions = _fold(text, format)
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


def _sentences_at(text: str, place: Span) -> tuple[int, int]:
    """The numbers of the first and the last sentence that `place` touches."""
    spans = _sentences(text)[0]
    first, last = (bisect.bisect(spans, (at, len(text))) - 1 for at in (place[0], place[1] - 1))
    return first, last


def _is_whole_sentence(text: str, wanted: str, place: Span, format: int) -> bool:
    spans, headings = _sentences(text)
    first, last = _sentences_at(text, place)
    folded, positions = _fold(text, format)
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
