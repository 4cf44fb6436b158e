"""The main job: claim, evidence, ballots, verdict, record, settlement."""

import datetime
from dataclasses import dataclass, field, replace

from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Rules
from oracle.core.evidence import Evidence
from oracle.core.job import NO_VERDICT, Job, Judgement, Outcome, covers, settled_verdict
from oracle.core.ports import Chain, Panel, Researcher, Store
from oracle.core.record import Record, build_record
from oracle.core.request import Asked, Request, Status
from oracle.core.settlement import NO_POLL, Settlement


def judge_claim(claim: Claim, evidence: Evidence, panel: Panel, rules: Rules) -> Record:
    """Ask the panel and apply the rules. Nothing is stored or settled."""
    prompt, replies = panel.ask(claim, evidence)
    return build_record(claim, evidence, prompt, replies, rules, datetime.datetime.now(datetime.UTC))


@dataclass(frozen=True)
class Pipeline:
    """With no `chain`, it always judges and never settles. `uncached` does the research for polls."""

    researcher: Researcher
    panel: Panel
    store: Store
    chain: Chain | None
    rules: Rules = field(default_factory=Rules)
    settle_outages: bool = False
    uncached: Researcher | None = None

    def check(self, job: Job) -> Outcome:
        """Take one claim to its verdict. After a crash, the same job goes on with what was stored."""
        given = None if job.given is None else self.researcher.select(job.claim, job.given)
        with self.store.working_on(job.claim):
            earlier = self.store.judgement_for(job.key) if job.key else None
            if (chain := self.chain) is None:
                return self._unsettled((earlier or self._judge(job, given)).record, reused=bool(earlier))
            if asked := self.store.asks.find(chain.scope, job):
                return self._ask_committee(chain, job, given, asked)

            # A vote that a crash left open may be on its way, so it goes before any new one.
            earlier = self._unless_void(chain, earlier)
            if unfinished := self._unless_void(chain, self.store.open_vote(chain.scope, job.claim)):
                outcome = self._settle(chain, unfinished, reused=True)
                if outcome.pending or (not earlier and covers(unfinished.record, job, given)):
                    return self._adopted(job, outcome, unfinished.round)

            standing = chain.read(job.claim.query_hash)
            if standing and standing.verdict.answer.is_firm and not job.again:
                outcome = self._settled(chain, job.claim, standing, reused=True)
                if covers(outcome.record, job, given):
                    return outcome if earlier else self._adopted(job, outcome, standing.round)

            round = standing.round + 1 if standing else 1
            if not earlier and chain.requests.needs_quorum():
                self.store.asks.save(chain.scope, job, Asked(round))
                return self._ask_committee(chain, job, given, Asked(round))
            judgement = earlier or self._judge(job, given, round)
            if judgement.round is None:
                return self._unsettled(judgement.record, reused=False)
            return self._settle(chain, judgement, reused=bool(earlier))

    def judge_for(self, request: Request, job: Job, given: Evidence | None = None) -> Judgement:
        """Judge for an open poll, under `store.working_on`. Nothing found before it opened is reused."""
        fresh = replace(self, researcher=self.uncached or self.researcher)
        return fresh._judge(replace(job, key=None), given, request.round, request.poll)

    def _ask_committee(self, chain: Chain, job: Job, given: Evidence | None, asked: Asked) -> Outcome:
        """Publish the claim and vote in its poll. The same job, run later, collects the result."""
        scope, query_hash, reused = chain.scope, job.claim.query_hash, True
        if not (settlement := chain.confirmed(query_hash, asked.round)):
            request = chain.requests.ask(job.claim, asked)
            if request.id != asked.request_id:
                self.store.asks.save(scope, job, Asked(asked.round, request.id))
            ours = self.store.vote_in(scope, request)
            if request.status is Status.OPEN and request.round <= asked.round:
                reused, ours = bool(ours), ours or self.judge_for(request, job, given)
                if ours.round is None:
                    return replace(self._unsettled(ours.record, reused=False), request=request)
                chain.settle([ours.vote])
                request = chain.requests.refreshed(request)
            round = request.round if request.status is Status.SETTLED else asked.round
            if not (settlement := chain.confirmed(query_hash, round)):
                if request.status.is_lapse:
                    self.store.close_poll(scope, query_hash, request.poll, request.status)
                    self.store.asks.forget(scope, job)
                own = self._unsettled(ours.record, reused=reused) if ours else Outcome(job.claim, NO_VERDICT)
                return replace(own, pending=True, request=request)
        if not job.key:
            settlement = chain.read(query_hash) or settlement
            self.store.asks.forget(scope, job)
        return self._adopted(
            job, self._settled(chain, job.claim, settlement, reused=reused), settlement.round
        )

    def _judge(
        self, job: Job, given: Evidence | None, round: int | None = None, poll: int = NO_POLL
    ) -> Judgement:
        """The record and its round are on disk before anything is signed."""
        evidence = given or self.researcher.gather(job.claim, [job.post] if job.post else [])
        record = judge_claim(job.claim, evidence, self.panel, self.rules)
        is_answer = record.verdict.reason is not Reason.OUTAGE or self.settle_outages
        judgement = Judgement(record, round if is_answer else None, poll)
        scope = self.chain.scope if self.chain else None
        self.store.save(judgement, scope=scope, job_key=job.key if is_answer else None)
        return judgement

    def _unless_void(self, chain: Chain, stored: Judgement | None) -> Judgement | None:
        """A stored vote is void once it is old, the committee has grown, or the round before it is gone."""
        if stored and stored.round and not chain.can_settle(stored):
            self.store.void(chain.scope, stored)
            return None
        return stored

    def _adopted(self, job: Job, outcome: Outcome, round: int | None) -> Outcome:
        """Tie the job to the round that answered it, whatever later rounds say."""
        if job.key and outcome.record:
            self.store.adopt(Judgement(outcome.record, round), job.key)
        return outcome

    def _settle(self, chain: Chain, judgement: Judgement, *, reused: bool) -> Outcome:
        [settlement] = chain.settle([judgement.vote])
        if settlement is None:
            return self._unsettled(judgement.record, reused=reused, pending=True)
        return self._settled(chain, judgement.record.claim, settlement, reused=reused)

    def _settled(self, chain: Chain, claim: Claim, settlement: Settlement, *, reused: bool) -> Outcome:
        record = self.store.record_behind(chain.scope, settlement)
        self.store.remember(chain.scope, claim, settlement, record)
        path = self.store.path_of(record) if record else None
        return Outcome(claim, settled_verdict(settlement, record), record, path, settlement, reused)

    def _unsettled(self, record: Record, *, reused: bool, pending: bool = False) -> Outcome:
        return Outcome(
            record.claim, record.verdict, record, self.store.path_of(record), None, reused, pending
        )
