"""`verifyme show`: a verdict as the chain has it."""

from typing import Annotated

import typer

from oracle.cli import options


def show(
    claim: Annotated[str, typer.Argument(metavar="CLAIM|HASH", help="The claim, or its query hash.")],
    round: Annotated[
        int | None, typer.Option("--round", min=1, max=2**32 - 1, help="An earlier round.")
    ] = None,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Read a verdict from the chain. Needs no key. Exit 1 if there is none."""
    from oracle.chain.reader import ChainReader
    from oracle.chain.requests import RequestReader
    from oracle.cli.asking import request_json, request_lines
    from oracle.cli.output import emit, say
    from oracle.cli.verdicts import outcome_json, print_field, print_outcome
    from oracle.config.settings import load_config
    from oracle.core.claim import parse_claim_or_hash
    from oracle.core.request import Status, flaw_in
    from oracle.wiring.chain import read_chain
    from oracle.wiring.ledger import with_own_record

    text, query_hash = parse_claim_or_hash(claim)
    settings, env = load_config(config)
    chain = read_chain(settings, env)
    settlement = chain.read(query_hash, round)
    request = None
    if isinstance(chain, ChainReader) and chain.committee:
        latest = RequestReader(chain.node, chain.committee).latest_for(query_hash)
        # A claim that was requested has its text on chain.
        text = text or (latest.text.decode() if latest and not flaw_in(latest.text) else None)
        request = latest if latest and latest.status is not Status.SETTLED and round is None else None
    asked = {"request": request_json(request) if request else None}
    if settlement is None:
        if json:
            emit({"claim": text, "query_hash": query_hash, "answer": None, "settlement": None} | asked)
        else:
            what = f"no round {round}" if round else "no verdict"
            advice = "" if request else " To settle one, run verifyme check."
            say(f"There is {what} for this claim on {chain.name}.{advice}")
            print_field("Request", *(request_lines(request) if request else ()))
        raise typer.Exit(1)

    outcome, text = with_own_record(settings, env, chain.scope, settlement, text)
    if json:
        emit(outcome_json(outcome) | {"claim": text} | asked)
    else:
        print_outcome(outcome, chain_name=chain.name, tx_url=chain.tx_url(settlement.tx_hash))
        print_field("Request", *(request_lines(request) if request else ()))
