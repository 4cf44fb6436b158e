"""`verifyme show`: a verdict as the chain has it."""

from typing import Annotated

import typer

from oracle.cli import options
from oracle.cli.asking import request_json, request_lines
from oracle.cli.output import emit, print_field, say


def show(
    claim: Annotated[str, typer.Argument(metavar="CLAIM|HASH", help="The claim, or its query hash.")],
    round: Annotated[
        int | None, typer.Option("--round", min=1, max=2**32 - 1, help="An earlier round.")
    ] = None,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Read a verdict from the chain. Needs no key. Exit 1 if there is none."""
    from oracle.cli.verdicts import outcome_json, print_outcome
    from oracle.config.settings import load_config
    from oracle.wiring.lookup import look_up

    found = look_up(*load_config(config), claim, round)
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
    if outcome is None:
        raise typer.Exit(1)
