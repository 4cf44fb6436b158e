"""`verifyme show`: a verdict as the chain has it."""

from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import options
from oracle.cli.asking import request_json, request_lines
from oracle.cli.output import emit, print_field, say

if TYPE_CHECKING:
    from oracle.wiring.lookup import Found


def show(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM|HASH", help="The claim, or its query or transaction hash.")
    ],
    round: Annotated[
        int | None,
        typer.Option("--round", min=1, max=2**32 - 1, help="Show this round instead of the latest."),
    ] = None,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Read a verdict from the chain.

    This needs no key. It adds the ballots and quotes if this machine has the record, and exits with 1
    if there is no verdict.
    """
    from oracle.config.settings import load_config
    from oracle.wiring.lookup import look_up_all

    every = look_up_all(*load_config(config), claim, round)
    for place, found in enumerate(every):
        if place and not json:
            say()
        _print(found, round, json)
    if not any(found.outcome for found in every):
        raise typer.Exit(1)


def _print(found: "Found", round: int | None, json: bool) -> None:
    from oracle.cli.verdicts import outcome_json, print_outcome

    outcome, request = found.outcome, found.request
    if json:
        verdict = outcome_json(outcome) if outcome else {"answer": None, "settlement": None}
        asked = request_json(request) if request else None
        emit(verdict | {"claim": found.text, "query_hash": found.query_hash, "request": asked})
    else:
        if outcome:
            print_outcome(outcome, found.chain)
        else:
            what = f"no round {round}" if round else "no verdict"
            advice = "" if request else " To settle one, run verifyme check."
            say(f"There is {what} for this claim on {found.chain.name}.{advice}")
        print_field("Request", *(request_lines(request) if request else ()))
