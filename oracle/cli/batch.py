"""`verifyme check --file`: many claims in order, going on where the last run stopped."""

import sys
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from oracle.claimfiles.results import Judged, Result, check_destination, result_of, write_results
from oracle.claimfiles.rows import ClaimRow, stream_claim_file
from oracle.claimfiles.spool import Spool
from oracle.cli.checking import Checker, Choices, failures
from oracle.cli.conveyor import Conveyor, Ending
from oracle.cli.output import emit, note, progress
from oracle.cli.verdicts import outcome_json, print_headline
from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.job import Job, Outcome, digest
from oracle.judges.panel import JudgePanel
from oracle.ledger.batches import current_pass, finish_pass

# More would outrun the chain, and make a stop or an outage waste more calls.
MAX_CLAIMS_AT_ONCE = 16


def check_file(
    path: Path, out: Path | None, given: tuple[Passage, ...] | None, choices: Choices, encoding: str | None
) -> int:
    """Check every row, and give the exit code."""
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
        with Checker(choices, searches=searches) as checker:
            batch = _Batch(checker, path, given)
            with closing(batch.run(rows)) as checked:
                for judged in checked:
                    if out:
                        results.append(judged)
            if out:
                write_results(out, list(columns), delimiter, results)
            batch.finish()
    counts = ", ".join(f"{count} {what}" for what, count in sorted(batch.counts.items()))
    note(f"{len(rows)} rows: {counts}." + (f" Results are in {out}." if out else ""), "")
    if batch.unfinished:
        note("Run the same command again to finish the rest.", "yellow")
        return OutageError.exit_code
    return InputError.exit_code if batch.counts["unreadable"] or batch.counts["refused"] else 0


class _Batch:
    def __init__(self, checker: Checker, path: Path, given: tuple[Passage, ...] | None):
        self._checker, self._path, self._given = checker, path, given
        self.counts: Counter[str] = Counter()
        self._warned: set[str] = set()

        # A row's key names its content and all that bears on its verdict, but not its line, so mending
        # one row redoes no other, and a repeat is judged once. Asking to judge anew holds for one pass.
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

    def run(self, rows: Spool[ClaimRow]) -> Generator[Judged, None, None]:
        pipeline = self._checker.pipeline
        if sys.stderr.isatty() and isinstance(pipeline.panel, JudgePanel):
            # A download has a bar of its own, which cannot share the terminal with ours.
            pipeline.panel.prepare()
        # A local judge keeps every core busy with one claim.
        all_hosted = all(judge.host for judge in pipeline.panel.judges)
        width = min(self._checker.settings.panel.max_concurrency, MAX_CLAIMS_AT_ONCE) if all_hosted else 1
        with progress("Checking", len(rows)) as advance, Conveyor(pipeline, width) as conveyor:
            for row, ending in conveyor.run((row, self._job(row)) for row in rows):
                yield row.columns, self._report(row, ending)
                advance()

    def finish(self) -> None:
        if self._judges_anew and not self.unfinished:
            finish_pass(self._checker.ledger, self._fingerprint, self._pass)

    def _job(self, row: ClaimRow) -> Job | None:
        if row.claim is None:
            return None
        key = f"file {digest(self._fingerprint, self._pass, row.claim, row.given)}"
        return Job(
            row.claim, self._given if row.given is None else row.given, self._checker.choices.again, key
        )

    def _report(self, row: ClaimRow, ending: Ending) -> Result:
        if isinstance(ending, Outcome):
            return self._report_outcome(row, ending)
        if not (error := row.error or ending):
            self.counts["not tried"] += 1
            return {"note": "not tried after an outage: run the command again"}
        self.counts["unreadable" if row.error else "refused"] += 1
        note(f"{self._path}, line {row.line}: {error}", "red")
        if self._checker.choices.json:
            emit({"id": row.id, "line": row.line, "error": str(error)})
        return {"note": f"line {row.line}: {error}"}

    def _report_outcome(self, row: ClaimRow, outcome: Outcome) -> Result:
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
