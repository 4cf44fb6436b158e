"""A record's passages, cut at the judges' quotes and the worked facts' rows, so that a page can mark them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from oracle.core.ballot import Ballot
from oracle.core.evidence import Passage
from oracle.core.record import Record
from oracle.core.worked import WorkedFact


@dataclass(frozen=True, slots=True)
class MarkedPassage:
    """`pieces` join to the passage's text, each with whether it was used. `number` counts from 1."""

    number: int
    passage: Passage
    pieces: list[tuple[str, bool]]
    quoted_by: list[Ballot]
    is_used: bool


@dataclass(frozen=True, slots=True)
class SourceRow:
    """The row or sentence that a figure stands in, and the number of its passage."""

    text: str
    number: int


def marked_passages(record: Record) -> dict[int, MarkedPassage]:
    """By the passage's index: what the majority quoted first, then what else was used, then the rest."""
    passages, spans = record.evidence.passages, defaultdict(list)
    quotes = [quote for ballot in (*record.majority, *record.ballots) for quote in ballot.quotes]
    for quote in quotes:
        spans[quote.passage].append((quote.start, quote.end))
    for operand in (operand for fact in record.worked.facts for operand in fact.operands):
        spans[operand.passage].append((operand.start, operand.end))
    marked = {}
    for number, index in enumerate(dict.fromkeys([*spans, *range(len(passages))]), 1):
        judges = [ballot for ballot in record.ballots if any(q.passage == index for q in ballot.quotes)]
        passage, used = passages[index], spans[index]
        marked[index] = MarkedPassage(number, passage, _pieces(passage.text, used), judges, bool(used))
    return marked


def source_rows(fact: WorkedFact, passages: Mapping[int, MarkedPassage]) -> list[SourceRow]:
    """Each once, though several of the fact's figures may stand in it."""
    places = dict.fromkeys((operand.passage, operand.start, operand.end) for operand in fact.operands)
    return [SourceRow(passages[at].passage.text[start:end], passages[at].number) for at, start, end in places]


def _pieces(text: str, spans: list[tuple[int, int]]) -> list[tuple[str, bool]]:
    """Quotes that overlap become one mark."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    cuts = [0, *(cut for span in merged for cut in span), len(text)]
    return [(text[a:b], bool(at % 2)) for at, (a, b) in enumerate(pairwise(cuts)) if a < b]
