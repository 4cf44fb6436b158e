"""`verifyme eval`: judge each labelled claim, going on where the last run stopped, and print the scores."""

from collections.abc import Callable, Sequence
from pathlib import Path

from oracle.cli.checking import recipients, warn_of_failures
from oracle.cli.output import emit, note, progress, say
from oracle.config.settings import load_config
from oracle.core.errors import InputError, OutageError
from oracle.core.ports import Party
from oracle.evaluation import questions
from oracle.evaluation.cases import Case, read_cases
from oracle.evaluation.metrics import Scores, summarise
from oracle.evaluation.report import render_report
from oracle.evaluation.tables import LEGEND, Table, confusion_table, findings, score_table
from oracle.files import write_durably
from oracle.wiring.evaluation import build_evaluation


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
    of_questions = questions.holds_questions(path, encoding)
    if of_questions and report:
        raise InputError("--report is for a file of claims. Leave it out, and use --json for every figure.")
    cases, problems = read_labelled(path, encoding, questions.read_cases if of_questions else read_cases)
    evaluation = build_evaluation(settings, env, path, cases, search=search, offline=offline)
    name_recipients([*evaluation.pipeline.researcher.providers, *evaluation.pipeline.panel.judges])
    if evaluation.trials:
        note(f"Going on after the {len(evaluation.trials)} claims that an earlier run judged.")
    evaluation.prepare()
    warned: set[str] = set()
    with progress("Judging", len(evaluation.waiting)) as advance:
        for outcome in evaluation.run():
            warn_of_failures(outcome, warned)
            advance()
    trials = evaluation.trials
    if not trials:
        raise OutageError("No claim could be judged, as judges or searches were down. Try again later.")

    summary = (questions.summarise if of_questions else summarise)(trials) | {
        "unreadable": problems,
        "unfinished": len(cases) - len(trials),
    }
    if json:
        emit(summary)
    elif of_questions:
        say(f"{summary['n']} questions\n")
        print_table(questions.score_table(summary))
        say((questions.LEGEND, "dim"))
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
    evaluation.journal.remove()
    return InputError.exit_code if problems else 0


def read_labelled(
    path: Path,
    encoding: str | None,
    read: Callable[[Path, str | None], tuple[list[Case], list[str]]] = read_cases,
) -> tuple[list[Case], int]:
    """The cases, and the number of other rows, each of which is reported."""
    cases, problems = read(path, encoding)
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
