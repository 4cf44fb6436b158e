"""The main job where a verdict takes a quorum: publish the claim, vote in its poll, collect the result."""

from dataclasses import replace

from oracle.core.evidence import Evidence
from oracle.core.job import NO_VERDICT, Job, Judgement, Outcome
from oracle.core.ports import Chain
from oracle.core.request import Asked, Request, Status
from oracle.stages import Stages


def judge_for(stages: Stages, request: Request, job: Job, given: Evidence | None = None) -> Judgement:
    """Judge for an open poll, under `store.working_on`. Nothing found before it opened is reused."""
    fresh = replace(stages, researcher=stages.uncached or stages.researcher)
    return fresh.judge(replace(job, key=None), given, request.round, request.poll)


def ask_committee(stages: Stages, chain: Chain, job: Job, given: Evidence | None, asked: Asked) -> Outcome:
    """Waits for no other operator. The same job, run later, goes on from where this one stops."""
    store, scope, query_hash, reused = stages.store, chain.scope, job.claim.query_hash, True
    if not (settlement := chain.confirmed(query_hash, asked.round)):
        request = chain.requests.ask(job.claim, asked)
        if request.id != asked.request_id:
            store.asks.save(scope, job, Asked(asked.round, request.id))

        ours = store.vote_in(scope, request)
        if request.status is Status.OPEN and request.round <= asked.round:
            reused, ours = bool(ours), ours or judge_for(stages, request, job, given)
            if ours.round is None:
                return replace(stages.unsettled(ours.record, reused=False), request=request)
            chain.settle([ours.vote])
            request = chain.requests.refreshed(request)

        # After a deep reorganisation, the request's round may be an earlier one than we asked for.
        round = request.round if request.status is Status.SETTLED else asked.round
        if not (settlement := chain.confirmed(query_hash, round)):
            if request.status.is_lapse:
                store.close_poll(scope, query_hash, request.poll, request.status)
                store.asks.forget(scope, job)
            own = stages.unsettled(ours.record, reused=reused) if ours else Outcome(job.claim, NO_VERDICT)
            return replace(own, pending=True, request=request)

    # A job with a key stays tied to its round. Any other takes the latest, and is done.
    if not job.key:
        settlement = chain.read(query_hash) or settlement
        store.asks.forget(scope, job)
    return stages.adopted(job, stages.settled(chain, job.claim, settlement, reused=reused), settlement.round)
