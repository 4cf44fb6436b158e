"""`verifyme check --file`: many claims in order, going on where the last run stopped."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from oracle.claimfiles import ClaimRow, read_claim_file
from oracle.claimfiles.results import Result, check_destination, result_of, write_results
from oracle.cli.checking import MAX_OUTAGES_IN_A_ROW, Checker, Choices, failures
from oracle.cli.output import emit, note, progress
from oracle.cli.verdicts import outcome_json, print_headline
from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.job import Job, digest
from oracle.judges.panel import JudgePanel
from oracle.ledger.batches import current_pass, finish_pass


def check_file(path: Path, out: Path | None, given: tuple[Passage, ...] | None, choices: Choices) -> int:
    """Check every row, and give the exit code."""
    claims = read_claim_file(path)
    if out:
        check_destination(out, path)
    searches = given is None and any(row.claim and row.given is None for row in claims.rows)
    with Checker(choices, searches=searches) as checker:
        batch = _Batch(checker, path, claims.rows, given)
        results = batch.run()
        if out:
            write_results(out, claims, results)
        batch.finish()
    counts = ", ".join(f"{count} {what}" for what, count in sorted(batch.counts.items()))
    note(f"{len(results)} rows: {counts}." + (f" Results are in {out}." if out else ""), "")
    if batch.unfinished:
        note("Run the same command again to finish the rest.", "yellow")
        return OutageError.exit_code
    return InputError.exit_code if batch.counts["unreadable"] else 0


class _Batch:
    def __init__(
        self, checker: Checker, path: Path, rows: Sequence[ClaimRow], given: tuple[Passage, ...] | None
    ):
        self._checker, self._path, self._rows, self._given = checker, path, rows, given
        self.counts: Counter[str] = Counter()
        self._warned: set[str] = set()
        self._outages_in_a_row = 0

        # A row's key names its content and all that bears on its verdict, but not its line, so
        # mending one row redoes no other. Asking to judge anew holds for one whole pass.
        choices, pipeline = checker.choices, checker.pipeline
        judges = [judge.name for judge in pipeline.panel.judges]
        providers = [provider.name for provider in pipeline.researcher.providers]
        scope = checker.chain.scope if checker.chain else None
        self._fingerprint = digest(
            path.resolve(), scope, judges, providers, pipeline.rules, given, choices.again
        )
        self._judges_anew = choices.again or not choices.settle
        self._pass = current_pass(checker.ledger, self._fingerprint)

    @property
    def unfinished(self) -> bool:
        return any(self.counts[what] for what in ("outage", "pending", "not tried"))

    def run(self) -> list[Result]:
        results = []
        repeats: Counter[str] = Counter()
        if sys.stderr.isatty() and isinstance(panel := self._checker.pipeline.panel, JudgePanel):
            # A download has a bar of its own, which cannot share the terminal with ours.
            panel.prepare()
        with progress("Checking", len(self._rows)) as advance:
            for row in self._rows:
                if row.claim is None:
                    results.append(self._report_bad(row))
                elif self._outages_in_a_row >= MAX_OUTAGES_IN_A_ROW:
                    self.counts["not tried"] += 1
                    results.append({"note": "not tried after an outage: run the command again"})
                else:
                    job = Job(
                        row.claim,
                        self._given if row.given is None else row.given,
                        self._checker.choices.again,
                    )
                    content = digest(self._fingerprint, self._pass, row.claim, row.given)
                    repeats[content] += 1
                    results.append(self._check(row, replace(job, key=f"file {content} {repeats[content]}")))
                advance()
        return results

    def finish(self) -> None:
        if self._judges_anew and not self.unfinished:
            finish_pass(self._checker.ledger, self._fingerprint, self._pass)

    def _check(self, row: ClaimRow, job: Job) -> Result:
        outcome = self._checker.pipeline.check(job)
        self._outages_in_a_row = self._outages_in_a_row + 1 if outcome.is_outage else 0
        self.counts[
            "outage" if outcome.is_outage else "pending" if outcome.pending else outcome.verdict.answer
        ] += 1
        for failure in failures(outcome):
            if failure not in self._warned:
                self._warned.add(failure)
                note(failure, "yellow")
        if self._checker.choices.json:
            emit({"id": row.id, "line": row.line, **outcome_json(outcome)})
        else:
            print_headline(outcome)
        return result_of(outcome)

    def _report_bad(self, row: ClaimRow) -> Result:
        self.counts["unreadable"] += 1
        note(f"{self._path}, line {row.line}: {row.error}", "red")
        if self._checker.choices.json:
            emit({"id": row.id, "line": row.line, "error": row.error})
        return {"note": f"line {row.line}: {row.error}"}
