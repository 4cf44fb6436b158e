"""Builds the chain client from `[chain]`. The embedded chain differs from others only in its provider."""

import json
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from eth_account.signers.local import LocalAccount
from filelock import FileLock

from oracle.chain import keys, networks
from oracle.chain.client import ChainClient, ensure_writable
from oracle.chain.deployer import deploy
from oracle.chain.deployment import Deployment, parse_deployment
from oracle.chain.node import Node
from oracle.chain.plans import CommitteePlan, Plan
from oracle.chain.reader import ChainReader
from oracle.chain.sender import Sender
from oracle.chain.undeployed import NoDeploymentError, UndeployedChain
from oracle.chain.wallet import FeeLimits, Wallet
from oracle.chain.watcher import WaitTimes
from oracle.config.chain import ChainSettings
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError
from oracle.files import explained_write_errors, read_bytes, read_text, write_durably
from oracle.ledger import Ledger
from oracle.ledger.transactions import Transactions
from oracle.ledger.verdicts import Verdicts
from oracle.redaction import host_of
from oracle.wiring.ledger import recall_round

if TYPE_CHECKING:
    from oracle.chain.embedded import EmbeddedProvider


def open_chain(settings: Settings, env: Environment, ledger: Ledger) -> ChainClient:
    """A client that can sign. The embedded chain gets its key and its contracts on first use."""
    chain = settings.chain
    if chain.rpc_url is None:
        return _open_embedded(chain, env, ledger)
    node, deployment = _connect(chain, env)
    ensure_writable(deployment)
    sender = _sender(chain, node, load_account(chain, env), ledger)
    client = ChainClient(sender, deployment, _explorer(chain, deployment))
    client.recall = Verdicts(ledger).recall
    return client


def open_worker_chain(settings: Settings, env: Environment, ledger: Ledger) -> ChainClient | UndeployedChain:
    """A worker that serves reality.eth and no feed can do without contracts of our own."""
    try:
        return open_chain(settings, env, ledger)
    except NoDeploymentError as missing:
        if settings.reality is None or settings.feed:
            raise
        chain, node = settings.chain, open_node(settings.chain)
        sender = _sender(chain, node, load_account(chain, env), ledger)
        return UndeployedChain(
            sender, chain.explorer_url or networks.known_explorer(node.chain_id), str(missing)
        )


def read_chain(settings: Settings, env: Environment) -> ChainReader | networks.UnusedChain:
    """A client that needs no key and no ledger."""
    chain = settings.chain
    if chain.rpc_url is not None:
        node, deployment = _connect(chain, env)
        reader = ChainReader(node, deployment, _explorer(chain, deployment))
        reader.recall = partial(recall_round, settings, env)
        return reader
    if (path := _embedded_path(chain, env)).exists():
        provider = _embedded_provider(path)
        if found := _embedded_deployment(provider):
            return ChainReader(Node(provider, found.chain_id), found)
        provider.close()
    return networks.UnusedChain()


def deploy_contracts(
    settings: Settings, env: Environment, ledger: Ledger, plan: Plan, *, force: bool = False
) -> tuple[ChainReader, Path]:
    """Deploy on the chain at `rpc_url`. With `force`, an earlier file is kept beside the new one."""
    chain = settings.chain
    node = open_node(chain)
    path = deployment_path(chain, env, node)
    sender = _sender(chain, node, load_account(chain, env), ledger)

    def save(deployment: Deployment) -> None:
        if path.exists():
            names = (path.with_name(f"{path.name}.{number}.old") for number in range(1, 10**6))
            write_durably(next(name for name in names if not name.exists()), read_bytes(path))
        write_durably(path, json.dumps(deployment.as_json(), indent=2).encode() + b"\n")

    with ledger.lock("deployment"):
        if path.is_dir():
            raise ConfigError(f"{path} is a folder. Set chain.deployment to a file in it.")
        if path.exists() and not force:
            raise ConfigError(
                f"{path} exists already. Set chain.deployment to a new file, or add --force to replace it."
            )
        # Find out that the file cannot be written before the gas is spent.
        probe = path.with_name(f".{path.name}.probe")
        write_durably(probe, b"\n")
        probe.unlink()
        deployment = deploy(sender, plan, save)
    return ChainReader(node, deployment, _explorer(chain, deployment)), path


