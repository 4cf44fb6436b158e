"""Looks a claim up: what the chain holds, and what this machine's ledger adds."""

from contextlib import closing
from dataclasses import dataclass

from oracle.chain.networks import NamedChain
from oracle.chain.reader import ChainReader
from oracle.chain.requests import RequestReader
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import parse_claim_or_hash
from oracle.core.job import Outcome
from oracle.core.request import Request, Status, flaw_in
from oracle.wiring.chain import read_chain
from oracle.wiring.ledger import with_own_record


@dataclass(frozen=True, slots=True)
class Found:
    """`text` is None where only the hash is known. `request` is the latest, unless it made a verdict."""

    text: str | None
    query_hash: str
    chain: NamedChain
    request: Request | None
    outcome: Outcome | None


def look_up(settings: Settings, env: Environment, claim_or_hash: str, round: int | None = None) -> Found:
    """The given round, or the latest. It needs no key."""
    text, query_hash = parse_claim_or_hash(claim_or_hash)
    with closing(read_chain(settings, env)) as chain:
        settlement, request = chain.read(query_hash, round), None
        if isinstance(chain, ChainReader) and chain.committee:
            latest = RequestReader(chain.node, chain.committee).latest_for(query_hash)
            # A claim that was requested has its text on chain.
            text = text or (latest.text.decode() if latest and not flaw_in(latest.text) else None)
            request = latest if latest and latest.status is not Status.SETTLED and round is None else None
        if settlement is None:
            return Found(text, query_hash, chain, request, None)
        outcome, text = with_own_record(settings, env, chain.scope, settlement, text)
        return Found(text, query_hash, chain, request, outcome)
