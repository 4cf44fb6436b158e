"""Where the sentences of a text start and end."""

import re
from collections.abc import Iterator

import sentencex  # type: ignore[import-untyped]

from oracle.core.text import Span, storable
from oracle.language.table_rows import parse_row

# A huge line goes in parts that end at a full stop, as pairing its quotes takes the square of its length.
_LINE = re.compile(r"(?m).{1,20000}$|.{1,20000}(?:\. |。)|.{1,20000}")
# sentencex panics on some initials that follow a no-break space.
_ODD_SPACE = re.compile(r"[^\S ]")
_INSIDE_A_WORD = re.compile(r"(?<=[.!?])\w")


def sentence_spans(text: str) -> list[Span]:
    """A line break always ends a sentence. A table's row stays whole, as does a quote with its speaker."""
    spans = []
    for line in _LINE.finditer(storable(text)):
        if parse_row(line[0]):
            spans.append(line.span())
            continue
        found = sentencex.get_sentence_boundaries("en", _ODD_SPACE.sub(" ", line[0]))
        ends = [line.start() + sentence["end_index"] for sentence in found[:-1]]
        ends = [end for end in ends if not _INSIDE_A_WORD.match(text, end)]
        for start, end in zip([line.start(), *ends], [*ends, line.end()], strict=True):
            if (piece := text[start:end]).strip():
                spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def cut_between_words(text: str, span: Span, limit: int) -> Iterator[Span]:
    """Parts of at most `limit` characters, for what has no sentence marks, such as a transcript."""
    start, end = span
    while end - start > limit:
        space = text.rfind(" ", start + limit // 2, start + limit)
        stop = space if space > 0 else start + limit
        yield start, stop
        start = stop + (space > 0)
    yield start, end


def inside_quotes(before: str) -> bool:
    """Whether a quotation is still open after these words."""
    return len(re.findall('["“”]', before)) % 2 == 1
