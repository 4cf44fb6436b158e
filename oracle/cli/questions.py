"""`verifyme questions`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import options
from oracle.cli.opening import opened_ledger
from oracle.cli.output import emit, label, say, show
from oracle.core.errors import InputError
from oracle.core.text import one_line

if TYPE_CHECKING:
    from oracle.core.reality import QuestionReport, Totals
    from oracle.ledger.reality_reports import QuestionReports

app = typer.Typer(no_args_is_help=True, help="The questions on reality.eth that the worker follows.")

Id = Annotated[str, typer.Argument(metavar="ID", help="The question's id, or the start of it.")]

_STYLES = {"disputed": "red", "lost": "red", "held": "yellow", "over_cap": "yellow", "won": "green"}


@app.command("list")
def list_questions(
    limit: Annotated[int, typer.Option("--limit", min=1, max=10**9, help="Show at most this many.")] = 50,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """List the questions: first those that need a person, and then the latest."""
    from oracle.notify.questions import question_json

    with _opened(config) as reports:
        totals, listed = reports.totals(), reports.listed(limit=limit)
    if json:
        for report in listed:
            emit(question_json(report))
    elif totals is None:
        say("No question is followed yet. Add [reality] to the config, and start `verifyme run`.")
    else:
        print_totals(totals)
        for report in listed:
            print_briefly(report)


@app.command("show")
def show_question(id: Id, config: options.Config = None, json: options.Json = False) -> None:
    """Show one question with our answer, its evidence and our bonds."""
    from oracle.notify.questions import question_json

    with _opened(config) as reports:
        report = _named(reports, id)
    if json:
        emit(question_json(report))
    else:
        print_question(report)


@app.command()
def clear(id: Id, config: options.Config = None, json: options.Json = False) -> None:
    """Accept a question's loss, so that it no longer counts against reality.max_at_risk_eth."""
    from oracle.core.reality import exact_ether

    with _opened(config) as reports:
        report = _named(reports, id)
        if not (lost_wei := report.money.lost_wei):
            raise InputError("Nothing is lost on that question. A bond counts until its question is final.")
        reports.clear(report.id)
    words = f"The loss of {exact_ether(lost_wei)} no longer counts against reality.max_at_risk_eth."
    show(json, {"id": report.id, "cleared_wei": lost_wei}, words)


def print_totals(totals: "Totals") -> None:
    from oracle.notify.questions import counts_text, money_text

    say(label("Questions"), counts_text(totals))
    say(label("Bonds"), money_text(totals))


def print_briefly(report: "QuestionReport") -> None:
    from oracle.notify.questions import brief, stage_words

    stage = report.progress.stage
    words = (f"{stage_words(stage):<14}", _STYLES.get(stage, ""))
    say(f"  {report.id[:12]}  ", words, " ", one_line(report.progress.title, 200))
    say(f"{'':16}", (brief(report), "dim"))


def print_question(report: "QuestionReport") -> None:
    from oracle.notify.questions import described

    for name, text in described(report):
        say(label(name), (text, _STYLES.get(report.progress.stage, "") if name == "Stage" else ""))


def _named(reports: "QuestionReports", id: str) -> "QuestionReport":
    found = reports.listed(prefix="0x" + id.strip().lower().removeprefix("0x"), limit=2)
    if len({report.id for report in found}) != 1:
        fault = "Several questions have ids that start" if found else "No question has an id that starts"
        raise InputError(f"{fault} with {one_line(id, 70)}. `verifyme questions list` shows the ids.")
    return found[0]


@contextmanager
def _opened(config: Path | None) -> Iterator["QuestionReports"]:
    from oracle.ledger.reality_reports import QuestionReports

    with opened_ledger(config) as ledger:
        yield QuestionReports(ledger)
