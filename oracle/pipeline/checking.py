"""One claim's way: research, ballots, record, settlement."""

import datetime
import logging
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Rules
from oracle.core.correction import Pin
from oracle.core.evidence import Evidence
from oracle.core.job import Job, Judgement, Outcome, OutcomeKind, agree
from oracle.core.next_step import (
    AskCommittee,
    JudgeFor,
    Resume,
    Reuse,
    SettleFirst,
    Void,
    awaits_signatures,
    next_step,
)
from oracle.core.ports import Chain, Holds, Panel, Researcher, Store
from oracle.core.post import Post
from oracle.core.record import FirstLook, Record, build_record
from oracle.core.reply import Prompt
from oracle.core.request import Asked, Request, Status
from oracle.core.settlement import NO_POLL
from oracle.core.worked import Working
from oracle.facts import work_out
from oracle.pipeline.rounds import Rounds, Unsigned

log = logging.getLogger(__name__)


@dataclass
class Pipeline:
    """With no `chain` it only judges, and with no `store` it also keeps nothing.

    `uncached` does the research for polls. `before_spending` raises when no judge may be paid.
    `tokens_left` is what remains of the day's cap, which a second look must fit in.
    `holds` keeps new votes back until a person approves them.
    """

    researcher: Researcher
    panel: Panel
    store: Store | None = None
    chain: Chain | None = None
    rules: Rules = field(default_factory=Rules)
    settle_outages: bool = False
    uncached: Researcher | None = None
    before_spending: Callable[[], None] = lambda: None
    tokens_left: Callable[[], float] = lambda: math.inf
    holds: Holds | None = None

    def __post_init__(self) -> None:
        self.rounds = Rounds(self.chain, self.store) if self.chain and self.store else None

    def check(self, job: Job) -> Outcome:
        """Take one claim to its verdict. After a crash, the same job goes on with what was stored."""
        with self.expecting(job):
            return self.settle(self.judge(job))

    def judge(self, job: Job) -> Unsigned | Outcome:
        """Give the stored vote that is left to settle, or the outcome if there is none."""
        given = None if job.given is None else self.researcher.select(job.claim, job.given)
        with self.store.working_on(job.claim) if self.store else nullcontext():
            if self.rounds:
                return self._take_next_step(self.rounds, job, given)
            earlier = self.store.judgement_for(job.key) if self.store and job.key else None
            return self._unsettled(earlier or self._judge_anew(job, given), reused=bool(earlier))

    def _judge_anew(
        self, job: Job, given: Evidence | None, round: int | None = None, request: Request | None = None
    ) -> Judgement:
        """Research, ballots, record. The record and its round are on disk before anything is signed."""
        pin, poll = self._pin_on(job.claim), request.poll if request else NO_POLL
        if pin and pin.ruling:
            record = _ruled(job.claim, pin, self.rules)
        elif pin:
            record = replace(self._judged(job, pin.evidence_with(given), poll), correction=pin.correction)
        else:
            record = self._judged(job, given, poll)
        judgement = Judgement(record, round if self._is_answer(record) else None, poll)
        if self.holds and not record.is_ruling and self.holds.keep(job, judgement, request):
            return Judgement(record)
        if self.store:
            self.store.save(judgement, scope=self.chain.scope if self.chain else None, job_key=job.key)
        return judgement

    def _is_answer(self, record: Record) -> bool:
        return record.verdict.reason is not Reason.OUTAGE or self.settle_outages

    def _pin_on(self, claim: Claim) -> Pin | None:
        return self.store.pins.find(claim.query_hash) if self.store else None

    def _judged(self, job: Job, given: Evidence | None, poll: int) -> Record:
        self.before_spending()
        # Nothing that was found before a poll opened is reused in it.
        researcher = self.uncached if self.uncached and poll != NO_POLL else self.researcher
        exclude = [job.post] if job.post else []
        record = judge_claim(
            job.claim, given or researcher.gather(job.claim, exclude), self.panel, self.rules
        )
        if given is None and _wants_more_evidence(record):
            record = self._look_again(record, researcher, exclude)
        _log_errors(record)
        return record

    def _look_again(self, first: Record, researcher: Researcher, exclude: list[Post]) -> Record:
        """One more search. The panel is asked again only if that finds something new."""
        # The first look's tokens are not counted yet, and the second takes about as many.
        if first.tokens and 2 * first.tokens > self.tokens_left():
            log.info("no second look, as it would pass worker.daily_tokens")
            return first
        evidence = researcher.look_again(first, exclude)
        if evidence.passages == first.evidence.passages:
            return replace(first, evidence=evidence)
        second = judge_claim(first.claim, evidence, self.panel, self.rules)
        return replace(second, first_look=FirstLook(first.prompt, first.replies))

    def settle(self, judged: Unsigned | Outcome) -> Outcome:
        """Sign and send the vote, with any others that are ready, and read its round back."""
        if isinstance(judged, Outcome):
            return judged
        assert self.rounds, "Only a pipeline with a chain gives votes."
        return self.rounds.settle(judged)

    def expecting(self, job: Job, linger_seconds: float = 0.3) -> AbstractContextManager[None]:
        """Let a transaction that is about to leave wait a moment for this job's vote."""
        if self.rounds is None:
            return nullcontext()
        return self.rounds.settler.expecting(job.claim.query_hash, linger_seconds)

    def _take_next_step(self, rounds: Rounds, job: Job, given: Evidence | None) -> Unsigned | Outcome:
        pin = self._pin_on(job.claim)
        seen = pin.evidence_with(given) if pin and given else given
        while True:
            stored, on_chain = rounds.look_up(job, pin)
            match next_step(job, seen, stored, on_chain):
                case JudgeFor(round):
                    held = self.holds.look_up(job, round, None) if self.holds else None
                    # One that is approved is now an open vote, which the next look finds.
                    if not (held and held.round):
                        judgement = held or self._judge_anew(job, given, round)
                        return self._to_settle(Unsigned(job, judgement, reused=bool(held)))
                case Reuse(settlement):
                    outcome = rounds.note_settled(job.claim, settlement, reused=True)
                    return outcome if stored.own else rounds.tie(job, outcome)
                case AskCommittee(asked):
                    if not stored.asked:
                        self.before_spending()
                        rounds.store.asks.save(rounds.chain.scope, job, asked)
                    return self._ask_committee(rounds, job, given, asked)
                case Resume(judgement):
                    if job.key and not stored.own:
                        rounds.store.adopt(judgement, job.key)
                    return self._to_settle(Unsigned(job, judgement, reused=True))
                case SettleFirst(judgement):
                    if not (outcome := rounds.settle(Unsigned(job, judgement, reused=True))).settlement:
                        return outcome
                case Void(judgement):
                    rounds.store.void(rounds.chain.scope, judgement)

    def _ask_committee(
        self, rounds: Rounds, job: Job, given: Evidence | None, asked: Asked
    ) -> Unsigned | Outcome:
        """Waits for no other operator. The same job, run later, goes on from where this one stops."""
        if settlement := rounds.chain.confirmed(job.claim.query_hash, asked.round):
            return rounds.collect(job, settlement, reused=True)
        request = rounds.publish(job, asked)
        if request.status is Status.OPEN and request.round <= asked.round:
            return self.judge_in_poll(job, request, asked.round, given)
        return rounds.follow(job, request, asked.round, reused=True)

    def judge_in_poll(
        self, job: Job, request: Request, wanted_round: int, given: Evidence | None = None
    ) -> Unsigned | Outcome:
        """Our vote in an open poll, judged now unless it is stored. Call it under `store.working_on`."""
        assert self.rounds, "Only a pipeline with a chain has polls."
        stored = self.rounds.store.vote_in(self.rounds.chain.scope, request)
        pin = self._pin_on(job.claim)
        if stored and stored.record.correction != (pin.correction if pin else None):
            stored = None
        if self.holds and not stored:
            stored = self.holds.look_up(job, request.round, request)
        # Every operator reads the same day here, whichever of the poll's requests it serves.
        opened_at = request.deadline - self.rounds.chain.voting_window_seconds
        claim = replace(job.claim, requested=datetime.datetime.fromtimestamp(opened_at, datetime.UTC).date())
        judgement = stored or self._judge_anew(replace(job, claim=claim), given, request.round, request)
        return self._to_settle(Unsigned(job, judgement, bool(stored), request, wanted_round))

    def judge_for_signing(self, job: Job) -> Judgement | Outcome:
        """Our vote on a corrected claim, for a committee to sign off chain, or the round that carried it."""
        assert self.rounds, "Only a pipeline with a chain has a committee."
        with self.rounds.store.working_on(job.claim):
            stored, on_chain = self.rounds.look_up(job, self._pin_on(job.claim))
            standing, ours, vote = on_chain.standing, on_chain.record, stored.open_vote
            is_carried = ours and standing and agree(ours.verdict, standing.verdict)
            if standing and ours and is_carried and ours.correction == stored.correction:
                return self.rounds.note_settled(job.claim, standing, reused=True)
            if vote and awaits_signatures(vote, on_chain) and vote.record.correction == stored.correction:
                return vote
            judgement = self._judge_anew(job, None, on_chain.next_round)
        return judgement if judgement.round else self._unsettled(judgement, reused=False)

    def _to_settle(self, unsigned: Unsigned) -> Unsigned | Outcome:
        if unsigned.judgement.round is not None:
            return unsigned
        outcome = replace(self._unsettled(unsigned.judgement, reused=False), request=unsigned.request)
        if self.holds and self._is_answer(unsigned.judgement.record):
            return replace(outcome, kind=OutcomeKind.HELD, reused=unsigned.reused)
        return outcome

    def _unsettled(self, judgement: Judgement, *, reused: bool) -> Outcome:
        record = judgement.record
        return Outcome.judged(record, self.store.path_of(record) if self.store else None, reused=reused)


