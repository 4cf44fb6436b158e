"""Works a record and a round out again, and says where they differ. Pure: no chain, file or model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median_low

from oracle.committee.findings import Check, Finding, failed, noted, passed
from oracle.core.ballot import Ballot
from oracle.core.consensus import Verdict
from oracle.core.record import Record, build_record
from oracle.core.settlement import A_RULING, Choice, Seat, Settlement, Tally
from oracle.core.text import one_line
from oracle.facts import work_out
from oracle.facts.rechecking import faults_in


def check_settlement(settlement: Settlement, tally: Tally) -> Finding:
    """A quorum of more than half must share the verdict's choice, and its figures are their lower medians."""
    verdict = settlement.verdict
    agreeing = [seat for seat in tally.seats if seat.choice is Choice.of(verdict)]
    if len(agreeing) < tally.quorum or 2 * tally.quorum <= len(tally.seats):
        return failed(Check.SETTLEMENT, f"{describe(verdict)} has no quorum: the votes are {tally}.")
    confidence = median_low(seat.confidence or 0 for seat in agreeing)
    model_count = median_low(seat.model_count or 0 for seat in agreeing)
    if (confidence, model_count) != (verdict.confidence, verdict.model_count):
        given = f"confidence {confidence} and {model_count} judges"
        return failed(Check.SETTLEMENT, f"The chain has {describe(verdict)}, but the votes give {given}.")
    described = f"{verdict.answer} ({words})" if (words := settlement.ruling_words) else describe(verdict)
    return passed(Check.SETTLEMENT, f"{described} follows from the votes: {tally}.")


def check_record(record: Record, query_hash: str) -> list[Finding]:
    """Whether the record is about this claim, and its conclusions follow from its evidence and replies."""
    again = recomputed(record)
    if record.is_ruling:
        return _check_ruling(record, again, query_hash)
    subject = "question" if record.claim.question else "claim"
    quotes = sum(len(ballot.quotes) for ballot in record.ballots)
    checks = (
        (Check.CLAIM, _claim(record, query_hash), f"It is about this {subject}."),
        (Check.QUOTES, _quotes(record), f"Every quote stands in its passage ({quotes} in all)."),
        (Check.BALLOTS, _ballots(record, again), "The raw replies give the same ballots."),
        (Check.VERDICT, _verdict(record, again), f"The replies give {describe(again.verdict)}."),
    )
    findings = _findings(checks) + _worked_facts(record)
    if record.correction and record.correction.sources:
        message = f"The operator chose the evidence, and noted: “{one_line(record.correction.note, 300)}”"
        findings.append(noted(Check.EVIDENCE, message, "correction"))
    if not record.rules.require_quotes and not record.claim.question:
        findings.append(noted(Check.QUOTES, "This operator counts ballots with no real quote.", "rules"))
    return findings


def _check_ruling(record: Record, again: Record, query_hash: str) -> list[Finding]:
    """Nothing can be worked out again. The record must say who decided, and pass off no judge's work."""
    has_judges = bool(record.all_replies or record.ballots)
    claimed = [("ballots", "It is a ruling, and yet holds judges' replies or ballots.")] * has_judges
    checks = (
        (Check.CLAIM, _claim(record, query_hash), "It is about this claim."),
        (Check.BALLOTS, iter(claimed), "It is a ruling, so no judge was asked."),
        (Check.VERDICT, _verdict(record, again), f"Its verdict is {describe(again.verdict)}."),
    )
    message = (
        f"No audit can show that a person is right. The note says: “{one_line(record.explanation, 300)}”"
    )
    return [*_findings(checks), noted(Check.VERDICT, message, "correction")]


def _findings(checks: Iterable[tuple[Check, "Problems", str]]) -> list[Finding]:
    findings = []
    for check, problems, success in checks:
        findings += [failed(check, message, where) for where, message in problems] or [passed(check, success)]
    return findings


