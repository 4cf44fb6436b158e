"""Keeps the ledger in step with a claim's rounds on chain."""

import datetime
from dataclasses import dataclass

from oracle.core.claim import Claim
from oracle.core.correction import Pin
from oracle.core.job import Job, Judgement, Outcome
from oracle.core.next_step import OnChain, Stored
from oracle.core.ports import Chain, Store
from oracle.core.request import Asked, Request, Status
from oracle.core.settlement import Settlement
from oracle.pipeline.settler import Settler


@dataclass(frozen=True, slots=True)
class Unsigned:
    """A job whose vote is stored, and not yet sent. In a poll, it waits for `wanted_round` of `request`."""

    job: Job
    judgement: Judgement
    reused: bool
    request: Request | None = None
    wanted_round: int = 0


class Rounds:
    def __init__(self, chain: Chain, store: Store) -> None:
        self.chain = chain
        self.store = store
        self.settler = Settler(chain)
        # The chain is asked again before anything is signed, so a busy caller may put a cache here.
        self.needs_quorum = chain.requests.needs_quorum

    def look_up(self, job: Job, pin: Pin | None) -> tuple[Stored, OnChain]:
        chain, store, scope = self.chain, self.store, self.chain.scope
        # The ledger goes first: a vote that is closed meanwhile is then found on chain.
        own = store.judgement_for(job.key) if job.key else None
        correction = pin.correction if pin else None
        stored = Stored(own, store.open_vote(scope, job.claim), store.asks.find(scope, job), correction)
        standing = chain.read(job.claim.query_hash)
        record = store.record_behind(scope, standing) if standing else None
        oldest = datetime.datetime.now(datetime.UTC) - datetime.timedelta(seconds=chain.voting_window_seconds)
        return stored, OnChain(oldest, self.needs_quorum(), standing, record)

    def settle(self, unsigned: Unsigned) -> Outcome:
        job, record, reused = unsigned.job, unsigned.judgement.record, unsigned.reused
        settlement = self.settler.submit(unsigned.judgement.vote).result()
        if unsigned.request:
            request = self.chain.requests.refreshed(unsigned.request)
            return self.follow(job, request, unsigned.wanted_round, reused=reused)
        if settlement is None:
            return Outcome.judged(record, self.store.path_of(record), reused=reused).awaiting()
        return self.note_settled(record.claim, settlement, reused=reused)

    def note_settled(self, claim: Claim, settlement: Settlement, *, reused: bool) -> Outcome:
        record = self.store.record_behind(self.chain.scope, settlement)
        self.store.remember(self.chain.scope, claim, settlement, record)
        path = self.store.path_of(record) if record else None
        return Outcome.settled(claim, settlement, record, path, reused=reused)

    def tie(self, job: Job, outcome: Outcome) -> Outcome:
        """Tie the job to the round that answered it, whatever later rounds say."""
        if job.key and outcome.record and outcome.settlement:
            self.store.adopt(Judgement(outcome.record, outcome.settlement.round), job.key)
        return outcome

    def publish(self, job: Job, asked: Asked) -> Request:
        request = self.chain.requests.ask(job.claim, asked)
        if request.id != asked.request_id:
            self.store.asks.save(self.chain.scope, job, Asked(asked.round, request.id))
        return request

    def follow(self, job: Job, request: Request, wanted_round: int, *, reused: bool) -> Outcome:
        """How the job stands with its request: settled, pending or lapsed."""
        store, scope = self.store, self.chain.scope
        # After a deep reorganisation, the request's round may be an earlier one than we asked for.
        round = request.round if request.status is Status.SETTLED else wanted_round
        if settlement := self.chain.confirmed(request.query_hash, round):
            return self.collect(job, settlement, reused=reused)
        ours = store.vote_in(scope, request)
        if request.status.is_lapse:
            store.close_poll(scope, request.query_hash, request.poll, request.status)
            store.asks.forget(scope, job)
        if ours is None:
            return Outcome.unjudged(job.claim, request)
        return Outcome.judged(ours.record, store.path_of(ours.record), reused=reused).awaiting(request)

    def collect(self, job: Job, settlement: Settlement, *, reused: bool) -> Outcome:
        """A job with a key stays tied to the round that it asked for. Any other takes the latest."""
        if not job.key:
            settlement = self.chain.read(job.claim.query_hash) or settlement
            self.store.asks.forget(self.chain.scope, job)
        return self.tie(job, self.note_settled(job.claim, settlement, reused=reused))
