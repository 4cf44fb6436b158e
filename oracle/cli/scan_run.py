"""A scan on the terminal: what goes where, the progress, and then the false claims first."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from oracle.cli.checking import recipients, warn_of_failures
from oracle.cli.output import emit, note, print_field, progress, say
from oracle.cli.verdicts import outcome_json
from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.text import one_line
from oracle.documents import reading, rows
from oracle.documents.findings import Finding, Mark, count_marks, false_first
from oracle.documents.scanning import distinct_claims
from oracle.documents.statements import Unchecked
from oracle.evidence.documents import MAX_FILE_BYTES, read_documents
from oracle.files import read_at_most, write_durably
from oracle.judges.panel import JudgePanel
from oracle.wiring.checks import Checker, CheckOptions
from oracle.wiring.scans import Scanner

_PAGES = (".html", ".htm")
_STYLES = {
    Mark.FALSE: "bold red",
    Mark.UNFINISHED: "bold magenta",
    Mark.UNVERIFIABLE: "bold yellow",
    Mark.TRUE: "bold green",
}


def scan_document(
    source: str,
    evidence: Sequence[str],
    out: Path | None,
    failing: Collection[Mark],
    options: CheckOptions,
    *,
    json: bool,
) -> int:
    """Give the exit code."""
    if out:
        _check_destination(out, [source, *evidence])
    document = _read(source)
    given = [passage for place in evidence for passage in _read_evidence(place, out)] if evidence else None
    with Checker(options) as checker:
        scanner = Scanner(checker.settings, checker.ledger, checker.pipeline, document, given)
        total = _say_what_is_ahead(scanner, checker, searches=given is None)
        findings = _check(scanner, checker, total, json=json) if total else []
    if not json:
        _print_findings(findings)
    if out and out.suffix.lower() in _PAGES:
        write_durably(out, scanner.report(findings).encode())
    elif out:
        rows.write_rows(out, findings)
    counts = count_marks(findings)
    _print_summary(scanner, counts, out, json=json)
    if Mark.UNFINISHED in counts:
        note("Run the same command again to finish the rest.", "yellow")
    if any(counts[mark] for mark in failing):
        return 1
    return OutageError.exit_code if Mark.UNFINISHED in counts else 0


def _check_destination(out: Path, inputs: Sequence[str]) -> None:
    if out.suffix.lower() not in (*_PAGES, *rows.SUFFIXES):
        raise InputError(f"Cannot tell the format of {out}. End its name in .html, .csv, .xlsx or .jsonl.")
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name a file for the results.")
    if any(out.resolve() == Path(name).resolve() for name in inputs):
        raise InputError(f"{out} is the document or one of its sources. Name another file for the results.")


def _read(source: str) -> reading.Document:
    if source == "-":
        return reading.read_data(read_at_most(sys.stdin.buffer, MAX_FILE_BYTES), "Standard input")
    if reading.is_address(source):
        return reading.fetch(source)
    return reading.read_file(Path(source))


def _read_evidence(place: str, out: Path | None) -> list[Passage]:
    if reading.is_address(place):
        page = reading.fetch(place)
        return [Passage(page.text, page.url, page.name)]
    # An earlier report in the folder of sources repeats the whole document.
    earlier = out.resolve().as_uri() if out else None
    return [
        passage for passage in read_documents(Path(place)) if (passage.url or "").split("#")[0] != earlier
    ]


def _say_what_is_ahead(scanner: Scanner, checker: Checker, *, searches: bool) -> int:
    """Finish the reading, and give the number of claims. No token is spent before a count is shown."""
    name = scanner.document.name
    if scanner.reader:
        count, reader = len(distinct_claims(scanner.sentences)), recipients([scanner.reader])
        note(f"{name} has about {_claims(count)}. Its text goes to {reader}, which rewords them.")
    scanner.finish_reading()
    if count := len(distinct_claims(scanner.sentences)):
        judges = recipients(checker.pipeline.panel.judges)
        providers = recipients(checker.pipeline.researcher.providers if searches else ())
        note(f"{name} has {_claims(count)} to check.")
        if providers:
            note(f"Searches for them go to {providers}.")
        if judges:
            note(f"Each claim and its evidence go to {judges}.")
        if checker.chain and checker.publishes:
            note(f"Each claim is published on {checker.chain.name}, and each operator searches for itself.")
        elif not providers and not judges:
            note("The document and its evidence stay on this machine.")
    return sum(len(sentence.claims) for sentence in scanner.sentences)


def _check(scanner: Scanner, checker: Checker, total: int, *, json: bool) -> list[Finding]:
    if sys.stderr.isatty() and isinstance(panel := checker.pipeline.panel, JudgePanel):
        # A download has a bar of its own, which cannot share the terminal with ours.
        panel.prepare()
    findings, warned = [], set[str]()
    with progress("Checking", total) as advance:
        for finding in scanner.check(again=checker.options.again):
            findings.append(finding)
            if finding.outcome:
                warn_of_failures(finding.outcome, warned)
            elif finding.reason not in warned:
                warned.add(finding.reason)
                note(finding.reason, "yellow")
            if json:
                emit(_as_json(finding))
            advance()
    return findings


def _as_json(finding: Finding) -> dict[str, Any]:
    start, end = finding.place
    place = {"start": start, "end": end, "sentence": finding.sentence.text}
    if finding.outcome is None:
        return place | {"claim": finding.claim.text, "answer": None, "error": finding.error}
    return place | outcome_json(finding.outcome)


def _print_findings(findings: Sequence[Finding]) -> None:
    for finding in false_first(findings):
        is_firm = finding.mark in (Mark.TRUE, Mark.FALSE)
        confidence = f"{finding.outcome.verdict.confidence}%" if finding.outcome and is_firm else ""
        say((f"{finding.mark:<13}", _STYLES[finding.mark]), f"{confidence:>4}  ", finding.claim.text)
        if finding.mark is Mark.FALSE:
            print_field("  Text", one_line(finding.sentence.text))
            print_field("  Why", finding.reason)
            print_field("  Quote", *(f"“{cited.quote}” — {cited.source}" for cited in finding.citations))
            say()


def _print_summary(scanner: Scanner, counts: dict[Mark, int], out: Path | None, *, json: bool) -> None:
    statements = (statement for sentence in scanner.sentences for statement in sentence.statements)
    unchecked = sum(isinstance(statement.claim, Unchecked) for statement in statements)
    if total := sum(counts.values()):
        text = f"{_claims(total)}: {', '.join(f'{count} {mark.lower()}' for mark, count in counts.items())}."
    else:
        text = f"{scanner.document.name} has no claims to check."
    if unchecked:
        text += f" Not checked: {unchecked} {'sentence' if unchecked == 1 else 'sentences'} with no claim."
    if total and not json:
        say()
    say(text + (f" The results are in {out}." if out else ""), stderr=json)


def _claims(count: int) -> str:
    return f"{count:,} {'claim' if count == 1 else 'claims'}"
