"""Who sits on the committee and what it owes: reading that, and changing it."""

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.chain.client import ChainClient
from oracle.chain.committee import Committee
from oracle.chain.contract import ContractCall, RevertedError
from oracle.chain.node import Receipt
from oracle.chain.plans import CommitteePlan
from oracle.core.errors import InputError

_REFUSALS = {
    "OwnableUnauthorizedAccount": "This key may not do that. See the owner with `verifyme committee show`.",
    "NoProposal": "No change is proposed. Propose one with `verifyme committee propose`.",
    "ProposalNotReady": "The proposal's delay has not passed. See its time with `verifyme committee show`.",
    "CannotCancel": "Only its asker can cancel a request, and only until its poll opens.",
    "BadUrl": "A records URL has at most 256 visible ASCII characters. Shorten or percent-encode it.",
    "TransferFailed": "That address refuses the money. Name another with --to.",
}


@dataclass(frozen=True, slots=True)
class Proposal:
    operators: tuple[str, ...]
    quorum: int
    ready_at: int


@dataclass(frozen=True, slots=True)
class Operator:
    """`fees_wei` is what it can withdraw, of every epoch."""

    address: str
    records_url: str | None
    fees_wei: int


@dataclass(frozen=True, slots=True)
class Standing:
    committee: str
    epoch: int
    quorum: int
    operators: tuple[Operator, ...]
    owner: str | None
    pending_owner: str | None
    proposal: Proposal | None
    voting_window_seconds: int
    cooldown_seconds: int
    governance_delay_seconds: int


def read_standing(committee: Committee) -> Standing:
    read, members = committee.contract.read, committee.membership()
    proposed, quorum, ready_at = read("getProposal")
    owner, pending_owner = (
        address if int(address, 16) else None for address in map(read, ("owner", "pendingOwner"))
    )
    return Standing(
        committee=committee.contract.address,
        epoch=members.epoch,
        quorum=members.quorum,
        operators=tuple(
            Operator(
                address,
                read("recordsUrl", address) or None,
                sum(read("feesOf", epoch, address) for epoch in range(1, members.epoch + 1)),
            )
            for address in members.operators
        ),
        owner=owner,
        pending_owner=pending_owner,
        proposal=Proposal(tuple(proposed), quorum, ready_at) if ready_at else None,
        voting_window_seconds=committee.voting_window_seconds,
        cooldown_seconds=read("cooldown"),
        governance_delay_seconds=read("governanceDelay"),
    )


def send(chain: ChainClient, function: str, *arguments: object) -> Receipt:
    """Call the committee. What it would refuse is explained, and costs no gas."""
    try:
        return chain.sender.transact(chain.committee.contract.call(function, *arguments))
    except RevertedError as refusal:
        if refusal.name in _REFUSALS:
            raise InputError(_REFUSALS[refusal.name]) from None
        raise


def propose(chain: ChainClient, add: Sequence[str], remove: Sequence[str], quorum: int | None) -> Receipt:
    """Propose the present operators with these changes. It replaces any earlier proposal."""
    present = chain.committee.membership().operators
    for address in add:
        if address in present:
            raise InputError(f"{address} is an operator already. Leave it out.")
    for address in remove:
        if address not in present:
            raise InputError(f"{address} is not an operator. See them with `verifyme committee show`.")
    operators = (*(address for address in present if address not in remove), *add)
    if not operators:
        raise InputError("That would leave no operator. Add one with --add ADDRESS.")
    plan = CommitteePlan(operators, quorum)
    return send(chain, "proposeOperators", plan.operators, plan.quorum or 0)


def apply(chain: ChainClient) -> Receipt:
    """Start the proposed epoch."""
    *_, ready_at = chain.committee.contract.read("getProposal")
    # Calls are simulated at the last block, and an idle development chain makes none.
    if chain.is_development and chain.node.header().timestamp < ready_at <= chain.node.next_block_time():
        chain.sender.transact(ContractCall(chain.address))
    return send(chain, "applyProposal")


def withdraw(chain: ChainClient, to: str) -> tuple[int, int]:
    """Send all that this key is owed to `to`. Gives the wei of its fees, and of its refunds."""
    read, fees_wei = chain.committee.contract.read, 0
    for epoch in range(1, chain.committee.membership().epoch + 1):
        if share := read("feesOf", epoch, chain.address):
            send(chain, "withdrawFees", epoch, to)
            fees_wei += share
    # A request that ran out is refunded only once it is closed.
    pending = chain.requests.each(chain.requests.pending_ids())
    chain.requests.advance([r for r in pending if r.asker == chain.address and r.fee_wei])
    if refunds_wei := read("refundOf", chain.address):
        send(chain, "withdrawRefund", to)
    return fees_wei, refunds_wei