def _worked_facts(record: Record) -> list[Finding]:
    """The arithmetic must be right. Releases may differ on which figures a claim is about."""
    worked, passages = record.worked, record.evidence.passages
    findings = [failed(Check.FACTS, message, where) for where, message in faults_in(worked, passages)]
    if worked.facts and not findings:
        findings.append(
            passed(Check.FACTS, f"Each worked fact follows from its passages ({len(worked.facts)} in all).")
        )
    if (
        record.format > 1
        and not record.claim.question
        and (again := work_out(record.claim.text, passages)) != worked
    ):
        message = f"This release reads the figures otherwise. {again.reason or 'It works nothing out.'}"
        findings.append(noted(Check.FACTS, message, "worked"))
    return findings


def check_vote(record: Record, seat: Seat) -> Finding:
    """Whether the operator voted what its own record says."""
    verdict = record.verdict
    voted = f"{seat.choice} (confidence {seat.confidence}, {seat.model_count} judges)"
    if (seat.choice, seat.confidence, seat.model_count) == (
        Choice.of(verdict),
        verdict.confidence,
        verdict.model_count,
    ):
        return passed(Check.VOTE, "The operator voted as its record says.")
    return failed(
        Check.VOTE, f"{seat.operator} voted {voted}, but its record says {describe(verdict)}.", "verdict"
    )


def recomputed(record: Record) -> Record:
    again = build_record(
        record.claim,
        record.evidence,
        record.prompt,
        record.replies,
        record.rules,
        record.judged_at,
        record.format,
        record.worked,
        record.correction,
    )
    return replace(again, first_look=record.first_look)


def describe(verdict: Verdict) -> str:
    if verdict.rejected:
        return f"UNVERIFIABLE (rejected{f': {verdict.reason}' if verdict.reason else ''})"
    if verdict.is_ruling:
        return f"{verdict.answer} ({A_RULING})"
    return (
        f"{verdict.outcome or verdict.answer} (confidence {verdict.confidence}, {verdict.model_count} judges)"
    )


Problems = Iterator[tuple[str, str]]


def _claim(record: Record, query_hash: str) -> Problems:
    if record.claim.query_hash != query_hash:
        yield "claim.text", f"It is about another claim: “{one_line(record.claim.text, 120)}”."
    elif record.query_hash != query_hash:
        yield "query_hash", "This is not the hash of the claim's text."


def _quotes(record: Record) -> Problems:
    passages = dict(enumerate(record.evidence.passages))
    for number, ballot in enumerate(record.ballots):
        for index, quote in enumerate(ballot.quotes):
            passage = passages.get(quote.passage)
            if passage is None or passage.text[quote.start : quote.end] != quote.text:
                place = f"evidence.passages[{quote.passage}].text[{quote.start}:{quote.end}]"
                yield f"ballots[{number}].quotes[{index}]", f"“{one_line(quote.text, 80)}” is not at {place}."


def _ballots(record: Record, again: Record) -> Problems:
    if len(record.ballots) != len(again.ballots):
        yield "ballots", f"There are {len(record.ballots)} ballots for {len(record.replies)} replies."
    for number, (written, read) in enumerate(zip(record.ballots, again.ballots, strict=False)):
        if name := _first_difference(written, read):
            shown = [one_line(str(getattr(ballot, name)), 60) for ballot in (written, read)]
            values = "differ from those in" if name == "quotes" else f"is {shown[0]}, but is {shown[1]} by"
            yield f"ballots[{number}].{name}", f"The ballot's {name} {values} replies[{number}].text."


def _first_difference(written: Ballot, read: Ballot) -> str | None:
    names = [
        "judge",
        "answer",
        "outcome",
        "unit",
        "confidence",
        "quotes",
        "down",
        "missing",
        "queries",
        "conflict",
    ]
    # Where the judge's answer does not count, the words are a release's own, and may change.
    if read.answer and not read.unquoted_answer:
        names.append("explanation")
    return next((name for name in names if getattr(written, name) != getattr(read, name)), None)


def _verdict(record: Record, again: Record) -> Problems:
    basis = "its correction says" if record.is_ruling else "the replies give"
    for name in ("answer", "outcome", "rejected", "confidence", "model_count", "reason"):
        if (written := getattr(record.verdict, name)) != getattr(again.verdict, name):
            yield (
                f"verdict.{name}",
                f"Its {name} is {written}, but {basis} {describe(again.verdict)}.",
            )
            return
