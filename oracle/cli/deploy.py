"""`verifyme deploy`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli.options import Config, Json
from oracle.cli.output import emit, note, say
from oracle.core.errors import InputError

if TYPE_CHECKING:
    from oracle.chain.plans import Plan
    from oracle.chain.reader import ChainReader
    from oracle.config.settings import Settings


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def deploy(
    operator: Annotated[
        list[str] | None,
        _option("ADDRESS", "Make this address an operator. Repeat it for up to 31. Default: this key alone."),
    ] = None,
    quorum: Annotated[
        int | None,
        _option(
            "N",
            "How many of the n operators must agree, which must be more than half. Default: n - "
            "floor((n - 1) / 3).",
        ),
    ] = None,
    owner: Annotated[
        str | None, _option("ADDRESS", "The address that may propose other operators. Default: this key.")
    ] = None,
    voting_window: Annotated[
        str | None, _option("TIME", "How long a poll stays open, and a signed vote stays valid. Default: 1h.")
    ] = None,
    cooldown: Annotated[
        str | None,
        _option(
            "TIME", "How long after a verdict or a deadlock the claim's next poll can open. Default: 1h."
        ),
    ] = None,
    governance_delay: Annotated[
        str | None, _option("TIME", "How long a change of operators waits in public. Default: 2d.")
    ] = None,
    forwarder: Annotated[
        str | None, _option("ADDRESS", "Deploy behind this Chainlink forwarder, with no committee.")
    ] = None,
    workflow_owner: Annotated[
        str | None, _option("ADDRESS", "With --forwarder, accept reports only from this owner's workflows.")
    ] = None,
    rpc_url: Annotated[
        str | None, _option("URL", "Deploy through this RPC server. Default: chain.rpc_url.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the deployment file, keeping the old one beside it.")
    ] = False,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Deploy the contracts, and write the deployment file.

    The voting window, the cooldown and the governance delay can never be changed afterwards. Deploying
    is one transaction. If the command is cut off, run it again: it waits for that transaction and pays
    for no other.
    """
    from oracle.chain.plans import CommitteePlan
    from oracle.config.settings import load_config
    from oracle.wiring.chain import deploy_contracts, open_chain
    from oracle.wiring.ledger import open_ledger

    times = {"voting_window": voting_window, "cooldown": cooldown, "governance_delay": governance_delay}
    plan = _plan(operator or [], quorum, owner, times, forwarder, workflow_owner)
    configured, env = load_config(config)
    settings = _with_rpc_url(configured, rpc_url) if rpc_url is not None else configured
    if settings.chain.rpc_url is None and (force or plan != CommitteePlan()):
        raise InputError(
            "The embedded chain deploys itself, with its own key as the one operator. "
            "Name another chain with --rpc-url or chain.rpc_url."
        )
    chain: ChainReader
    with closing(open_ledger(settings, env)) as ledger:
        if settings.chain.rpc_url is None:
            chain, path = open_chain(settings, env, ledger), None
        else:
            chain, path = deploy_contracts(settings, env, ledger, plan, force=force)
    with closing(chain):
        _report(chain, path, as_json)
        if isinstance(plan, CommitteePlan) and not chain.is_development:
            _warn_of_hot_owner(chain)
    if path and configured.chain.rpc_url is None:
        note("To use it, set rpc_url to the same URL under [chain] in verifyme.toml.")


def _plan(
    operators: list[str],
    quorum: int | None,
    owner: str | None,
    times: dict[str, str | None],
    forwarder: str | None,
    workflow_owner: str | None,
) -> "Plan":
    from oracle.chain.deployment import parse_address
    from oracle.chain.plans import ChainlinkPlan, CommitteePlan
    from oracle.config.base import parse_duration

    durations = {}
    for name, text in times.items():
        if text is not None:
            try:
                durations[name] = parse_duration(text)
            except (ValueError, OverflowError):
                option = "--" + name.replace("_", "-")
                raise InputError(f'{option} is not a duration. Write one such as "30m" or "2d".') from None
    if forwarder is None and workflow_owner is None:
        return CommitteePlan(
            tuple(parse_address(text, "--operator") for text in operators),
            quorum,
            None if owner is None else parse_address(owner, "--owner"),
            **durations,
        )
    if forwarder is None or workflow_owner is None:
        raise InputError(
            "--forwarder and --workflow-owner go together. Give both: with no owner named, "
            "any Chainlink workflow could write to the consumer."
        )
    if operators or quorum is not None or owner is not None or durations:
        raise InputError("A deployment with --forwarder has no committee. Leave out the committee's options.")
    return ChainlinkPlan(
        parse_address(forwarder, "--forwarder"), parse_address(workflow_owner, "--workflow-owner")
    )


def _with_rpc_url(settings: "Settings", url: str) -> "Settings":
    from oracle.config.chain import ChainSettings

    try:
        urls = ChainSettings.model_validate({"rpc_url": url}).rpc_url
    except ValueError:
        raise InputError("--rpc-url is not a URL. Write one that starts with http:// or https://.") from None
    return settings.model_copy(update={"chain": settings.chain.model_copy(update={"rpc_url": urls})})


def _report(chain: "ChainReader", path: Path | None, as_json: bool) -> None:
    deployment = chain.deployment
    members = chain.committee.membership() if chain.committee else None
    if as_json:
        seats: dict[str, Any] = {}
        if members:
            spare = len(members.operators) - members.quorum
            seats = {"operators": members.operators, "quorum": members.quorum, "may_be_down": spare}
        emit({**deployment.as_json(), **seats, "path": str(path) if path else None})
        return
    say((f"Deployed on {chain.name}.", "bold"))
    rows = {
        "Consumer": deployment.consumer,
        "Committee": deployment.committee,
        "Operators": members and ", ".join(members.operators),
        "Quorum": members and f"{members.quorum} of {len(members.operators)}",
        "Outages": members and may_be_down(len(members.operators), members.quorum),
        "Forwarder": deployment.forwarder,
        "Workflow owner": deployment.workflow_owner,
        "Transaction": deployment.tx_hash and (chain.tx_url(deployment.tx_hash) or deployment.tx_hash),
        "File": path,
    }
    for label, value in rows.items():
        if value:
            say((f"{label:<16}", "dim"), str(value))


def may_be_down(size: int, quorum: int) -> str:
    spare = size - quorum
    return f"{spare} operator{'s' * (spare > 1)} may be down" if spare else "no operator may be down"


def _warn_of_hot_owner(chain: "ChainReader") -> None:
    committee = chain.committee
    if committee and (owner := committee.contract.read("owner")) in committee.membership().operators:
        note(
            f"Warning: the owner {owner} is also an operator, so its key lives on a running server. Whoever "
            "steals it can replace every operator. Hand the committee to a key that is kept offline, "
            "or to a multisig: `verifyme committee transfer-ownership ADDRESS`.",
            "yellow",
        )
