"""What an operator sends to the chain, and what the chain then holds."""

import datetime
from dataclasses import dataclass

from oracle.core.claim import Claim
from oracle.core.consensus import Verdict


@dataclass(frozen=True, slots=True)
class Vote:
    """Our verdict for one round of one claim, before it is signed."""

    claim: Claim
    round: int
    verdict: Verdict
    record_hash: str


@dataclass(frozen=True, slots=True)
class CountedVote:
    operator: str
    record_hash: str


@dataclass(frozen=True, slots=True)
class Settlement:
    """One round as read from the chain, with the votes that made it."""

    chain_id: int
    consumer: str
    query_hash: str
    round: int
    verdict: Verdict
    settled_at: datetime.datetime
    block_number: int
    tx_hash: str
    votes: tuple[CountedVote, ...] = ()
