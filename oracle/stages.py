"""The main job's parts, and the stages that a claim goes through."""

import datetime
from dataclasses import dataclass, field

from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Rules
from oracle.core.evidence import Evidence
from oracle.core.job import Job, Judgement, Outcome, settled_verdict
from oracle.core.ports import Chain, Panel, Researcher, Store
from oracle.core.record import Record, build_record
from oracle.core.settlement import NO_POLL, Settlement


def judge_claim(claim: Claim, evidence: Evidence, panel: Panel, rules: Rules) -> Record:
    """Ask the panel and apply the rules. Nothing is stored or settled."""
    prompt, replies = panel.ask(claim, evidence)
    return build_record(claim, evidence, prompt, replies, rules, datetime.datetime.now(datetime.UTC))


@dataclass(frozen=True)
class Stages:
    """With no `chain`, it always judges and never settles. `uncached` does the research for polls."""

    researcher: Researcher
    panel: Panel
    store: Store
    chain: Chain | None
    rules: Rules = field(default_factory=Rules)
    settle_outages: bool = False
    uncached: Researcher | None = None

    def judge(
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

    def unless_void(self, chain: Chain, stored: Judgement | None) -> Judgement | None:
        """A stored vote is void once it is old, the committee has grown, or the round before it is gone."""
        if stored and stored.round and not chain.can_settle(stored):
            self.store.void(chain.scope, stored)
            return None
        return stored

    def adopted(self, job: Job, outcome: Outcome, round: int | None) -> Outcome:
        """Tie the job to the round that answered it, whatever later rounds say."""
        if job.key and outcome.record:
            self.store.adopt(Judgement(outcome.record, round), job.key)
        return outcome

    def settle(self, chain: Chain, judgement: Judgement, *, reused: bool) -> Outcome:
        [settlement] = chain.settle([judgement.vote])
        if settlement is None:
            return self.unsettled(judgement.record, reused=reused, pending=True)
        return self.settled(chain, judgement.record.claim, settlement, reused=reused)

    def settled(self, chain: Chain, claim: Claim, settlement: Settlement, *, reused: bool) -> Outcome:
        record = self.store.record_behind(chain.scope, settlement)
        self.store.remember(chain.scope, claim, settlement, record)
        path = self.store.path_of(record) if record else None
        return Outcome(claim, settled_verdict(settlement, record), record, path, settlement, reused)

    def unsettled(self, record: Record, *, reused: bool, pending: bool = False) -> Outcome:
        return Outcome(
            record.claim, record.verdict, record, self.store.path_of(record), None, reused, pending
        )
