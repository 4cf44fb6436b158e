"""`verifyme scan`: every claim of a document."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import options


class FailOn(StrEnum):
    FALSE = "false"
    UNVERIFIED = "unverified"


def scan(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE|URL|-",
            help="The text, Markdown, HTML, PDF or Word document to check. With -, standard input is read.",
        ),
    ],
    evidence: Annotated[
        list[str] | None,
        typer.Option(
            "--evidence",
            metavar="PATH",
            help="Judge on this file, folder or URL instead of searching. Repeat it for several.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="Write the marked-up report to this .html file, or a row for each claim to this .csv, "
            ".xlsx or .jsonl file.",
        ),
    ] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(
            "--fail-on",
            help='With "false", exit with 1 if a claim is FALSE. With "unverified", also if one is '
            "UNVERIFIABLE.",
        ),
    ] = None,
    settle: Annotated[
        bool,
        typer.Option(
            "--settle",
            help="Settle each verdict on chain. A claim that does not name its subject is not settled.",
        ),
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Judge every claim again, even those that an earlier scan judged.")
    ] = False,
    offline: options.Offline = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Check every claim in a document, and show it marked up.

    A scan that was stopped goes on where it left off, and stops again at worker.daily_tokens. Without
    --evidence each claim is searched for, and a finished scan is not reused. The document and its
    copies never count as evidence.

    With --json, each claim has the keys of `check --json`, its sentence, and its start and end in code
    points of the document's text. A claim that was not tried has a null answer and an error.
    """
    from oracle.cli.scan_run import scan_document
    from oracle.documents.findings import Mark
    from oracle.wiring.checks import CheckOptions

    failing = {None: [], FailOn.FALSE: [Mark.FALSE], FailOn.UNVERIFIED: [Mark.FALSE, Mark.UNVERIFIABLE]}
    chosen = CheckOptions(config, again=again, settle=settle, offline=offline)
    raise typer.Exit(scan_document(source, evidence or [], out, failing[fail_on], chosen, json=json))
