"""The committee contract: who sits on it, and signing, submitting and finding votes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import NamedTuple

from eth_abi.abi import encode
from eth_account.messages import SignableMessage
from eth_account.signers.local import LocalAccount
from eth_hash.auto import keccak

from oracle.chain.contract import COMMITTEE, Call, Contract, Log
from oracle.chain.node import Node
from oracle.core.consensus import Verdict
from oracle.core.reply import Answer
from oracle.core.settlement import Vote

ANSWER_CODES = {Answer.TRUE: 1, Answer.FALSE: 2, Answer.UNVERIFIABLE: 3}
CHOICE_REJECTED = 4
NO_POLL = 0

_VOTE_TYPE = (
    b"Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,"
    b"bytes32 recordHash)"
)
_VOTES_TYPE = b"Votes(uint32 epoch,uint64 deadline,Vote[] votes)" + _VOTE_TYPE
_DOMAIN_TYPE = b"EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"
_VOTE_FIELDS = ("bytes32", "uint32", "uint32", "uint8", "uint8", "uint8", "bytes32")
# Another operator's vote may land first, and make ours the one that settles.
_POLL_VOTE_EXTRA_GAS = 200_000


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
            choice_of(verdict),
            verdict.confidence,
            verdict.model_count,
            record_hash,
        )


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


def choice_of(verdict: Verdict) -> int:
    return CHOICE_REJECTED if verdict.rejected else ANSWER_CODES[verdict.answer]


class Committee:
    def __init__(self, node: Node, address: str) -> None:
        self.contract = Contract(COMMITTEE, address, node.call)
        self._node = node
        self._membership: Membership | None = None

    @cached_property
    def voting_window_seconds(self) -> int:
        return int(self.contract.read("votingWindow"))

    def membership(self) -> Membership:
        """The present epoch. Its operators never change, so they are read once."""
        epoch = self.contract.read("epoch")
        if self._membership is None or self._membership.epoch != epoch:
            operators, quorum = self.contract.read("getOperators", epoch)
            self._membership = Membership(epoch, tuple(operators), quorum)
        return self._membership

    def deadline_with_no_poll(self) -> int:
        return self._node.now() + self.voting_window_seconds

    def sign(
        self, account: LocalAccount, epoch: int, deadline: int, votes: Sequence[WireVote]
    ) -> SignedVotes:
        """One EIP-712 signature over all the votes."""
        domain = _struct_hash(
            _DOMAIN_TYPE,
            ("bytes32", "bytes32", "uint256", "address"),
            (keccak(b"VerifyMe"), keccak(b"1"), self._node.chain_id, self.contract.address),
        )
        each = b"".join(_struct_hash(_VOTE_TYPE, _VOTE_FIELDS, vote) for vote in votes)
        body = _struct_hash(_VOTES_TYPE, ("uint32", "uint64", "bytes32"), (epoch, deadline, keccak(each)))
        signature = account.sign_message(SignableMessage(b"\x01", domain, body)).signature
        return SignedVotes(epoch, deadline, tuple(votes), bytes(signature))

    def would_count(self, batches: Sequence[SignedVotes]) -> int:
        """Simulate. The contract skips a bad vote without reverting, so an estimate would not notice."""
        return int(self.contract.read("submit", batches))

    def submission(self, batches: Sequence[SignedVotes]) -> Call:
        in_polls = sum(vote.poll != NO_POLL for batch in batches for vote in batch.votes)
        return self.contract.call("submit", batches, extra_gas=in_polls * _POLL_VOTE_EXTRA_GAS)

    def counted_votes(
        self, query_hash: str, round: int, stored: SimpleNamespace, logs: Iterable[Log]
    ) -> list[SimpleNamespace]:
        """A round's `VoteCounted` events, dissent included, given its `getRound` and its own block's logs."""
        logs = list(logs)
        if stored.poll != NO_POLL:
            seats = self.contract.read("getPoll", hash_bytes(query_hash), stored.poll).seats
            earlier = {seat.blockNumber for seat in seats if seat.choice} - {stored.blockNumber}
            for number in sorted(earlier, reverse=True):
                logs[:0] = self._node.logs(number, [self.contract.address], query_hash)
        return [
            event
            for event in self.contract.events("VoteCounted", logs)
            if (event.round, event.poll, event.epoch) == (round, stored.poll, stored.epoch)
        ]


def _struct_hash(struct_type: bytes, types: Sequence[str], values: Sequence[object]) -> bytes:
    return keccak(keccak(struct_type) + encode(types, values))
