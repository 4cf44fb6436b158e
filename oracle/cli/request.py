"""`verifyme request`: ask the committee, on chain."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import options
from oracle.cli.asking import request_json, request_lines, signing_chain, unsettled_code
from oracle.cli.output import emit, note, print_field
from oracle.core.claim import Claim
from oracle.core.errors import InputError, OutageError
from oracle.core.request import Request, Status, ensure_judgeable

if TYPE_CHECKING:
    from oracle.chain.client import ChainClient

_AMOUNT = re.compile(r"(\d+\.?\d*|\.\d+)\s*(eth|ether|gwei|wei)?", re.ASCII)
_DECIMALS = {"gwei": 9, "wei": 0}
_LONGEST_WAIT_SECONDS = 3652 * 86400


def request(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="The statement to check, in quotes.")],
    fee: Annotated[
        str,
        typer.Option(
            "--fee",
            metavar="ETH",
            help="Pay the operators this much, such as 0.001 or 500gwei. It is refunded unless a poll "
            "settles the request.",
        ),
    ] = "0",
    not_before: Annotated[
        str | None,
        typer.Option(
            "--not-before",
            metavar="TIME",
            help='Accept only a verdict that was begun at or after this time. Write "now", a delay '
            "such as 2h, or 2027-01-31T12:00Z. Without it, a standing TRUE or FALSE answers at "
            "once.",
        ),
    ] = None,
    wait: Annotated[
        bool,
        typer.Option(
            "--wait",
            help="Wait until the request has ended. If no worker advances it, this key pays to do so. "
            "Exit with 75 if it expires or deadlocks, and with 2 if the text is declined.",
        ),
    ] = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Ask the committee about a claim, on chain.

    Any funded key can ask, and the claim becomes public for good. If the command is cut off before it
    prints the request's id, run it again: it pays no second fee.
    """

    asked, fee_wei, earliest = Claim(claim), _wei(fee), _earliest(not_before)
    ensure_judgeable(asked)
    with signing_chain(config) as chain:
        # Until the request is reported, the same command takes up its transaction and pays no second fee.
        key = f"request {chain.scope} {asked.query_hash} {fee_wei} {not_before}"
        now = chain.node.now()
        if earliest(now) > now + _LONGEST_WAIT_SECONDS:
            raise InputError("--not-before is over ten years ahead. Name an earlier time.")
        receipt = chain.requests.publish(asked, fee_wei=fee_wei, not_before=earliest(now), key=key)
        made = chain.requests.made_by(receipt)
        if wait and not made.status.is_final:
            note(f"Request {made.id} is on {chain.name}. Waiting for the operators' `verifyme run`.")
            chain.sender.forget(key)
            made = _wait_for(chain, made)
        _report(chain, made, receipt.tx_hash, json)
        chain.sender.forget(key)
    raise typer.Exit(unsettled_code(made) if made.status.is_lapse else 0)


def _wei(text: str) -> int:
    if match := _AMOUNT.fullmatch(text.strip().lower()):
        wei = Decimal(match[1]).scaleb(_DECIMALS.get(match[2], 18))
        if wei == int(wei) < 2**96:
            return int(wei)
    raise InputError("--fee is not an amount that can be paid. Write ETH, such as 0.001, or 500gwei.")


def _earliest(text: str | None) -> Callable[[int], int]:
    """From the chain's present time to the one that was meant."""
    from oracle.config.base import parse_duration

    text = (text or "0").strip()
    try:
        if text.lower() == "now":
            return lambda now: now
        if re.fullmatch(r"0|\d{9,}", text):
            seconds = int(text)
        elif text[-1:] in tuple("smhd"):
            delay = parse_duration(text)
            return lambda now: now + int(delay.total_seconds())
        else:
            moment = datetime.fromisoformat(text)
            seconds = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        raise InputError('--not-before is not a time. Write "now", "2h" or "2027-01-31T12:00Z".') from None
    return lambda now: max(0, seconds)


def _wait_for(chain: "ChainClient", made: Request) -> Request:
    while not made.status.is_final:
        time.sleep(0.25 if chain.is_development else 6)
        try:
            made = chain.requests.refreshed(made)
        except OutageError as error:
            note(str(error), "yellow")
            time.sleep(5)
    return made


def _report(chain: "ChainClient", made: Request, tx_hash: str, json: bool) -> None:
    from oracle.cli.verdicts import outcome_json, print_outcome
    from oracle.core.job import Outcome

    claim = Claim(made.text.decode())
    settlement = chain.read(made.query_hash, made.round) if made.status is Status.SETTLED else None
    outcome = settlement and Outcome.settled(claim, settlement, None, None, reused=not made.poll)
    if json:
        verdict = outcome_json(outcome) if outcome else {"answer": None, "settlement": None}
        emit(verdict | request_json(made) | {"tx_hash": tx_hash})
        return
    if outcome:
        print_outcome(outcome, chain)
    else:
        print_field("Claim", claim.text)
    print_field("Request", *request_lines(made), f"transaction {chain.tx_url(tx_hash) or tx_hash}")
    if not made.status.is_final:
        note(f"Operators answer with `verifyme run`. Follow it with `verifyme committee requests {made.id}`.")
    elif outcome and outcome.reused:
        note("For a new round, add --not-before now.")
