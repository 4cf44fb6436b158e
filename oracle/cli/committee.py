"""`verifyme committee`: its operators, its owner, its requests and its money."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.chain.networks import UnusedChain, ether
from oracle.cli.asking import iso_time, request_json, request_lines, signing_chain, time_text
from oracle.cli.deploy import may_be_down
from oracle.cli.options import Config, Json
from oracle.cli.output import emit, note, print_field, say, show
from oracle.core.errors import ConfigError, InputError
from oracle.core.text import one_line

if TYPE_CHECKING:
    from oracle.chain.client import ChainClient
    from oracle.chain.committee import Committee
    from oracle.chain.node import Node, Receipt

app = typer.Typer(no_args_is_help=True, help="Manage the committee's operators, owner, requests and fees.")

RequestId = Annotated[int, typer.Argument(metavar="ID", min=1, max=2**63, help="The request's id.")]


@app.command("show")
def show_committee(json: Json = False, config: Config = None) -> None:
    """Show the operators, quorum, owner and proposal.

    This needs no key.
    """
    with _reading(config) as (_, committee):
        _report(committee, json)


@app.command()
def requests(
    ids: Annotated[
        list[int] | None,
        typer.Argument(metavar="[ID]...", min=1, max=2**63, help="List only these requests."),
    ] = None,
    pending: Annotated[
        bool, typer.Option("--pending", help="List only the requests that are not closed.")
    ] = False,
    limit: Annotated[int, typer.Option("--limit", min=1, help="List this many of the latest requests.")] = 20,
    json: Json = False,
    config: Config = None,
) -> None:
    """List requests with their status and votes.

    This needs no key.
    """
    from oracle.chain.requests import RequestReader

    with _reading(config) as (node, committee):
        reader = RequestReader(node, committee)
        numbers = ids or (reader.pending_ids() if pending else range(1, reader.count() + 1))[-limit:]
        for number in numbers:
            if (request := reader.request(number)) is None:
                raise InputError(
                    f"There is no request {number}. List them with `verifyme committee requests`."
                )
            reversal = reader.reversal_of(request)
            if json:
                emit(request_json(request) | {"reversed": reversal and reversal._asdict()})
            else:
                first, *rest = request_lines(request)
                if reversal:
                    was, latest, answer = reversal
                    rest.insert(0, f"reversed: its result stays {was}, but round {latest} says {answer}")
                print_field(
                    "Request", first, f"“{one_line(request.text.decode(errors='replace'), 200)}”", *rest
                )
        if not numbers:
            note(f"There are no {'pending ' * pending}requests.")


@app.command()
def propose(
    add: Annotated[
        list[str] | None, typer.Option(metavar="ADDRESS", help="Add this operator. Repeat it for several.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="ADDRESS", help="Remove this operator. Repeat it for several.")
    ] = None,
    quorum: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="How many of the n operators must agree. Default: n - floor((n - 1) / 3)."
        ),
    ] = None,
    json: Json = False,
    config: Config = None,
) -> None:
    """As the owner, propose other operators or another quorum.

    This replaces any earlier proposal, and starts the governance delay again.
    """
    from oracle.chain.deployment import parse_address
    from oracle.committee import governance

    if not add and not remove and quorum is None:
        raise InputError("There is nothing to propose. Give --add, --remove or --quorum.")
    added = [parse_address(text, "--add") for text in add or ()]
    removed = [parse_address(text, "--remove") for text in remove or ()]
    with _governing(config) as chain:
        receipt = governance.propose(chain, added, removed, quorum)
        _report(chain.committee, json, receipt)


@app.command()
def apply(json: Json = False, config: Config = None) -> None:
    """Put the proposal into force, once its delay has passed.

    Anyone may do this, at any moment after the delay. Workers do not do it.
    """
    from oracle.committee import governance

    with _governing(config) as chain:
        _report(chain.committee, json, governance.apply(chain))


@app.command()
def cancel(json: Json = False, config: Config = None) -> None:
    """As the owner, withdraw the proposal."""
    _change(config, json, "cancelProposal")


@app.command("transfer-ownership")
def transfer_ownership(
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="The new owner.")],
    json: Json = False,
    config: Config = None,
) -> None:
    """As the owner, offer the committee to a new owner.

    The new owner then runs `verifyme committee accept-ownership`.
    """
    from oracle.chain.deployment import parse_address

    _change(config, json, "transferOwnership", parse_address(address, "The new owner"))


@app.command("accept-ownership")
def accept_ownership(json: Json = False, config: Config = None) -> None:
    """As the new owner, accept the committee."""
    _change(config, json, "acceptOwnership")


@app.command()
def relay(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="The files that `verifyme correct` wrote for the operators."),
    ],
    json: Json = False,
    config: Config = None,
) -> None:
    """Settle a correction that a quorum has signed. Any funded key can do this."""
    from oracle.cli.correcting import relay_correction

    relay_correction(files, config, json=json)


@app.command("publish-url")
def publish_url(
    url: Annotated[
        str,
        typer.Argument(
            metavar="URL",
            help='Audits will fetch records from URL/RECORD_HASH. Give "" to withdraw the address.',
        ),
    ],
    json: Json = False,
    config: Config = None,
) -> None:
    """As an operator, publish where your records are served."""
    if url and not re.fullmatch(r"https?://[^/@?#\s]+(/[^?#\s]*)?", url):
        raise InputError(
            "This URL is not fit to be public, or to have a record's hash added. "
            "Write one such as https://example.org/records, with no password and no query."
        )
    _change(config, json, "publishRecordsUrl", url)


@app.command()
def withdraw(
    to: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the money to this address. Default: this key.")
    ] = None,
    json: Json = False,
    config: Config = None,
) -> None:
    """Withdraw all of this key's fees and refunds."""
    from oracle.chain.deployment import parse_address
    from oracle.committee import governance

    recipient = None if to is None else parse_address(to, "--to")
    with signing_chain(config) as chain:
        recipient = recipient or chain.address
        fees_wei, refunds_wei = governance.withdraw(chain, recipient)
    if json:
        emit({"to": recipient, "fees_wei": fees_wei, "refunds_wei": refunds_wei})
    elif fees_wei or refunds_wei:
        say(f"Sent {ether(fees_wei)} of fees and {ether(refunds_wei)} of refunds to {recipient}.")
    else:
        say(f"The committee owes {chain.address} nothing.")


