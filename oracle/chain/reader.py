"""Reads settled verdicts, with no key."""

import datetime
from functools import cached_property

from oracle.chain.committee import CHOICES, Committee, hash_bytes
from oracle.chain.contract import CONSUMER, Contract
from oracle.chain.deployment import Deployment
from oracle.chain.networks import NamedChain
from oracle.chain.node import Node
from oracle.core.claim import keccak_hex
from oracle.core.consensus import Verdict
from oracle.core.reply import Answer
from oracle.core.settlement import Choice, CountedVote, Settlement


class ChainReader(NamedChain):
    def __init__(self, node: Node, deployment: Deployment, explorer_url: str | None = None) -> None:
        super().__init__(deployment.chain_id, node.host, explorer_url)
        self.node = node
        self.deployment = deployment
        self.consumer = Contract(CONSUMER, deployment.consumer, node.call)
        self.committee = Committee(node, deployment.committee) if deployment.committee else None

    def close(self) -> None:
        self.node.close()

    @cached_property
    def scope(self) -> str:
        place = f"{self.chain_id}:{self.deployment.consumer}"
        if not self.is_development:
            return place
        # After a reset, the same key deploys to the same address, perhaps within the same second.
        birth = f"{self.node.network} {self.deployment.salt}"
        return f"{place}:{keccak_hex(birth.encode())[2:18]}"

    def latest_round(self, query_hash: str) -> int:
        """Zero if the claim was never settled."""
        return int(self.consumer.read("latestRound", hash_bytes(query_hash)))

    def read(self, query_hash: str, round: int | None = None) -> Settlement | None:
        """The given round, or the latest; None if it was never settled."""
        query_hash = query_hash.lower()
        round = self.latest_round(query_hash) if round is None else round
        if not 0 < round < 2**32:
            return None
        stored = self.consumer.read("getRound", hash_bytes(query_hash), round)
        if not stored.answer:
            return None
        contracts = [address for address in (self.deployment.consumer, self.deployment.committee) if address]
        logs = self.node.logs(stored.blockNumber, contracts, query_hash)
        announced = [event for event in self.consumer.events("ClaimVerified", logs) if event.round == round]
        if not announced:
            raise self.node.lacks_logs(stored.blockNumber)
        answer = Answer(CHOICES[stored.answer])
        verdict = Verdict(answer, stored.confidence, stored.modelCount, stored.rejected)
        tally = self.committee.tally(query_hash, round, stored, logs) if self.committee else None
        return Settlement(
            chain_id=self.chain_id,
            consumer=self.deployment.consumer,
            query_hash=query_hash,
            round=round,
            verdict=verdict,
            settled_at=datetime.datetime.fromtimestamp(stored.settledAt, datetime.UTC),
            block_number=stored.blockNumber,
            tx_hash=announced[0].tx_hash,
            votes=tuple(
                CountedVote(seat.operator, seat.record_hash)
                for seat in (tally.seats if tally else ())
                if seat.record_hash and seat.choice is Choice.of(verdict)
            ),
            tally=tally,
        )
