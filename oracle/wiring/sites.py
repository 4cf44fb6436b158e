"""The audit of a site's verdict, which needs no deployment file, no key and no ledger."""

from contextlib import closing

from oracle.chain import networks
from oracle.chain.contract import CONSUMER, Contract, RevertedError
from oracle.chain.deployment import Deployment, parse_address
from oracle.chain.node import Node
from oracle.chain.reader import ChainReader
from oracle.committee.findings import Audit
from oracle.committee.sites import PageAddress, Shown, audit_site, audit_site_alone, read_site, refuted
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.errors import InputError
from oracle.core.ports import Panel
from oracle.wiring.chain import open_node as open_node
from oracle.wiring.chain import read_chain
from oracle.wiring.committee import build_rejudge


def audit_page(
    settings: Settings,
    env: Environment,
    page: PageAddress,
    *,
    is_node_named: bool,
    panel: Panel | None = None,
) -> Audit:
    """`is_node_named` tells that `chain.rpc_url` was given for this very page."""
    shown, rejudge = read_site(page), build_rejudge(settings, panel)
    chain_id = shown.settlement.chain_id
    if chain_id == networks.EMBEDDED_CHAIN_ID and not is_node_named:
        with closing(read_chain(settings, env)) as own:
            if isinstance(own, ChainReader) and _holds(own, shown):
                return audit_site(own, shown, rejudge)
        return audit_site_alone(shown)
    if settings.chain.rpc_url is None:
        name = networks.chain_name(chain_id)
        raise InputError(f"This verdict is on {name}. Add --rpc-url with the URL of a node that you trust.")
    with closing(open_node(settings.chain, chain_id)) as node:
        if (deployment := _deployment_at(node, shown.settlement.consumer)) is None:
            place = f"{shown.settlement.consumer} on {networks.chain_name(chain_id)}"
            return refuted(shown, f"The site names the contract {place}, which holds no verdicts.")
        return audit_site(ChainReader(node, deployment), shown, rejudge)


def _holds(own: ChainReader, shown: Shown) -> bool:
    """Whether this machine's chain is the site's. Every embedded chain has the same id and addresses."""
    copy = shown.settlement
    ours = own.read(copy.query_hash, copy.round) if own.chain_id == copy.chain_id else None
    return ours is not None and (ours.tx_hash == copy.tx_hash or bool({*ours.votes} & {*copy.votes}))


def _deployment_at(node: Node, address: str) -> Deployment | None:
    """A consumer names its committee, unless it listens to Chainlink."""
    consumer = Contract(CONSUMER, parse_address(address, "The site's contract"), node.call)
    try:
        if not node.call(consumer.call("forwarder"), None):
            return None
        forwarder, owner = consumer.read("forwarder"), consumer.read("workflowOwner")
    except RevertedError:
        return None
    return Deployment(node.chain_id, consumer.address, None if int(owner, 16) else forwarder)
