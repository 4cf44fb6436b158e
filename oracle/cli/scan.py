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
            metavar="FILE|URL|-", help="Text, Markdown, HTML, PDF or DOCX. With -, standard input is read."
        ),
    ],
    evidence: Annotated[
        list[str] | None,
        typer.Option("--evidence", metavar="PATH", help="A file, a folder or a URL. Replaces the search."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="Write a report as .html, or rows as .csv, .xlsx or .jsonl."
        ),
    ] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option("--fail-on", help="Exit 1 if a claim is false, or with unverified, if one is not true."),
    ] = None,
    settle: Annotated[bool, typer.Option("--settle", help="Settle each verdict on chain.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Judge anew what an earlier scan judged.")] = False,
    offline: options.Offline = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Check every claim in a document, and show it marked up."""
    from oracle.cli.scan_run import scan_document
    from oracle.documents.findings import Mark
    from oracle.wiring.checks import CheckOptions

    failing = {None: [], FailOn.FALSE: [Mark.FALSE], FailOn.UNVERIFIED: [Mark.FALSE, Mark.UNVERIFIABLE]}
    chosen = CheckOptions(config, again=again, settle=settle, offline=offline)
    raise typer.Exit(scan_document(source, evidence or [], out, failing[fail_on], chosen, json=json))