@app.command()
def advance(
    ids: Annotated[
        list[int] | None,
        typer.Argument(
            metavar="[ID]...", min=1, max=2**63, help="Advance only these requests. Default: all."
        ),
    ] = None,
    json: Json = False,
    config: Config = None,
) -> None:
    """Open the polls that are due, and close ended requests.

    Anyone may do this. This key pays for the requests' callbacks.
    """
    with signing_chain(config) as chain:
        chosen = dict.fromkeys(ids) if ids else chain.requests.pending_ids()
        advanced = chain.requests.advance(chain.requests.each(chosen))
    text = f"Advanced: {', '.join(map(str, advanced))}." if advanced else "No request is due."
    show(json, {"advanced": advanced}, text)


@app.command("cancel-request")
def cancel_request(request_id: RequestId, json: Json = False, config: Config = None) -> None:
    """Withdraw your request before its poll opens.

    Then take its fee back with `verifyme committee withdraw`.
    """
    from oracle.committee import governance

    with signing_chain(config) as chain:
        governance.send(chain, "cancel", request_id)
    requests([request_id], json=json, config=config)


@contextmanager
def _reading(config: Path | None) -> Iterator[tuple["Node", "Committee"]]:
    from oracle.config.settings import load_config
    from oracle.wiring.chain import read_chain

    with closing(read_chain(*load_config(config))) as chain:
        if isinstance(chain, UnusedChain):
            raise ConfigError("There is no committee yet. Run `verifyme deploy`, or set chain.rpc_url.")
        if chain.committee is None:
            raise ConfigError(
                "This deployment is behind Chainlink, and has no committee. Use `verifyme show`."
            )
        yield chain.node, chain.committee


@contextmanager
def _governing(config: Path | None) -> Iterator["ChainClient"]:

    with signing_chain(config) as chain:
        if chain.host is None:
            raise ConfigError("No one else can reach the embedded chain. Set chain.rpc_url to a shared one.")
        yield chain


def _change(config: Path | None, json: bool, function: str, *arguments: object) -> None:
    from oracle.committee import governance

    with _governing(config) as chain:
        receipt = governance.send(chain, function, *arguments)
        _report(chain.committee, json, receipt)


def _report(committee: "Committee", json: bool, receipt: "Receipt | None" = None) -> None:
    from oracle.committee.governance import read_standing

    standing = read_standing(committee)
    proposal = standing.proposal
    if json:
        fields: dict[str, Any] = asdict(standing) | ({"tx_hash": receipt.tx_hash} if receipt else {})
        if proposal:
            fields["proposal"]["ready_at"] = iso_time(proposal.ready_at)
        emit(fields)
        return
    print_field("Contract", standing.committee)
    size = len(standing.operators)
    print_field(
        "Quorum",
        f"{standing.quorum} of {size}, in epoch {standing.epoch}",
        may_be_down(size, standing.quorum),
    )
    print_field(
        "Operators",
        *(
            f"{o.address}  {ether(o.fees_wei)} owed  {o.records_url or ''}".rstrip()
            for o in standing.operators
        ),
    )
    offer = f"offered to {standing.pending_owner}" if standing.pending_owner else ""
    print_field("Owner", standing.owner or "none: the operators can never change", offer)
    print_field(
        "Times",
        f"voting window {timedelta(seconds=standing.voting_window_seconds)}",
        f"cooldown {timedelta(seconds=standing.cooldown_seconds)}",
        f"governance delay {timedelta(seconds=standing.governance_delay_seconds)}",
    )
    if proposal:
        ready = f"anyone can run `verifyme committee apply` from {time_text(proposal.ready_at)} on"
        quorum = f"quorum {proposal.quorum}: {may_be_down(len(proposal.operators), proposal.quorum)}"
        print_field("Proposed", *proposal.operators, quorum, ready)
    print_field("Sent", receipt.tx_hash if receipt else "")
