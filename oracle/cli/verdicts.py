"""A verdict as a person reads it, and as JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from oracle.cli.asking import request_json, request_lines
from oracle.cli.output import say
from oracle.core.ballot import Ballot
from oracle.core.consensus import Reason
from oracle.core.evidence import Passage
from oracle.core.job import Outcome
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.core.report import encode_report
from oracle.core.settlement import Seat, Settlement
from oracle.core.text import one_line

_STYLES = {Answer.TRUE: "bold green", Answer.FALSE: "bold red", Answer.UNVERIFIABLE: "bold yellow"}
_REASONS = {
    Reason.NO_MAJORITY: "the judges reached no majority",
    Reason.OUTAGE: "judges or searches were down",
    Reason.TOO_FEW_ORIGINS: "the quotes come from fewer origins than evidence.min_origins",
}
_LABEL_WIDTH = 10


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    verdict, record, settlement = outcome.verdict, outcome.record, outcome.settlement
    query_hash = settlement.query_hash if settlement else outcome.claim.query_hash
    supporting = outcome.supporting_record
    counted = settlement.votes[0].record_hash if settlement and settlement.votes else None
    has_answer = record is not None or settlement is not None
    return {
        "claim": outcome.claim.text,
        "query_hash": query_hash,
        "answer": verdict.answer if has_answer else None,
        "confidence": verdict.confidence,
        "model_count": verdict.model_count,
        "rejected": verdict.rejected,
        "reason": verdict.reason,
        "explanation": supporting.explanation if supporting else "",
        "ballots": [_ballot_json(ballot) for ballot in record.ballots] if record else [],
        "sources": _sources(record) if record else [],
        "searches": [
            {
                "provider": search.provider,
                "query": search.query,
                "results": search.results,
                "error": search.error,
            }
            for search in (record.evidence.searches if record else ())
        ],
        "report": "0x" + encode_report(query_hash, verdict).hex() if has_answer else None,
        "record_hash": record.record_hash if record else counted,
        "record_path": str(outcome.record_path) if outcome.record_path else None,
        "reused": outcome.reused,
        "pending": outcome.pending and not outcome.has_lapsed,
        "request": request_json(outcome.request) if outcome.request else None,
        "settlement": settlement_json(settlement) if settlement else None,
    }


def _ballot_json(ballot: Ballot) -> dict[str, Any]:
    return {
        "judge": ballot.judge,
        "answer": ballot.answer,
        "confidence": ballot.confidence,
        "quotes": [quote.text for quote in ballot.quotes],
        "explanation": ballot.explanation,
        "error": ballot.error,
    }


def _sources(record: Record) -> list[dict[str, str | None]]:
    """Every source that the judges saw, the quoted ones first."""
    passages = [passage for _, passage in record.citations] + list(record.evidence.passages)
    return [{"url": url, "title": title} for url, title in dict.fromkeys((p.url, p.title) for p in passages)]


def settlement_json(settlement: Settlement) -> dict[str, Any]:
    return {
        "chain_id": settlement.chain_id,
        "consumer": settlement.consumer,
        "tx_hash": settlement.tx_hash,
        "round": settlement.round,
        "block_number": settlement.block_number,
        "settled_at": settlement.settled_at.isoformat(),
        "votes": [{"operator": vote.operator, "record_hash": vote.record_hash} for vote in settlement.votes],
        "tally": asdict(settlement.tally) if settlement.tally else None,
    }


def print_headline(outcome: Outcome) -> None:
    """The answer and the claim, on one line."""
    answer = outcome.verdict.answer
    word = "OUTAGE" if outcome.is_outage else "PENDING" if outcome.pending else answer.value
    if outcome.request and outcome.has_lapsed:
        word = outcome.request.status.upper()
    confidence = f"{outcome.verdict.confidence}%" if word == answer and answer.is_firm else ""
    style = _STYLES[answer] if word == answer else "bold magenta"
    say((f"{word:<13}", style), f"{confidence:>4}  ", one_line(outcome.claim.text, 200))


def print_outcome(outcome: Outcome, *, chain_name: str | None = None, tx_url: str | None = None) -> None:
    print_field("Claim", outcome.claim.text)
    if outcome.record or outcome.settlement:
        _print_verdict(outcome)
    if record := outcome.record:
        width = max((len(ballot.judge) for ballot in record.ballots), default=0)
        print_field(
            "Ballots", *(f"{ballot.judge:<{width}}  {_ballot_text(ballot)}" for ballot in record.ballots)
        )
        if outcome.supporting_record is None:
            print_field("Outvoted", f"Our own panel said {record.verdict.answer}.")
        elif outcome.verdict.answer.is_firm:
            print_field("Why", one_line(record.explanation, 600))
            print_field("Quotes", *_quote_lines(record))
        else:
            print_field("Why", one_line(record.explanation, 600))
            print_field("Searched", *_search_lines(record))
            print_field("To help", _advice(record))
    _print_settlement(outcome, chain_name, tx_url)
    print_field("Record", str(outcome.record_path or ""))


def print_field(label: str, *lines: str) -> None:
    for index, line in enumerate(filter(None, lines)):
        say((f"{'' if index else label:<{_LABEL_WIDTH}}", "dim"), line)


def _print_verdict(outcome: Outcome) -> None:
    verdict, size = outcome.verdict, outcome.panel_size
    if verdict.rejected:
        detail = f"rejected: {_REASONS[verdict.reason]}" if verdict.reason else "rejected"
    else:
        agreed = f"{verdict.model_count}/{size}" if size else verdict.model_count
        detail = f"confidence {verdict.confidence}%, {agreed} judges agreed"
    say(
        (f"{'Our vote' if outcome.pending else 'Verdict':<{_LABEL_WIDTH}}", "dim"),
        (verdict.answer.value, _STYLES[verdict.answer]),
        f"  ({detail})",
    )


def _ballot_text(ballot: Ballot) -> str:
    if ballot.answer is None:
        return f"{'down' if ballot.down else 'failed'}: {one_line(ballot.error or '')}"
    if ballot.unquoted_answer:
        return f"{ballot.answer} (said {ballot.unquoted_answer}, but gave no real quote)"
    return f"{ballot.answer} {ballot.confidence}%"


def _quote_lines(record: Record) -> list[str]:
    return [
        line
        for quote, passage in record.citations
        for line in (f"“{one_line(quote.text)}”", f"  — {_source_text(passage)}")
    ]


def _source_text(passage: Passage) -> str:
    place = passage.url
    if place and place.startswith("file:"):
        parts = urlsplit(place)
        path = Path(url2pathname(parts.path))
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        place = f"{shown}#{parts.fragment}" if parts.fragment else str(shown)
    # A file with no title of its own is titled by its name.
    title = (
        None
        if passage.title and passage.title in (place or "").partition("#")[0].split("/")
        else passage.title
    )
    return one_line(", ".join(filter(None, (title, place)))) or "the given evidence"


def _search_lines(record: Record) -> list[str]:
    passages = record.evidence.passages
    if not record.evidence.searches:
        sources = "; ".join(dict.fromkeys(map(_source_text, passages)))
        return [f"only the evidence given: {one_line(sources, 400)}" if passages else "nothing"]
    return [
        f"{search.provider}: “{search.query}” "
        + (f"failed: {one_line(search.error)}" if search.error else f"({search.results} found)")
        for search in record.evidence.searches
    ]


def _advice(record: Record) -> str:
    if record.verdict.reason is Reason.OUTAGE:
        if record.evidence.every_search_failed:
            return "Try again when a search works, or give a document with --evidence FILE."
        return "Try again when the judges above are back."
    if record.verdict.reason is Reason.TOO_FEW_ORIGINS:
        return "A source from another publisher: add it with --evidence FILE, or add a [[search]] provider."
    if not record.evidence.passages:
        return "Nothing on it was found. Give a document with --evidence FILE, or add a [[search]] provider."
    return "A source that states or denies it (--evidence FILE), or a narrower claim with names and dates."


def _print_settlement(outcome: Outcome, chain_name: str | None, tx_url: str | None) -> None:
    settlement = outcome.settlement
    if settlement is None:
        cause = "an outage is not an answer" if outcome.is_outage else "as asked"
        waiting = (
            "no; checking it again asks anew" if outcome.has_lapsed else "not yet; it waits for a quorum"
        )
        print_field("Settled", waiting if outcome.pending else f"no, {cause}")
        print_field("Request", *(request_lines(outcome.request) if outcome.request else ()))
        return
    print_field(
        "Settled",
        f"round {settlement.round} on {chain_name or f'chain {settlement.chain_id}'}, "
        f"{settlement.settled_at:%Y-%m-%d %H:%M} UTC, block {settlement.block_number}",
        f"transaction {settlement.tx_hash}",
        tx_url or "",
    )
    if (tally := settlement.tally) and len(tally.seats) > 1:
        print_field("Votes", str(tally), *map(_seat_text, tally.seats))


def _seat_text(seat: Seat) -> str:
    confidence = f" {seat.confidence}%" if seat.confidence else ""
    return f"{seat.operator}  {seat.choice or 'no vote'}{confidence}"
