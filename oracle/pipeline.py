"""The main job: claim, evidence, ballots, verdict, record, settlement."""

from oracle.core.job import Job, Outcome, covers
from oracle.core.request import Asked
from oracle.polling import ask_committee
from oracle.stages import Stages, judge_claim

__all__ = ["Pipeline", "judge_claim"]


class Pipeline(Stages):
    def check(self, job: Job) -> Outcome:
        """Take one claim to its verdict. After a crash, the same job goes on with what was stored."""
        given = None if job.given is None else self.researcher.select(job.claim, job.given)
        with self.store.working_on(job.claim):
            earlier = self.store.judgement_for(job.key) if job.key else None
            if (chain := self.chain) is None:
                return self.unsettled((earlier or self.judge(job, given)).record, reused=bool(earlier))
            if asked := self.store.asks.find(chain.scope, job):
                return ask_committee(self, chain, job, given, asked)

            # A vote that a crash left open may be on its way, so it goes before any new one.
            earlier = self.unless_void(chain, earlier)
            if unfinished := self.unless_void(chain, self.store.open_vote(chain.scope, job.claim)):
                outcome = self.settle(chain, unfinished, reused=True)
                if outcome.pending or (not earlier and covers(unfinished.record, job, given)):
                    return self.adopted(job, outcome, unfinished.round)

            standing = chain.read(job.claim.query_hash)
            if standing and standing.verdict.answer.is_firm and not job.again:
                outcome = self.settled(chain, job.claim, standing, reused=True)
                if covers(outcome.record, job, given):
                    return outcome if earlier else self.adopted(job, outcome, standing.round)

            round = standing.round + 1 if standing else 1
            if not earlier and chain.requests.needs_quorum():
                self.store.asks.save(chain.scope, job, Asked(round))
                return ask_committee(self, chain, job, given, Asked(round))
            judgement = earlier or self.judge(job, given, round)
            if judgement.round is None:
                return self.unsettled(judgement.record, reused=False)
            return self.settle(chain, judgement, reused=bool(earlier))
