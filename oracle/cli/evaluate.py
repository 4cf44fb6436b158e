"""`verifyme eval` and `verifyme calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import options

LabelledFile = Annotated[
    Path,
    typer.Argument(
        metavar="FILE",
        help="Claims as for check --file, with a label column: TRUE, FALSE or UNVERIFIABLE. "
        "Or questions as for resolve --file, labelled with their outcomes.",
    ),
]


def evaluate(
    file: LabelledFile,
    search: Annotated[
        bool,
        typer.Option(
            "--search",
            help="Put all the file's evidence in one pool, so that each claim's evidence has to be "
            "found by searching.",
        ),
    ] = False,
    report: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE.html", help="Also write a page with charts and the mistakes."),
    ] = None,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Score the panel and each judge on labelled claims or questions. Nothing is settled."""
    from oracle.cli.scoring import score_file

    raise typer.Exit(score_file(file, encoding, report, config, search=search, offline=offline, json=json))


def calibrate(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Labelled claims with their evidence, as for eval.")
    ] = None,
    threshold: Annotated[
        int | None,
        typer.Option("--threshold", min=50, max=99, help="The confidence below which a judge abstains."),
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the built-in calibration.")] = False,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Fit the local judges' confidence to your own labelled claims."""
    from oracle.cli.calibrating import calibrate_judges, reset_judges
    from oracle.core.errors import InputError

    if reset and file is None and threshold is None:
        reset_judges(config, json=json)
    elif file is not None and not reset:
        raise typer.Exit(calibrate_judges(file, encoding, threshold, config, offline=offline, json=json))
    else:
        raise InputError("Give a file of labelled claims, or --reset alone.")
