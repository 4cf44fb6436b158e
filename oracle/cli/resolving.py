"""Runs `verifyme resolve`, and prints what came of each question."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from oracle.api import resolutions
from oracle.claimfiles.rows import ClaimRow
from oracle.claimfiles.spool import Spool
from oracle.cli.checking import say_who_gets_the_text
from oracle.cli.output import Styled, emit, label, note, print_field, progress, say
from oracle.cli.verdicts import quote_lines, search_lines
from oracle.core.ballot import Ballot
from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.job import Outcome
from oracle.core.question import Question
from oracle.core.resolution import Resolution, ResolutionStatus, resolution_of
from oracle.core.text import one_line
from oracle.markets.asking import stream_question_file
from oracle.markets.resolving import Resolver, if_not_open
from oracle.pipeline.runner import BatchRunner
from oracle.wiring.checks import Checker, CheckOptions, FileJobs

Given = tuple[Passage, ...] | None


def resolve_one(question: Question, given: Given, options: CheckOptions, *, json: bool) -> int:
    """Give the exit code."""
    with Checker(options) as checker:
        if not (resolution := if_not_open(question)):
            say_who_gets_the_text(checker, searches=given is None, subject="question")
            resolution = Resolver(checker.pipeline).resolve(question, given)
    shown = resolutions.Resolution.of(resolution, checker.ledger.home)
    if json:
        emit(shown.model_dump(mode="json"))
        _warn_of_failures(resolution, set())
    else:
        _print_resolution(resolution)
        print_field("Record", str(shown.record_path or ""))
    return OutageError.exit_code if resolution.is_outage else 0


def resolve_file(path: Path, encoding: str | None, given: Given, options: CheckOptions, *, json: bool) -> int:
    """Go on where an unfinished run stopped, and give the exit code. After a finished one, start afresh."""
    counts, warned = Counter[str](), set[str]()
    with closing(Spool[ClaimRow]()) as rows:
        searches = False
        for row in stream_question_file(path, encoding):
            rows.append(row)
            searches |= bool(row.claim) and given is None and row.given is None
        with Checker(options) as checker:
            say_who_gets_the_text(checker, searches=searches, subject="question")
            jobs = FileJobs(checker, path, given)
            timed = ((row, _if_not_open(row)) for row in rows)
            planned = (((row, early), None if early else jobs.job(row)) for row, early in timed)
            runner = BatchRunner(checker.pipeline, checker.settings.panel.max_concurrency)
            with progress("Resolving", len(rows)) as advance, runner:
                for (row, early), checked in runner.run(planned):
                    record = checked.record if isinstance(checked, Outcome) else None
                    if resolution := resolution_of(record) if record else early:
                        counts["outage" if resolution.is_outage else resolution.status] += 1
                        _warn_of_failures(resolution, warned)
                        _print_row(row, resolution, checker.ledger.home, json=json)
                    elif error := row.error or checked:
                        counts["unreadable"] += 1
                        note(f"{path}, line {row.line}: {error}", "red")
                        if json:
                            emit({"id": row.id, "line": row.line, "error": str(error)})
                    else:
                        counts["not tried"] += 1
                    advance()
            if not (is_unfinished := counts["outage"] or counts["not tried"]):
                jobs.finish_pass()
    note(f"{len(rows)} rows: {', '.join(f'{count} {what}' for what, count in sorted(counts.items()))}.", "")
    if is_unfinished:
        note("Run the same command again to finish the rest.", "yellow")
        return OutageError.exit_code
    return InputError.exit_code if counts["unreadable"] else 0


def _if_not_open(row: ClaimRow) -> Resolution | None:
    return if_not_open(row.claim.question) if row.claim and row.claim.question else None


def _warn_of_failures(resolution: Resolution, warned: set[str]) -> None:
    for failure in resolution.record.failures if resolution.record else ():
        if failure not in warned:
            warned.add(failure)
            note(failure, "yellow")


def _print_row(row: ClaimRow, resolution: Resolution, home: Path, *, json: bool) -> None:
    if json:
        emit(
            {
                "id": row.id,
                "line": row.line,
                **resolutions.Resolution.of(resolution, home).model_dump(mode="json"),
            }
        )
    else:
        text, style = _result(resolution)
        say((f"{text:<12}", style), "  ", resolution.question.text)


def _result(resolution: Resolution) -> tuple[str, str]:
    if resolution.status is ResolutionStatus.RESOLVED:
        return f"{resolution.outcome} {resolution.unit}".strip(), "bold green"
    return resolution.status.upper().replace("_", " "), "bold yellow"


def _print_resolution(resolution: Resolution) -> None:
    record = resolution.record
    print_field("Question", resolution.question.text)
    detail: Styled = ""
    if record and resolution.model_count and resolution.status is not ResolutionStatus.UNRESOLVED:
        agreed = f"{resolution.model_count}/{len(record.ballots)}"
        detail = f"  (confidence {resolution.confidence}%, {agreed} judges agreed)"
    say(label("Result"), _result(resolution), detail)
    ballots = record.ballots if record else ()
    width = max((len(ballot.judge) for ballot in ballots), default=0)
    print_field("Ballots", *(f"{ballot.judge:<{width}}  {_ballot_text(ballot)}" for ballot in ballots))
    print_field("Why", *resolution.reasons)
    if record:
        print_field("Quotes", *quote_lines(record))
        if resolution.status is ResolutionStatus.UNRESOLVED:
            print_field("Searched", *search_lines(record))


def _ballot_text(ballot: Ballot) -> str:
    if ballot.answer is None:
        return f"{'down' if ballot.down else 'failed'}: {one_line(ballot.error or '')}"
    if ballot.unquoted_answer:
        return f"{ballot.answer} (named an outcome, but gave no real quote)"
    return " ".join(filter(None, (ballot.outcome or ballot.answer, ballot.unit, f"({ballot.confidence}%)")))
