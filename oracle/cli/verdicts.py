"""A verdict as a person reads it, and as JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from oracle.api import results
from oracle.chain.networks import NamedChain
from oracle.cli.asking import request_json, request_lines
from oracle.cli.output import label, print_field, say
from oracle.core.ballot import Ballot
from oracle.core.consensus import Reason
from oracle.core.correction import PINNED_FILES
from oracle.core.evidence import Passage
from oracle.core.job import Outcome, OutcomeKind
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.core.settlement import A_RULING, Seat, Settlement
from oracle.core.text import one_line
from oracle.core.worked import OVERRULED
from oracle.judges.missing import MissingKind, what_is_missing

_STYLES = {Answer.TRUE: "bold green", Answer.FALSE: "bold red", Answer.UNVERIFIABLE: "bold yellow"}
_REASONS = {
    Reason.NO_MAJORITY: "the judges reached no majority",
    Reason.OUTAGE: "judges or searches were down",
    Reason.TOO_FEW_ORIGINS: "the quotes come from fewer origins than evidence.min_origins",
}
_WHY_UNSETTLED = {
    OutcomeKind.JUDGED: "no, as asked",
    OutcomeKind.OUTAGE: "no, an outage is not an answer",
    OutcomeKind.PENDING: "not yet; it waits for a quorum",
    OutcomeKind.HELD: "no; a person has not approved it",
    OutcomeKind.LAPSED: "no; checking it again asks anew",
}


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    fields = results.Result.of(outcome).model_dump(exclude={"settlement"})
    if outcome.record is None and outcome.settlement is None:
        fields |= {"answer": None, "report": None}
    return fields | {
        "record_path": str(outcome.record_path) if outcome.record_path else None,
        "reused": outcome.reused,
        "pending": outcome.kind is OutcomeKind.PENDING,
        "request": request_json(outcome.request) if outcome.request else None,
        "settlement": settlement_json(outcome.settlement) if outcome.settlement else None,
    }


def settlement_json(settlement: Settlement) -> dict[str, Any]:
    return results.Settlement.model_validate(settlement).model_dump() | {
        "settled_at": settlement.settled_at.isoformat(),
        "tally": asdict(settlement.tally) if settlement.tally else None,
    }


def print_headline(outcome: Outcome) -> None:
    """The answer and the claim, on one line."""
    answer = outcome.verdict.answer
    word = outcome.kind.name if outcome.kind in (OutcomeKind.OUTAGE, OutcomeKind.PENDING) else answer.value
    if outcome.request and outcome.kind is OutcomeKind.LAPSED:
        word = outcome.request.status.upper()
    confidence = f"{outcome.verdict.confidence}%" if word == answer and answer.is_firm else ""
    style = _STYLES[answer] if word == answer else "bold magenta"
    ruled = f" ({outcome.ruling_words})" if word == answer and outcome.ruling_words else ""
    say(
        (f"{word:<13}", style),
        f"{'' if ruled else confidence:>4}  ",
        one_line(outcome.claim.text, 200),
        ruled,
    )


def print_outcome(outcome: Outcome, chain: NamedChain | None) -> None:
    print_field("Claim", outcome.claim.text)
    if outcome.record or outcome.settlement:
        _print_verdict(outcome)
    if record := outcome.record:
        print_field("Note", record.correction.note if record.correction else "")
        width = max((len(ballot.judge) for ballot in record.ballots), default=0)
        print_field(
            "Ballots", *(f"{ballot.judge:<{width}}  {_ballot_text(ballot)}" for ballot in record.ballots)
        )
        if outcome.supporting_record is None:
            own = "ruling" if record.is_ruling else "panel"
            print_field("Outvoted", f"Our own {own} said {record.verdict.answer}.")
        elif record.is_ruling:
            print_field("Evidence", *dict.fromkeys(map(_source_text, record.evidence.passages)))
        elif outcome.verdict.answer.is_firm:
            print_field("Why", one_line(record.explanation, 600))
            print_field(
                "Worked", *(one_line(fact.text) for fact in record.worked.facts if not record.worked.decides)
            )
            print_field("Quotes", *quote_lines(record))
        else:
            print_field("Why", one_line(record.explanation, 600))
            _print_missing(record)
    _print_settlement(outcome, chain)
    print_field("Record", str(outcome.record_path or ""))


def _print_missing(record: Record) -> None:
    if missing := what_is_missing(record):
        print_field("Missing", missing.text)
        print_field("Searched", *search_lines(record))
        print_field("To help", _advice(record, missing.kind))


def _print_verdict(outcome: Outcome) -> None:
    verdict, size = outcome.verdict, outcome.panel_size
    if verdict.rejected:
        detail = f"rejected: {_REASONS[verdict.reason]}" if verdict.reason else "rejected"
    elif outcome.ruling_words:
        detail = outcome.ruling_words
    else:
        agreed = f"{verdict.model_count}/{size}" if size else verdict.model_count
        detail = f"confidence {verdict.confidence}%, {agreed} judges agreed"
    name = "Our vote" if outcome.kind in (OutcomeKind.PENDING, OutcomeKind.LAPSED) else "Verdict"
    say(label(name), (verdict.answer.value, _STYLES[verdict.answer]), f"  ({detail})")


def _ballot_text(ballot: Ballot) -> str:
    if ballot.answer is None:
        return f"{'down' if ballot.down else 'failed'}: {one_line(ballot.error or '')}"
    if ballot.unquoted_answer:
        return f"{ballot.answer} (said {ballot.unquoted_answer}, but gave no real quote)"
    if ballot.explanation.startswith(OVERRULED):
        return f"{ballot.answer} (its firm answer went against the figures)"
    return f"{ballot.answer} {ballot.confidence}%"


def quote_lines(record: Record) -> list[str]:
    return [
        line
        for quote, passage in record.citations
        for line in (f"“{one_line(quote.text)}”", f"  — {_source_text(passage)}")
    ]


def _source_text(passage: Passage) -> str:
    place = passage.url
    if place and place.startswith(PINNED_FILES):
        place = unquote(place.removeprefix(PINNED_FILES))
    elif place and place.startswith("file:"):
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


def search_lines(record: Record) -> list[str]:
    passages = record.evidence.passages
    if not record.evidence.searches:
        sources = "; ".join(dict.fromkeys(map(_source_text, passages)))
        return [f"only the evidence given: {one_line(sources, 400)}" if passages else "nothing"]
    return [
        f"{search.provider}{', second look' if search.look > 1 else ''}: “{search.query}” "
        + (f"failed: {one_line(search.error)}" if search.error else f"({search.results} found)")
        for search in record.evidence.searches
    ]


def _advice(record: Record, kind: MissingKind) -> str:
    if record.verdict.reason is Reason.OUTAGE:
        if record.evidence.every_search_failed:
            return "Try again when a search works, or give a document with --evidence FILE."
        return "Try again when the judges above are back."
    if record.verdict.reason is Reason.TOO_FEW_ORIGINS:
        return "A source from another publisher: add it with --evidence FILE, or add a [[search]] provider."
    if kind in (MissingKind.INVENTED_QUOTES, MissingKind.JUDGES_FAILED):
        return "Check it again. If that keeps happening, choose stronger models under [[judges]]."
    if not record.evidence.passages:
        return "Nothing on it was found. Give a document with --evidence FILE, or add a [[search]] provider."
    return "A source that states or denies it (--evidence FILE), or a narrower claim with names and dates."


def _print_settlement(outcome: Outcome, chain: NamedChain | None) -> None:
    settlement = outcome.settlement
    if settlement is None:
        print_field("Settled", _WHY_UNSETTLED[outcome.kind])
        print_field("Request", *(request_lines(outcome.request) if outcome.request else ()))
        return
    print_field(
        "Settled",
        f"round {settlement.round} on {chain.name if chain else f'chain {settlement.chain_id}'}, "
        f"{settlement.settled_at:%Y-%m-%d %H:%M} UTC, block {settlement.block_number}",
        f"transaction {settlement.tx_hash or 'unknown, as the node has dropped the logs of that block'}",
        (chain and chain.tx_url(settlement.tx_hash)) or "",
    )
    if (tally := settlement.tally) and len(tally.seats) > 1:
        print_field("Votes", str(tally), *map(_seat_text, tally.seats))


def _seat_text(seat: Seat) -> str:
    confidence = f" {seat.confidence}%" if seat.confidence else ""
    basis = f", {A_RULING}" if seat.is_ruling else confidence
    return f"{seat.operator}  {seat.choice or 'no vote'}{basis}"
