"""Looks a claim up: what the chain holds, and what this machine's ledger adds."""

from contextlib import closing, suppress
from dataclasses import dataclass

from oracle.chain.networks import NamedChain, UnusedChain
from oracle.chain.node import RpcError
from oracle.chain.reader import ChainReader, RoundKey
from oracle.chain.requests import RequestReader
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import parse_claim_or_hash
from oracle.core.errors import ConfigError
from oracle.core.job import Outcome
from oracle.core.request import Request, Status, flaw_in
from oracle.ledger.verdicts import Verdicts
from oracle.wiring.chain import read_chain
from oracle.wiring.ledger import ledger_if_any, with_own_record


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
    with closing(read_chain(settings, env)) as chain:
        return _look_up(settings, env, chain, claim_or_hash, round)


def look_up_all(settings: Settings, env: Environment, claim_or_hash: str, round: int | None) -> list[Found]:
    """Like `look_up`, but a transaction's hash gives each verdict that it settled."""
    with closing(read_chain(settings, env)) as chain:
        if settled := rounds_of_transaction(settings, env, chain, claim_or_hash):
            return [_look_up(settings, env, chain, query_hash, round or own) for query_hash, own in settled]
        return [_look_up(settings, env, chain, claim_or_hash, round)]


def rounds_of_transaction(
    settings: Settings, env: Environment, chain: ChainReader | UnusedChain, claim_or_hash: str
) -> list[RoundKey]:
    """Empty for a claim and for its query hash. The ledger answers for a node that has no receipt."""
    text, digest = parse_claim_or_hash(claim_or_hash)
    if text or isinstance(chain, UnusedChain) or chain.latest_round(digest):
        return []
    # A free node may refuse to look so far back.
    with suppress(RpcError, ConfigError):
        if rounds := chain.rounds_of_transaction(digest):
            return rounds
    with ledger_if_any(settings, env) as ledger:
        return Verdicts(ledger).rounds_of_transaction(chain.scope, digest) if ledger else []


def _look_up(
    settings: Settings,
    env: Environment,
    chain: ChainReader | UnusedChain,
    claim_or_hash: str,
    round: int | None,
) -> Found:
    text, query_hash = parse_claim_or_hash(claim_or_hash)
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
