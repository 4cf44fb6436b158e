"""The main job: claim, evidence, ballots, verdict, record, settlement."""

import datetime
from dataclasses import dataclass, field

from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Rules
from oracle.core.evidence import Evidence
from oracle.core.job import Job, Judgement, Outcome, covers, settled_verdict
from oracle.core.ports import Chain, Panel, Researcher, Store
from oracle.core.record import Record, build_record
from oracle.core.settlement import Settlement


def judge_claim(claim: Claim, evidence: Evidence, panel: Panel, rules: Rules) -> Record:
    """Ask the panel and apply the rules. Nothing is stored or settled."""
    prompt, replies = panel.ask(claim, evidence)
    return build_record(claim, evidence, prompt, replies, rules, datetime.datetime.now(datetime.UTC))


@dataclass(frozen=True)
class Pipeline:
    """With no `chain`, it always judges and never settles."""

    researcher: Researcher
    panel: Panel
    store: Store
    chain: Chain | None
    rules: Rules = field(default_factory=Rules)
    settle_outages: bool = False

    def check(self, job: Job) -> Outcome:
        """Take one claim to its verdict. After a crash, the same job goes on with what was stored."""
        given = None if job.given is None else self.researcher.select(job.claim, job.given)
        with self.store.working_on(job.claim):
            earlier = self.store.judgement_for(job.key) if job.key else None
            if self.chain is None:
                return self._unsettled((earlier or self._judge(job, given)).record, reused=bool(earlier))

            # A vote that a crash left open may be on its way, so it goes before any new one.
            if unfinished := self.store.open_vote(self.chain.scope, job.claim):
                outcome = self._settle(self.chain, unfinished, reused=True)
                if outcome.pending or (not earlier and covers(unfinished.record, job, given)):
                    return self._adopted(job, outcome, unfinished.round)

            standing = self.chain.read(job.claim.query_hash)
            if standing and standing.verdict.answer.is_firm and not job.again:
                outcome = self._settled(self.chain, job.claim, standing, reused=True)
                if covers(outcome.record, job, given):
                    return outcome if earlier else self._adopted(job, outcome, standing.round)

            judgement = earlier or self._judge(job, given, round=standing.round + 1 if standing else 1)
            if judgement.round is None:
                return self._unsettled(judgement.record, reused=False)
            return self._settle(self.chain, judgement, reused=bool(earlier))

    def _judge(self, job: Job, given: Evidence | None, round: int | None = None) -> Judgement:
        """The record and its round are on disk before anything is signed."""
        evidence = given or self.researcher.gather(job.claim, [job.post] if job.post else [])
        record = judge_claim(job.claim, evidence, self.panel, self.rules)
        is_answer = record.verdict.reason is not Reason.OUTAGE or self.settle_outages
        judgement = Judgement(record, round if is_answer else None)
        scope = self.chain.scope if self.chain else None
        self.store.save(judgement, scope=scope, job_key=job.key if is_answer else None)
        return judgement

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
