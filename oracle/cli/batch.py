"""`verifyme check --file`: many claims in order, going on where the last run stopped."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from oracle.claimfiles.results import Judged, Result, check_destination, result_of, write_results
from oracle.claimfiles.rows import ClaimRow, stream_claim_file
from oracle.claimfiles.spool import Spool
from oracle.cli.checking import say_who_gets_the_text, warn_of_failures
from oracle.cli.output import emit, note, progress
from oracle.cli.verdicts import outcome_json, print_headline
from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.job import Outcome, OutcomeKind
from oracle.judges.panel import JudgePanel
from oracle.pipeline.runner import BatchRunner, Checked
from oracle.wiring.checks import Checker, CheckOptions, FileJobs

_UNANSWERED = {OutcomeKind.OUTAGE: "outage", OutcomeKind.PENDING: "pending", OutcomeKind.LAPSED: "pending"}


def check_file(
    path: Path,
    encoding: str | None,
    out: Path | None,
    given: tuple[Passage, ...] | None,
    options: CheckOptions,
    *,
    json: bool,
) -> int:
    """Check every row, and give the exit code."""
    printer = _RowPrinter(path, json=json)
    with closing(Spool[ClaimRow]()) as rows, closing(Spool[Judged]()) as results:
        # The whole file is read first: a damaged one costs no judge, and it may be edited meanwhile.
        stream, delimiter = stream_claim_file(path, encoding)
        columns: dict[str, None] = {}
        searches = False
        for row in stream:
            rows.append(row)
            columns |= dict.fromkeys(row.columns if out else ())
            searches |= bool(row.claim) and given is None and row.given is None
        if out:
            check_destination(out, path)
        with Checker(options) as checker:
            say_who_gets_the_text(checker, searches=searches)
            jobs, pipeline = FileJobs(checker, path, given), checker.pipeline
            if sys.stderr.isatty() and isinstance(pipeline.panel, JudgePanel):
                # A download has a bar of its own, which cannot share the terminal with ours.
                pipeline.panel.prepare()
            runner = BatchRunner(pipeline, checker.settings.panel.max_concurrency)
            with progress("Checking", len(rows)) as advance, runner:
                for row, checked in runner.run((row, jobs.job(row)) for row in rows):
                    result = printer.print(row, checked)
                    if out:
                        results.append((row.columns, result))
                    advance()
            if out:
                write_results(out, list(columns), delimiter, results)
            is_unfinished = any(printer.counts[what] for what in ("outage", "pending", "not tried"))
            if not is_unfinished:
                jobs.finish_pass()
    counts = ", ".join(f"{count} {what}" for what, count in sorted(printer.counts.items()))
    note(f"{len(rows)} rows: {counts}." + (f" Results are in {out}." if out else ""), "")
    if is_unfinished:
        note("Run the same command again to finish the rest.", "yellow")
        return OutageError.exit_code
    return InputError.exit_code if printer.counts["unreadable"] or printer.counts["refused"] else 0


class _RowPrinter:
    def __init__(self, path: Path, *, json: bool) -> None:
        self._path, self._json = path, json
        self._warned: set[str] = set()
        self.counts: Counter[str] = Counter()

    def print(self, row: ClaimRow, checked: Checked) -> Result:
        """Gives the row's cells for the results file."""
        if isinstance(checked, Outcome):
            self.counts[_UNANSWERED.get(checked.kind, checked.verdict.answer)] += 1
            warn_of_failures(checked, self._warned)
            if self._json:
                emit({"id": row.id, "line": row.line, **outcome_json(checked)})
            else:
                print_headline(checked)
            return result_of(checked)
        if not (error := row.error or checked):
            self.counts["not tried"] += 1
            return {"note": "not tried after an outage: run the command again"}
        self.counts["unreadable" if row.error else "refused"] += 1
        note(f"{self._path}, line {row.line}: {error}", "red")
        if self._json:
            emit({"id": row.id, "line": row.line, "error": str(error)})
        return {"note": f"line {row.line}: {error}"}
