"""Every checked claim is a belief, and the passages that its verdict quotes are its sources."""

import datetime
import logging
from collections.abc import Iterator
from dataclasses import asdict, replace

from oracle.beliefs.rows import insert_belief
from oracle.beliefs.sources import Source, SourceType, Stance, read_date
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.core.text import one_line
from oracle.language.words import words
from oracle.ledger import Connection
from oracle.ledger import beliefs as stored
from oracle.ledger.history import RecordSummary, SettledRound, records_of, rounds_of
from oracle.ledger.verdicts import read_record

CONTEXT = "verdicts"
_WEIGHT_AT_FULL_CONFIDENCE = 0.8
# Two publishers do not write this many words alike by chance.
_COPIED_WORDS = 12
_STANCES = {Answer.TRUE: Stance.SUPPORTS, Answer.FALSE: Stance.CONTRADICTS}

log = logging.getLogger(__name__)


def derive_beliefs(connection: Connection, query_hashes: list[str]) -> None:
    """Replace the sources that came from verdicts, and leave those that the user gave."""
    for query_hash in query_hashes:
        settled, judged = rounds_of(connection, query_hash), records_of(connection, query_hash)
        if not settled and not judged:
            continue
        try:
            claim = Claim((settled or judged)[0].claim)
            sources = list(_sources(connection, settled, judged))
        except InputError as error:
            log.warning("The claim %s is left out of the beliefs. %s", query_hash, error)
            continue
        known = stored.with_hash(connection, claim.query_hash)
        belief = known[0].id if known else insert_belief(connection, claim, CONTEXT)
        if known:
            stored.delete_checked_sources(connection, belief)
        stored.add_sources(connection, belief, map(asdict, sources))


def _sources(
    connection: Connection, settled_rounds: list[SettledRound], judged: list[RecordSummary]
) -> Iterator[Source]:
    """Those of the standing round, and of the latest check that came after it and was not settled."""
    standing = next((row for row in reversed(settled_rounds) if not row.rejected), None)
    unsettled = [row for row in judged if row.reason is None]
    if standing:
        record = read_record(connection, standing.record_hash)
        if record and record.verdict.answer == standing.answer:
            yield from _quoted(record)
        else:
            # Others judged, so all that we know is their verdict.
            yield from _verdict(Answer(standing.answer), standing.confidence, standing.settled_at.date())
        voted = {row.record_hash for row in settled_rounds}
        since = record.judged_at if record else standing.settled_at
        unsettled = [row for row in unsettled if row.judged_at > since and row.record_hash not in voted]
    if unsettled and (latest := read_record(connection, unsettled[-1].record_hash)):
        yield from _quoted(latest)


def _quoted(record: Record) -> Iterator[Source]:
    answer, confidence, day = record.verdict.answer, record.verdict.confidence, record.judged_at.date()
    if not (citations := record.citations) or not answer.is_firm:
        yield from _verdict(answer, confidence, day)
        return
    origins = _merged_origins(record)
    for quote, passage in citations:
        published = min(read_date(passage.published or "") or day, day)
        yield _source(
            one_line(quote.text, 500), passage.url, origins[passage.origin], answer, confidence, published
        )


def _merged_origins(record: Record) -> dict[str, str]:
    """Publishers that print a long quote word for word copy each other, and count under one name."""
    passages = [(passage.origin, " ".join(words(passage.text))) for passage in record.evidence.passages]
    merged = {origin: origin for origin, _ in passages}
    for quote, _ in record.citations:
        if len(said := words(quote.text)) >= _COPIED_WORDS:
            printers = {merged[origin] for origin, text in passages if " ".join(said) in text}
            merged = {origin: min(printers) if name in printers else name for origin, name in merged.items()}
    return merged


def _verdict(answer: Answer, confidence: int, day: datetime.date) -> Iterator[Source]:
    if answer.is_firm:
        source = _source(f"The verdict {answer}, with no quote at hand", None, "", answer, confidence, day)
        yield replace(source, origins=(), is_derivative=True)


def _source(
    citation: str, url: str | None, origin: str, answer: Answer, confidence: int, day: datetime.date
) -> Source:
    source = Source.of(
        citation,
        url=url and url[:2000],
        stance=_STANCES[answer],
        type=SourceType.AUTHORITY,
        weight=round(_WEIGHT_AT_FULL_CONFIDENCE * confidence / 100, 4),
    )
    return replace(source, id=f"v{source.id[1:]}", date=day, origins=(origin,), is_checked=True)