def deployment_path(chain: ChainSettings, env: Environment, node: Node) -> Path:
    return chain.deployment or env.home / "deployments" / f"{node.chain_id}.json"


def load_account(chain: ChainSettings, env: Environment) -> LocalAccount:
    """The key for a chain at an RPC URL."""
    key = env.secret(keys.KEY_VARIABLE)
    if chain.keystore:
        return keys.account_from_keystore(chain.keystore, env.secret(keys.PASSWORD_VARIABLE))
    if key is None:
        raise ConfigError(
            f"There is no key to sign with. Set {keys.KEY_VARIABLE}, or chain.keystore to a keystore file."
        )
    return keys.account_from_key(key)


def open_node(chain: ChainSettings, chain_id: int | None = None) -> Node:
    from oracle.chain.rpc import FailoverProvider

    urls = chain.rpc_url or ()
    provider = FailoverProvider(urls, chain_id, chain.rpc_timeout.total_seconds())
    return Node(provider, chain_id, ", ".join(dict.fromkeys(map(host_of, urls))))


def _connect(chain: ChainSettings, env: Environment) -> tuple[Node, Deployment]:
    path = chain.deployment
    if path is None or not path.exists():
        with closing(open_node(chain)) as node:
            name, path = networks.chain_name(node.chain_id), deployment_path(chain, env, node)
        if not path.exists():
            raise NoDeploymentError(
                f"There is no deployment file {path} for {name}. "
                "Run `verifyme deploy`, or set chain.deployment to your committee's file."
            )
    deployment = parse_deployment(read_text(path), str(path))
    return open_node(chain, deployment.chain_id), deployment


def _explorer(chain: ChainSettings, deployment: Deployment) -> str | None:
    return chain.explorer_url or networks.known_explorer(deployment.chain_id)


def _sender(chain: ChainSettings, node: Node, account: LocalAccount, ledger: Ledger) -> Sender:
    embedded, development = node.host is None, networks.is_development(node.chain_id)
    if embedded:
        # Its ether is free and its blocks are final.
        chain = ChainSettings()
    daily = chain.max_daily_fees_eth
    limits = FeeLimits(round(chain.max_fee_gwei * 10**9), None if daily is None else round(daily * 10**18))
    replace_after = chain.replace_after.total_seconds() if chain.replace_after else None
    times = WaitTimes(
        confirmations=chain.confirmations or (1 if development else 2),
        poll_seconds=0.2 if development else 3,
        replace_after_seconds=replace_after or (5 if development else 45),
        timeout_seconds=chain.confirm_timeout.total_seconds(),
    )

    def open_journal() -> Transactions:
        return Transactions(ledger, node.network, account.address, play_money=embedded)

    return Sender(Wallet(node, account, open_journal, limits), times)


def _embedded_path(chain: ChainSettings, env: Environment) -> Path:
    if chain.deployment or chain.keystore:
        key = "deployment" if chain.deployment else "keystore"
        raise ConfigError(
            f"chain.{key} is set, but chain.rpc_url is not. "
            f"Add it, or remove chain.{key} to use the embedded chain."
        )
    return env.home / "chain" / "chain.db"


def _embedded_provider(path: Path) -> "EmbeddedProvider":
    from oracle.chain.embedded import EmbeddedProvider

    return EmbeddedProvider(path)


def _embedded_deployment(provider: "EmbeddedProvider") -> Deployment | None:
    with provider.store.transaction():
        text = provider.store.fact("deployment")
    return parse_deployment(text, str(provider.store.path)) if text else None


def _open_embedded(chain: ChainSettings, env: Environment, ledger: Ledger) -> ChainClient:
    path = _embedded_path(chain, env)
    provider = _embedded_provider(path)
    sender = _sender(chain, Node(provider, networks.EMBEDDED_CHAIN_ID), provider.account, ledger)

    def save(deployment: Deployment) -> None:
        with provider.store.transaction(write=True):
            provider.store.add_fact("deployment", json.dumps(deployment.as_json()))

    deployment = _embedded_deployment(provider)
    if deployment is None:
        with explained_write_errors(path), FileLock(f"{path}.deploy.lock"):
            deployment = _embedded_deployment(provider) or deploy(sender, CommitteePlan(), save)
    return ChainClient(sender, deployment)
