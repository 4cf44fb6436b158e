"""Cutting a long text into pieces that still mean, alone, what they meant in place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from oracle.core.evidence import Passage
from oracle.core.text import Span
from oracle.facts.tables import LEFT_OUT
from oracle.language.negation import FALSEHOOD
from oracle.language.sentences import cut_between_words, sentence_spans
from oracle.language.table_rows import parse_row

WHOLE_CHARACTERS = 1200
"""A text up to this size is never cut, and no piece is larger."""
GAP = f"\n{LEFT_OUT}\n"

_TARGET = 550
_SHORTEST = 150
_CONTEXT = 200

_DENIAL = rf"{FALSEHOOD}|not (?:so|correct|accurate|the case)|isn['’]t true|incorrect|wrong|pants on fire"
DENIAL = re.compile(rf"\b(?:{_DENIAL})\b", re.IGNORECASE)
_TURN = re.compile(r"(?:but|however|in (?:fact|reality|truth)|actually|facts?|reality|truth|no)\b", re.I)
_LEANS_BACK = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|This|These|That)\b")
_RULING = re.compile(
    rf"(?:(?:our )?(?:rating|ruling|verdict|conclusion)\W{{1,3}}|we rate [^.\n]{{0,40}}?"
    rf"|(?:this|that|the) (?:claim|story|post|statement) is )(?:\w+ )?(?:{_DENIAL})\b[^.\n]{{0,80}}\.?",
    re.IGNORECASE,
)


def cut(passage: Passage) -> list[Passage]:
    """Runs of whole sentences, each with the nearby lines that introduce or deny it."""
    text = passage.text
    if len(text) <= WHOLE_CHARACTERS:
        # A table may run on over the pages of a file.
        is_a_page = "#" in (passage.url or "")
        return [_as_a_part(passage) if is_a_page else passage] if text.strip() else []
    spans = [part for span in sentence_spans(text) for part in _parts(text, span)]
    captions = _captions(text, spans)
    rulings = list(_RULING.finditer(text))
    # With several rulings on a page, one that is far off may be about another claim.
    ruling = " ".join(rulings[0][0].split()) if len(rulings) == 1 else ""
    pieces = []
    heading = ""
    for first, last in _runs(text, spans):
        own = [text[start:end] for start, end in spans[first : last + 1]]
        if _is_heading(text, spans[first]):
            heading = own[0] if DENIAL.search(own[0]) or not heading or _ends_section(own) else heading
        body = text[spans[_lead_in(text, spans, first)][0] : spans[_follow_up(text, spans, last)][1]]
        before = heading if DENIAL.search(heading) and heading not in body else ""
        if not before and (caption := captions.get(first, "")) not in body:
            before = caption
        after = ruling if not DENIAL.search(body) else ""
        whole = GAP.join(part for part in (before, body, after) if part)
        piece = replace(passage, text=whole if len(whole) <= WHOLE_CHARACTERS else body)
        pieces.append(_as_a_part(piece) if captions else piece)
    return pieces


def has_rows(passage: Passage) -> bool:
    return any(map(parse_row, passage.text.split("\n")))


def _as_a_part(piece: Passage) -> Passage:
    """Mark some rows of a table as such, or the highest of them would pass for the highest of all."""
    if LEFT_OUT in piece.text or not has_rows(piece):
        return piece
    return replace(piece, text=f"{piece.text}\n{LEFT_OUT}")


def _is_row(text: str, span: Span) -> bool:
    return parse_row(text[span[0] : span[1]]) is not None


def _parts(text: str, span: Span) -> Iterable[Span]:
    return [span] if _is_row(text, span) else cut_between_words(text, span, _TARGET)


def _captions(text: str, spans: list[Span]) -> dict[int, str]:
    """For each row of a table, the line above the table, which may give its year or its units."""
    captions, caption = {}, ""
    for index, (start, end) in enumerate(spans):
        if _is_row(text, (start, end)):
            captions[index] = caption
        else:
            caption = text[start:end] if end - start <= _CONTEXT else ""
    return captions


def _ends_section(sentences: list[str]) -> bool:
    """Whether a run starts with a heading over prose, and is not just more of a list of short lines."""
    return len(sentences) > 1 and sentences[1][-1] in ".!?"


def _runs(text: str, spans: list[Span]) -> Iterator[tuple[int, int]]:
    first = 0
    for index in range(1, len(spans)):
        size = spans[index - 1][1] - spans[first][0]
        new_paragraph = "\n" in text[spans[index - 1][1] : spans[index][0]]
        after_heading = _is_heading(text, spans[index - 1])
        new_section = _is_heading(text, spans[index]) and not after_heading
        is_full = spans[index][1] - spans[first][0] > _TARGET
        if after_heading and first == index - 1 and _is_row(text, spans[index]):
            continue
        if is_full or new_section or (new_paragraph and size >= _SHORTEST and not after_heading):
            yield first, index - 1
            first = index
    if spans:
        yield first, len(spans) - 1


def _is_heading(text: str, span: Span) -> bool:
    start, end = span
    is_own_line = text[max(0, start - 1) : start] in ("", "\n") and text[end : end + 1] == "\n"
    return is_own_line and end - start <= 80 and text[end - 1] not in '.!?"”。'


def _lead_in(text: str, spans: list[Span], first: int) -> int:
    if first == 0 or _is_heading(text, spans[first]) or _is_row(text, spans[first]):
        return first
    start, end = spans[first - 1]
    is_needed = (
        text[end - 1] in ":?" or DENIAL.search(text, start, end) or _LEANS_BACK.match(text, spans[first][0])
    )
    return first - 1 if is_needed and spans[first][0] - start <= _CONTEXT else first


def _follow_up(text: str, spans: list[Span], last: int) -> int:
    """Run on to a denial in the next two sentences, and past a bare "Fact:" to what it introduces."""
    reach = last
    for index in range(last + 1, min(last + 4, len(spans))):
        start, end = spans[index]
        if end - spans[last][1] > 2 * _CONTEXT or _is_row(text, (start, end)):
            break
        sentence = text[start:end]
        if re.match(r"(?i)(?:myth|claim)\b", sentence):
            break
        introduced = reach == index - 1 > last and spans[reach][1] - spans[reach][0] < 20
        if introduced or (index <= last + 2 and (DENIAL.search(sentence) or _TURN.match(sentence))):
            reach = index
    return reach