def _wants_more_evidence(record: Record) -> bool:
    """No search mends an outage, or a panel that only garbles or invents."""
    verdict = record.verdict
    if verdict.answer.is_firm or verdict.outcome or verdict.reason is Reason.OUTAGE:
        return False
    return not record.evidence.passages or any(ballot.abstains or ballot.quotes for ballot in record.ballots)


def _log_errors(record: Record) -> None:
    """The stored record keeps only their kinds."""
    errors = [(reply.judge, reply.error) for reply in record.all_replies]
    errors += [(search.provider, search.error) for search in record.evidence.searches]
    for service, error in dict.fromkeys(errors):
        if error:
            log.info("a service failed", extra={"service": service, "reason": error})


def _ruled(claim: Claim, pin: Pin, rules: Rules) -> Record:
    now = datetime.datetime.now(datetime.UTC)
    return build_record(
        claim, Evidence(pin.passages), Prompt("", ""), (), rules, now, correction=pin.correction
    )


def judge_claim(claim: Claim, evidence: Evidence, panel: Panel, rules: Rules) -> Record:
    """Ask the panel and apply the rules. Nothing is stored or settled."""
    prompt, replies = panel.ask(claim, evidence)
    now = datetime.datetime.now(datetime.UTC)
    worked = Working() if claim.question else work_out(claim.text, evidence.passages)
    return build_record(claim, evidence, prompt, replies, rules, now, worked=worked)
