"""The committee contract: who sits on it, and signing, submitting and finding votes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import NamedTuple

from eth_account import Account
from eth_account.messages import SignableMessage, encode_typed_data
from eth_account.signers.local import LocalAccount

from oracle.chain.contract import COMMITTEE, Contract, ContractCall, Log
from oracle.chain.gas import POLL_VOTE_EXTRA_GAS
from oracle.chain.node import Node
from oracle.core.request import Request
from oracle.core.settlement import NO_POLL, Choice, Seat, Tally, Vote

CHOICES = dict(enumerate(Choice, 1))
_CODES = {choice: code for code, choice in CHOICES.items()}

_SIGNED_FIELDS = {
    "Votes": {"epoch": "uint32", "deadline": "uint64", "votes": "Vote[]"},
    "Vote": {
        "queryHash": "bytes32",
        "round": "uint32",
        "poll": "uint32",
        "choice": "uint8",
        "confidence": "uint8",
        "modelCount": "uint8",
        "recordHash": "bytes32",
    },
}
_SIGNED_TYPES = {
    struct: [{"name": name, "type": kind} for name, kind in fields.items()]
    for struct, fields in _SIGNED_FIELDS.items()
}


class WireVote(NamedTuple):
    """A vote as the contract takes it."""

    query_hash: bytes
    round: int
    poll: int
    choice: int
    confidence: int
    model_count: int
    record_hash: bytes

    @classmethod
    def of(cls, vote: Vote, poll: int = NO_POLL) -> "WireVote":
        verdict = vote.verdict
        query_hash, record_hash = hash_bytes(vote.claim.query_hash), hash_bytes(vote.record_hash)
        return cls(
            query_hash,
            vote.round,
            poll,
            _CODES[Choice.of(verdict)],
            verdict.confidence,
            verdict.model_count,
            record_hash,
        )

    @classmethod
    def declining(cls, request: Request) -> "WireVote":
        code = _CODES[Choice.DECLINED]
        return cls(hash_bytes(request.query_hash), request.round, request.poll, code, 0, 0, bytes(32))

    @property
    def claim_hash(self) -> str:
        return "0x" + self.query_hash.hex()


class SignedVotes(NamedTuple):
    epoch: int
    deadline: int
    votes: tuple[WireVote, ...]
    signature: bytes


@dataclass(frozen=True, slots=True)
class Membership:
    epoch: int
    operators: tuple[str, ...]
    quorum: int


def hash_bytes(text: str) -> bytes:
    return bytes.fromhex(text.removeprefix("0x"))


def _endorsement(operator: str, signed: SignedVotes | None) -> tuple[int, int, bytes, int, bytes, bytes]:
    """The signature is in EIP-2098's compact form. An operator that gave none has its address there."""
    if signed is None:
        return 0, 0, bytes(32), 0, hash_bytes(operator).rjust(32, b"\0"), bytes(32)
    [vote], r, s, v = signed.votes, signed.signature[:32], signed.signature[32:64], signed.signature[64]
    vs = (int.from_bytes(s) | (v - 27) << 255).to_bytes(32)
    return vote.confidence, vote.model_count, vote.record_hash, signed.deadline, r, vs


class Committee:
    def __init__(self, node: Node, address: str) -> None:
        self.contract = Contract(COMMITTEE, address, node.call)
        self._node = node
        self._memberships: dict[int, Membership] = {}

    @cached_property
    def voting_window_seconds(self) -> int:
        return int(self.contract.read("votingWindow"))

    def membership(self, epoch: int | None = None) -> Membership:
        """By default the present epoch. An epoch's operators never change, so they are read once."""
        epoch = epoch or int(self.contract.read("epoch"))
        if epoch not in self._memberships or not self._memberships[epoch].operators:
            operators, quorum = self.contract.read("getOperators", epoch)
            self._memberships[epoch] = Membership(epoch, tuple(operators), quorum)
        return self._memberships[epoch]

    def deadline_with_no_poll(self) -> int:
        return self._node.now() + self.voting_window_seconds

    def sign(
        self, account: LocalAccount, epoch: int, deadline: int, votes: Sequence[WireVote]
    ) -> SignedVotes:
        """One EIP-712 signature over all the votes."""
        signed = account.sign_message(self._message(epoch, deadline, votes))
        return SignedVotes(epoch, deadline, tuple(votes), bytes(signed.signature))

    def signer_of(self, signed: SignedVotes) -> str | None:
        message = self._message(signed.epoch, signed.deadline, signed.votes)
        try:
            return str(Account.recover_message(message, signature=signed.signature))
        except Exception:  # The curve libraries share no base class for a signature that is no point.
            return None

    def _message(self, epoch: int, deadline: int, votes: Sequence[WireVote]) -> SignableMessage:
        place = {"chainId": self._node.chain_id, "verifyingContract": self.contract.address}
        named = [dict(zip(_SIGNED_FIELDS["Vote"], vote, strict=True)) for vote in votes]
        message = {"epoch": epoch, "deadline": deadline, "votes": named}
        return encode_typed_data({"name": "VerifyMe", "version": "1", **place}, _SIGNED_TYPES, message)

    def settlement(self, members: Membership, signatures: Mapping[str, SignedVotes]) -> ContractCall:
        """The call that settles a round by a quorum's single votes, which share their choice."""
        [shared] = next(iter(signatures.values())).votes
        motion = (shared.query_hash, shared.round, shared.poll, shared.choice, members.epoch)
        endorsements = [_endorsement(operator, signatures.get(operator)) for operator in members.operators]
        return self.contract.call("settle", motion, endorsements)

    def would_count(self, batches: Sequence[SignedVotes]) -> int:
        """Simulate. The contract skips a bad vote without reverting, so an estimate would not notice."""
        return int(self.contract.read("submit", batches))

    def submission(self, batches: Sequence[SignedVotes]) -> ContractCall:
        in_polls = sum(vote.poll != NO_POLL for batch in batches for vote in batch.votes)
        return self.contract.call("submit", batches, extra_gas=in_polls * POLL_VOTE_EXTRA_GAS)

    def tally(
        self, query_hash: str, round: int, stored: SimpleNamespace, logs: Iterable[Log]
    ) -> Tally | None:
        """A round's votes, given its `getRound` and its own block's logs. None if the node lacks some."""
        logs = list(logs)
        if stored.poll != NO_POLL:
            marks = self.contract.read("getPoll", hash_bytes(query_hash), stored.poll).seats
            for number in {mark.blockNumber for mark in marks if mark.choice} - {stored.blockNumber}:
                if not (earlier := self._node.logs(number, [self.contract.address], query_hash)):
                    return None
                logs += earlier
        votes = {
            event.operator: Seat(
                event.operator,
                CHOICES[event.choice],
                event.confidence,
                event.modelCount,
                "0x" + event.recordHash.hex(),
            )
            for event in self.contract.events("VoteCounted", logs)
            if (event.round, event.poll, event.epoch) == (round, stored.poll, stored.epoch)
        }
        members = self.membership(stored.epoch)
        seats = tuple(votes.get(operator, Seat(operator)) for operator in members.operators)
        return Tally(stored.epoch, stored.poll, members.quorum, seats)
