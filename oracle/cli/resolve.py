"""`verifyme resolve`: a market's question, or a file of them."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import options
from oracle.core.errors import InputError


def resolve(
    question: Annotated[
        str | None, typer.Argument(metavar="QUESTION", help="One question, in quotes.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            metavar="FILE",
            help="Answer every question in this text, CSV, Excel or JSON Lines file.",
        ),
    ] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(
            "--outcome", metavar="TEXT", help="Name one possible outcome of a choice. Repeat it for each."
        ),
    ] = None,
    type: Annotated[
        str | None,
        typer.Option(
            "--type",
            metavar="yes-no|choice|number|date",
            help="The kind of answer. Default: choice if you give outcomes, and otherwise yes-no.",
        ),
    ] = None,
    rules: Annotated[str | None, typer.Option("--rules", metavar="TEXT", help="The market's rules.")] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(
            "--source", metavar="URL", help="Read this page before searching. Repeat it for several."
        ),
    ] = None,
    after: Annotated[
        str | None,
        typer.Option(
            "--after",
            metavar="TIME",
            help="Call the question too early until this time, such as 2026-06-30T20:00Z.",
        ),
    ] = None,
    evidence: Annotated[
        list[Path] | None,
        typer.Option(
            "--evidence",
            metavar="PATH",
            help="Judge on this file or folder instead of the search and the sources.",
        ),
    ] = None,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Answer a market's question under its rules. No chain is touched."""
    if (question is None) == (file is None):
        raise InputError(
            'Give either one question, as in verifyme resolve "Did Spain win Euro 2024?", or --file FILE.'
        )
    if file and any((outcome, type, rules, source, after)):
        raise InputError(
            "--outcome, --type, --rules, --source and --after are for one question. In a file, use the "
            "columns outcomes, type, rules, sources and resolves_after."
        )
    if encoding and not file:
        raise InputError("--encoding names the encoding of a file. Add --file FILE, or leave it out.")

    from oracle.cli.checking import read_evidence
    from oracle.cli.resolving import resolve_file, resolve_one
    from oracle.markets.asking import question_from
    from oracle.wiring.checks import CheckOptions

    chosen = CheckOptions(config, again=True, settle=False, offline=offline)
    if file:
        raise typer.Exit(resolve_file(file, encoding, read_evidence(evidence), chosen, json=json))
    asked = question_from(question, outcomes=outcome, type=type, rules=rules, sources=source, after=after)
    raise typer.Exit(resolve_one(asked, read_evidence(evidence), chosen, json=json))
