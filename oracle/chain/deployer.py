"""Puts the contracts on a chain, in one transaction."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from oracle.chain.contract import COMMITTEE, CONSUMER, Contract, ContractCall, creation
from oracle.chain.deployment import Deployment
from oracle.chain.networks import chain_name
from oracle.chain.plans import ChainlinkPlan, Plan
from oracle.chain.sender import Sender
from oracle.core.claim import keccak_hex
from oracle.core.errors import InputError, OutageError


def deploy(sender: Sender, plan: Plan, save: Callable[[Deployment], None]) -> Deployment:
    """Until `save` has returned, a repeat of the same plan takes up the first one's transaction."""
    node = sender.wallet.node
    if isinstance(plan, ChainlinkPlan) and not node.has_code(plan.forwarder):
        raise InputError(
            f"There is no contract at {plan.forwarder} on {chain_name(node.chain_id)}. "
            "Give the address of Chainlink's forwarder on this chain."
        )
    call = _creation(plan, sender.wallet.address)
    key = f"deploy {keccak_hex(call.data)}"
    receipt = sender.transact(call, key)
    address = receipt.contract_address
    if address is None or not node.has_code(address):
        raise OutageError(f"The node does not show the contract of {receipt.tx_hash} yet. Run this again.")
    deployment = Deployment(
        chain_id=node.chain_id,
        consumer=address,
        committee=None,
        block_number=receipt.block_number,
        tx_hash=receipt.tx_hash,
        salt=secrets.token_hex(8),
    )
    if isinstance(plan, ChainlinkPlan):
        deployment = replace(deployment, forwarder=plan.forwarder, workflow_owner=plan.workflow_owner)
    else:
        consumer = Contract(COMMITTEE, address, node.call).read("consumer")
        deployment = replace(deployment, consumer=consumer, committee=address)
    save(deployment)
    sender.forget(key)
    return deployment


def _creation(plan: Plan, deployer: str) -> ContractCall:
    if isinstance(plan, ChainlinkPlan):
        return creation(CONSUMER, plan.forwarder, plan.workflow_owner)
    seconds = (
        int(span.total_seconds()) for span in (plan.voting_window, plan.cooldown, plan.governance_delay)
    )
    return creation(
        COMMITTEE, plan.owner or deployer, plan.operators or [deployer], plan.quorum or 0, *seconds
    )
