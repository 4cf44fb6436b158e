"""Reads settled verdicts, with no key."""

import datetime
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

from oracle.chain.committee import CHOICES, Committee, hash_bytes
from oracle.chain.contract import CONSUMER, Contract, Log
from oracle.chain.deployment import Deployment
from oracle.chain.networks import NamedChain
from oracle.chain.node import Node, Receipt
from oracle.core.claim import keccak_hex
from oracle.core.consensus import Verdict
from oracle.core.errors import OutageError
from oracle.core.reply import Answer
from oracle.core.settlement import NO_POLL, Choice, CountedVote, Settlement

# Ethereum finalises a block within 96.
FINAL_AFTER_BLOCKS = 128
_BLOCKS_IN_A_WEEK = 50_000
_FRESH_BLOCKS = 5
_TRIES_FOR_FRESH_LOGS = 3
_LAG_PAUSE_SECONDS = 0.5
_FAILURES_OF_A_NODE_THAT_IS_DOWN = 8

RoundKey = tuple[str, int]
"""A query hash and a round."""


class ChainReader(NamedChain):
    def __init__(self, node: Node, deployment: Deployment, explorer_url: str | None = None) -> None:
        super().__init__(deployment.chain_id, node.host, explorer_url)
        self.node = node
        # The ledger's copy of a round, by scope, query hash and number.
        self.recall: Callable[[str, str, int], Settlement | None] = lambda *_: None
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
            return was if _is_stored_as(was, stored) else self.read(was.query_hash, was.round)

        return self.node.each(read, settlements)

    def read_rounds(
        self,
        rounds: Iterable[RoundKey],
        receipts: Sequence[Receipt] = (),
        failures: dict[RoundKey, OutageError] | None = None,
    ) -> dict[RoundKey, Settlement]:
        """Those that are settled. Rounds of one block share a query for its logs, or one of our `receipts`.

        With `failures`, a round that cannot be read goes there, and spoils no other.
        """
        blocks: defaultdict[int, dict[RoundKey, SimpleNamespace]] = defaultdict(dict)

        def read_stored(key: RoundKey) -> Any:
            with _noted(failures, [key]):
                if failures and len(failures) >= _FAILURES_OF_A_NODE_THAT_IS_DOWN:
                    raise next(iter(failures.values()))
                return self.consumer.read("getRound", hash_bytes(key[0]), key[1])
            return None

        possible = [(query_hash, round) for query_hash, round in rounds if 0 < round < 2**32]
        for key, stored in zip(possible, self.node.each(read_stored, possible), strict=True):
            if stored and stored.answer:
                blocks[stored.blockNumber][key] = stored
        settlements = {}
        for number, in_block in blocks.items():
            with _noted(failures, in_block):
                logs = self._logs(number, in_block, receipts)
                for key, stored in in_block.items():
                    own = [log for log in logs if log.topics[1:2] == (hash_bytes(key[0]),)]
                    with _noted(failures, [key]):
                        settlements[key] = self._settlement(*key, stored, own)
        return settlements

    def announced(self, logs: Iterable[Log]) -> list[RoundKey]:
        """The rounds that these logs settle."""
        events = self.consumer.events("ClaimVerified", logs)
        return [("0x" + event.queryHash.hex(), event.round) for event in events]

    def rounds_of_transaction(self, tx_hash: str) -> list[RoundKey]:
        receipt = self.node.receipt(tx_hash)
        return self.announced(receipt.logs) if receipt else []

    def keeps_old_logs(self) -> bool:
        """As far as can be seen: in our deployment's block, and in one that is about a week old."""
        old = self.node.block_number() - _BLOCKS_IN_A_WEEK
        near_old = (self.node.keeps_logs_of(number) for number in range(max(1, old), old + 5))
        if next((keeps for keeps in near_old if keeps is not None), True) is False:
            return False
        born = self.deployment.block_number
        return not born or self.node.keeps_logs_of(born) is not False

    def _logs(
        self, number: int, rounds: Mapping[RoundKey, SimpleNamespace], receipts: Sequence[Receipt]
    ) -> list[Log]:
        ours = [log for receipt in receipts if receipt.block_number == number for log in receipt.logs]
        # A poll's other votes may be in other transactions of the block.
        if all(stored.poll == NO_POLL for stored in rounds.values()) and {*rounds} <= {*self.announced(ours)}:
            return ours
        contracts = [address for address in (self.deployment.consumer, self.deployment.committee) if address]
        ask = partial(self.node.logs, number, contracts, *{query_hash for query_hash, _ in rounds})
        logs = ask()
        if not logs and self.node.block_number() - number < _FRESH_BLOCKS:
            # No node drops logs so soon, so the one that answered lags.
            for _ in range(_TRIES_FOR_FRESH_LOGS):
                time.sleep(_LAG_PAUSE_SECONDS)
                if logs := ask():
                    break
        return logs

    def _settlement(
        self, query_hash: str, round: int, stored: SimpleNamespace, logs: list[Log]
    ) -> Settlement:
        verdict = _verdict(stored)
        announced = [event for event in self.consumer.events("ClaimVerified", logs) if event.round == round]
        tally = (
            self.committee.tally(query_hash, round, stored, logs) if self.committee and announced else None
        )
        settlement = Settlement(
            chain_id=self.chain_id,
            consumer=self.deployment.consumer,
            query_hash=query_hash,
            round=round,
            verdict=verdict,
            settled_at=datetime.datetime.fromtimestamp(stored.settledAt, datetime.UTC),
            block_number=stored.blockNumber,
            tx_hash=announced[0].tx_hash if announced else None,
            votes=tuple(
                CountedVote(seat.operator, seat.record_hash)
                for seat in (tally.seats if tally else ())
                if seat.record_hash and seat.choice is Choice.of(verdict)
            ),
            tally=tally,
            lacks_logs=not announced or bool(self.committee and not tally),
        )
        seen = self.recall(self.scope, query_hash, round) if settlement.lacks_logs else None
        if seen and seen.tx_hash and _is_stored_as(seen, stored):
            return replace(seen, lacks_logs=True)
        return settlement


@contextmanager
def _noted(failures: dict[RoundKey, OutageError] | None, rounds: Iterable[RoundKey]) -> Iterator[None]:
    try:
        yield
    except OutageError as error:
        if failures is None:
            raise
        failures.update(dict.fromkeys(rounds, error))


def _is_stored_as(seen: Settlement, stored: SimpleNamespace) -> bool:
    as_seen = (seen.block_number, seen.settled_at.timestamp(), seen.verdict)
    return as_seen == (stored.blockNumber, stored.settledAt, _verdict(stored))


def _verdict(stored: SimpleNamespace) -> Verdict:
    return Verdict(Answer(CHOICES[stored.answer]), stored.confidence, stored.modelCount, stored.rejected)
