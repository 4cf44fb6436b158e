"""`verifyme eval`: judge each labelled claim, going on where the last run stopped, and print the scores."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oracle import __version__
from oracle.cli.checking import MAX_OUTAGES_IN_A_ROW, recipients
from oracle.cli.output import emit, note, progress, say
from oracle.config.settings import load_config
from oracle.core.consensus import Reason, Rules
from oracle.core.errors import InputError, OutageError
from oracle.core.job import digest
from oracle.core.ports import Party, Researcher
from oracle.evaluation.cases import Case, pooled_passages, read_cases
from oracle.evaluation.metrics import Scores, summarise
from oracle.evaluation.report import render_report
from oracle.evaluation.tables import LEGEND, Table, confusion_table, findings, score_table
from oracle.evaluation.trials import Journal, Trial, trial_of
from oracle.evidence.providers.local import PoolProvider
from oracle.files import write_durably
from oracle.judges.panel import JudgePanel
from oracle.pipeline import judge_claim
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel
from oracle.wiring.pipeline import build_rules


def score_file(
    path: Path,
    encoding: str | None,
    report: Path | None,
    config: Path | None,
    *,
    search: bool,
    offline: bool,
    json: bool,
) -> int:
    """Give the exit code."""
    settings, env = load_config(config)
    if report and (report.is_dir() or report.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"{report} cannot hold the report. Name a file that ends in .html.")
    cases, problems = read_labelled(path, encoding)
    pool = [PoolProvider(pooled_passages(cases))] if search else None
    searches = search or any(case.given is None for case in cases)
    researcher = build_researcher(settings, env, offline=offline, providers=pool if searches else [])
    panel = build_panel(settings, env, offline=offline)
    name_recipients([*researcher.providers, *panel.judges])

    # All that bears on a verdict is in the name, so a changed panel never goes on with another's run.
    judges = [(judge.name, getattr(judge, "calibration", None)) for judge in panel.judges]
    chosen = (settings.judges, settings.panel, settings.search, settings.evidence)
    name = digest(__version__, path.resolve(), judges, chosen, search and pooled_passages(cases), offline)
    journal = Journal(env.home / "evaluations" / f"{name}.jsonl")
    trials = _Run(researcher, panel, build_rules(settings), journal, search).trials(cases)
    if not trials:
        raise OutageError("No claim could be judged, as judges or searches were down. Try again later.")

    summary = summarise(trials) | {"unreadable": problems, "unfinished": len(cases) - len(trials)}
    if json:
        emit(summary)
    else:
        _print_summary(summary)
    if report:
        write_durably(report, render_report(path.name, trials, summary).encode())
        note(f"The report is in {report}.", "")
    if summary["unfinished"]:
        note(
            f"An outage left out {summary['unfinished']} claims. Run the same command to add them.", "yellow"
        )
        return OutageError.exit_code
    journal.remove()
    return InputError.exit_code if problems else 0


def read_labelled(path: Path, encoding: str | None) -> tuple[list[Case], int]:
    """The cases, and the number of other rows, each of which is reported."""
    cases, problems = read_cases(path, encoding)
    for problem in problems:
        note(problem, "red")
    return cases, len(problems)


def name_recipients(parties: Sequence[Party]) -> None:
    if hosts := recipients(parties):
        note(f"The claims go to {hosts}.")


def print_table(table: Table) -> None:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for number, (name, *cells) in enumerate(table):
        line = "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        say((line, "" if number else "bold"))
    say()


def _print_summary(summary: Scores) -> None:
    say(f"{summary['n']} claims\n")
    print_table(score_table(summary))
    print_table(confusion_table(summary))
    for line in findings(summary):
        say(line)
    say((f"\n{LEGEND}", "dim"))


@dataclass(frozen=True)
class _Run:
    researcher: Researcher
    panel: JudgePanel
    rules: Rules
    journal: Journal
    search: bool

    def trials(self, cases: Sequence[Case]) -> list[Trial]:
        """One for each case, but for those that met an outage, which is not an answer."""
        repeats: Counter[str] = Counter()
        keyed = {}
        for case in cases:
            content = digest(case.claim, case.label, case.given)
            repeats[content] += 1
            keyed[f"{content} {repeats[content]}"] = case
        waiting = {key: case for key, case in keyed.items() if key not in self.journal.trials}
        if len(waiting) < len(keyed):
            note(f"Going on after the {len(keyed) - len(waiting)} claims that an earlier run judged.")
        if waiting:
            self.panel.prepare()
            self._judge(waiting)
        return [self.journal.trials[key] for key in keyed if key in self.journal.trials]

    def _judge(self, waiting: dict[str, Case]) -> None:
        warned: set[str] = set()
        outages_in_a_row = 0
        with progress("Judging", len(waiting)) as advance:
            for key, case in waiting.items():
                started = time.monotonic()
                evidence = case.evidence(self.researcher, search=self.search)
                record = judge_claim(case.claim, evidence, self.panel, self.rules)
                for failure in sorted(set(record.failures) - warned):
                    warned.add(failure)
                    note(failure, "yellow")
                outages_in_a_row = outages_in_a_row + 1 if record.verdict.reason is Reason.OUTAGE else 0
                if outages_in_a_row >= MAX_OUTAGES_IN_A_ROW:
                    return
                if not outages_in_a_row:
                    seconds = time.monotonic() - started
                    self.journal.add(key, trial_of(case, record, seconds, self.panel.cost_usd))
                advance()
