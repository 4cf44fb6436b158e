"""Reads settled verdicts, with no key."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from types import SimpleNamespace

from oracle.chain.committee import CHOICES, Committee, hash_bytes
from oracle.chain.contract import CONSUMER, Contract, Log
from oracle.chain.deployment import Deployment
from oracle.chain.networks import NamedChain
from oracle.chain.node import Node
from oracle.core.claim import keccak_hex
from oracle.core.consensus import Verdict
from oracle.core.errors import OutageError
from oracle.core.reply import Answer
from oracle.core.settlement import Choice, CountedVote, Settlement

# Ethereum finalises a block within 96.
FINAL_AFTER_BLOCKS = 128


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
        return self.read_rounds([(query_hash, round)]).get((query_hash, round))

    def last_block_time(self) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.node.header().timestamp, datetime.UTC)

    def final_block(self) -> int | None:
        """None on the embedded chain, whose every block is final."""
        return max(0, self.node.block_number() - FINAL_AFTER_BLOCKS) if self.node.host else None

    def read_again(self, settlements: Sequence[Settlement]) -> list[Settlement | None]:
        """What the chain now holds for each round. One that has not changed is given back as it is."""
        if not settlements:
            return []
        head = self.node.block_number()
        # A development chain can be set back, but any other only grows.
        if head < (needed := max(was.block_number for was in settlements)) and not self.is_development:
            raise OutageError(
                f"The RPC server at {self.node.host} is at block {head}, behind our verdicts in block "
                f"{needed}. Try again later, or use another chain.rpc_url."
            )
        # Asked for this block, a node that lags fails, where it would otherwise deny a round.
        consumer = Contract(CONSUMER, self.deployment.consumer, partial(self.node.call, block=head))

        def read(was: Settlement) -> Settlement | None:
            stored = consumer.read("getRound", hash_bytes(was.query_hash), was.round)
            if not stored.answer:
                return None
            place = (was.block_number, was.settled_at.timestamp(), was.verdict)
            if (stored.blockNumber, stored.settledAt, _verdict(stored)) == place:
                return was
            return self.read(was.query_hash, was.round)

        return self.node.each(read, settlements)

    def read_rounds(self, rounds: Iterable[tuple[str, int]]) -> dict[tuple[str, int], Settlement]:
        """Those that are settled, by query hash and round. Rounds of one block share a query for its logs."""
        blocks: defaultdict[int, dict[tuple[str, int], SimpleNamespace]] = defaultdict(dict)
        possible = [(query_hash, round) for query_hash, round in rounds if 0 < round < 2**32]
        found = self.node.each(lambda at: self.consumer.read("getRound", hash_bytes(at[0]), at[1]), possible)
        for (query_hash, round), stored in zip(possible, found, strict=True):
            if stored.answer:
                blocks[stored.blockNumber][query_hash, round] = stored
        contracts = [address for address in (self.deployment.consumer, self.deployment.committee) if address]
        settlements = {}
        for number, in_block in blocks.items():
            logs = self.node.logs(number, contracts, *{query_hash for query_hash, _ in in_block})
            for (query_hash, round), stored in in_block.items():
                subject = (hash_bytes(query_hash),)
                own = [log for log in logs if log.topics[1:2] == subject]
                settlements[query_hash, round] = self._settlement(query_hash, round, stored, own)
        return settlements

    def _settlement(
        self, query_hash: str, round: int, stored: SimpleNamespace, logs: list[Log]
    ) -> Settlement:
        announced = [event for event in self.consumer.events("ClaimVerified", logs) if event.round == round]
        if not announced:
            raise self.node.lacks_logs(stored.blockNumber)
        verdict = _verdict(stored)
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


def _verdict(stored: SimpleNamespace) -> Verdict:
    return Verdict(Answer(CHOICES[stored.answer]), stored.confidence, stored.modelCount, stored.rejected)
