"""A record's passages, cut at the judges' quotes so that a page can mark them."""

from dataclasses import dataclass
from itertools import pairwise

from oracle.core.ballot import Ballot
from oracle.core.evidence import Passage
from oracle.core.record import Record


@dataclass(frozen=True, slots=True)
class MarkedPassage:
    """`pieces` join to the passage's text, each with whether it was quoted. `number` counts from 1."""

    number: int
    passage: Passage
    pieces: list[tuple[str, bool]]
    quoted_by: list[Ballot]


def marked_passages(record: Record) -> dict[int, MarkedPassage]:
    """By the passage's index: what the majority quoted first, then what others did, then the rest."""
    passages = record.evidence.passages
    quoted = [quote.passage for ballot in (*record.majority, *record.ballots) for quote in ballot.quotes]
    order = dict.fromkeys([*quoted, *range(len(passages))])
    marked = {}
    for number, index in enumerate(order, 1):
        spans = [(q.start, q.end) for ballot in record.ballots for q in ballot.quotes if q.passage == index]
        judges = [ballot for ballot in record.ballots if any(q.passage == index for q in ballot.quotes)]
        marked[index] = MarkedPassage(number, passages[index], _pieces(passages[index].text, spans), judges)
    return marked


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
