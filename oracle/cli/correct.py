"""`verifyme correct`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import options
from oracle.core.errors import InputError
from oracle.core.reply import Answer


def correct(
    claim: Annotated[
        str | None, typer.Argument(metavar="CLAIM", help="The claim in quotes, or its query hash.")
    ] = None,
    note: Annotated[
        str | None, typer.Option("--note", metavar="TEXT", help="Say what was wrong. This is published.")
    ] = None,
    evidence: Annotated[
        list[str] | None,
        typer.Option(
            "--evidence",
            metavar="PATH|URL",
            help="Pin this file, folder or web page in place of the search. Its passages on the claim are "
            "published. Repeat it for several.",
        ),
    ] = None,
    answer: Annotated[
        Answer | None,
        typer.Option(
            "--answer",
            case_sensitive=False,
            metavar="TRUE|FALSE|UNVERIFIABLE",
            help="Settle this as your own ruling, and ask no judge. UNVERIFIABLE retracts the verdict.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="In a committee, write your signature to this file."),
    ] = None,
    lift: Annotated[
        bool, typer.Option("--lift", help="End the claim's correction. Its next check is judged afresh.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show the corrections in force.")] = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Correct a verdict with evidence, or with your own ruling.

    The correction is a new round, and bears on each later round of this operator until you lift it. In a
    committee of several operators, this writes a signature for `verifyme committee relay`.
    """
    if (listing or lift) and (note is not None or evidence or answer or out):
        raise InputError("--list and --lift make no correction. Leave out the other options.")
    if listing == (claim is not None) or (listing and lift):
        raise InputError('Give either a claim, as in verifyme correct "CLAIM" --note "WHY", or --list.')

    from oracle.cli import correcting

    if claim is None:
        correcting.list_corrections(config, json=json)
    elif lift:
        correcting.lift_correction(claim, config, json=json)
    elif note is None:
        raise InputError("A correction needs --note TEXT. Say what was wrong: readers will see it.")
    else:
        raise typer.Exit(correcting.correct(claim, note, evidence or [], answer, out, config, json=json))
