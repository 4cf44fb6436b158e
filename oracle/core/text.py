"""Sentences, words and the cleaning of outside text."""

import re
import unicodedata

Span = tuple[int, int]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONG_RUN_OF_MARKS = re.compile(r"([^\w\s\x00-\u02ff]{256})")
_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+)*")
_SENTENCE_END = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]]*(?=\s|$)|[。！？]+[”’」]*|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|Sr|Jr|St|Mt|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|Fig|vs?|approx|ca|al"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|e\.g|i\.e)|(?<![\w°'’])[A-Z])$"
)
_NUMBER_SIGN = re.compile(r"\bNo\. \d")
_LOWER_CASE_NEXT = re.compile(r"[ \t]*[a-z]+\b")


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


def words(text: str) -> list[str]:
    """The case-folded words of `text`. "don't" and "1,200.5" are one word each."""
    return _WORD.findall(text.casefold())


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends. A line break always ends one."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if _ends_sentence(text, match)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    if mark.group() != ".":
        return True
    at = mark.start()
    return not (
        _ABBREVIATION.search(text, max(0, at - 8), at)
        or _NUMBER_SIGN.match(text, max(0, at - 2))
        or _LOWER_CASE_NEXT.match(text, mark.end())
    )
