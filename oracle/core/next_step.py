"""A job's next step, chosen from what is stored and what the chain says. Recovery from a crash is here."""

import datetime
from dataclasses import dataclass

from oracle.core.correction import Correction
from oracle.core.evidence import Evidence
from oracle.core.job import Job, Judgement
from oracle.core.record import Record
from oracle.core.request import Asked
from oracle.core.settlement import Choice, Settlement


@dataclass(frozen=True, slots=True)
class Stored:
    """`own` is tied to the job's key. `open_vote` is any job's vote on the claim that was not read back.

    `correction` is the one in force on the claim.
    """

    own: Judgement | None = None
    open_vote: Judgement | None = None
    asked: Asked | None = None
    correction: Correction | None = None


@dataclass(frozen=True, slots=True)
class OnChain:
    """`standing` is the claim's latest round, and `record` is ours behind it."""

    votes_expire_before: datetime.datetime
    needs_quorum: bool = False
    standing: Settlement | None = None
    record: Record | None = None

    @property
    def next_round(self) -> int:
        return self.standing.round + 1 if self.standing else 1


@dataclass(frozen=True, slots=True)
class JudgeFor:
    round: int


@dataclass(frozen=True, slots=True)
class Reuse:
    settlement: Settlement


@dataclass(frozen=True, slots=True)
class AskCommittee:
    asked: Asked


@dataclass(frozen=True, slots=True)
class Resume:
    """A stored judgement answers the job, so no judge is paid twice."""

    judgement: Judgement


@dataclass(frozen=True, slots=True)
class SettleFirst:
    """An open vote may be on its way to the chain, so it goes before any new one."""

    judgement: Judgement


@dataclass(frozen=True, slots=True)
class Void:
    judgement: Judgement


Step = JudgeFor | Reuse | AskCommittee | Resume | SettleFirst | Void


def next_step(job: Job, given: Evidence | None, stored: Stored, chain: OnChain) -> Step:
    """After `SettleFirst` and `Void`, look and ask again. `given` is the job's evidence as judges see it."""
    own, open_vote, standing = stored.own, stored.open_vote, chain.standing
    if stored.asked:
        return AskCommittee(stored.asked)
    if open_vote and awaits_signatures(open_vote, chain):
        open_vote = None
    for vote in (own, open_vote):
        if vote and _is_void(vote, stored.correction, chain):
            return Void(vote)
    if open_vote:
        if own is None and _covers(open_vote.record, job, given):
            return Resume(open_vote)
        is_ours = own == open_vote and open_vote.round == chain.next_round
        return Resume(open_vote) if is_ours else SettleFirst(open_vote)
    if standing and _answers(standing, job, given, stored.correction, chain):
        return Reuse(standing)
    if own:
        return Resume(own)
    return AskCommittee(Asked(chain.next_round)) if chain.needs_quorum else JudgeFor(chain.next_round)


def awaits_signatures(vote: Judgement, chain: OnChain) -> bool:
    """Whether it is a correction that operators sign off chain, which no job sends or voids."""
    return chain.needs_quorum and vote.record.correction is not None and vote.round == chain.next_round


def _answers(
    standing: Settlement, job: Job, given: Evidence | None, correction: Correction | None, chain: OnChain
) -> bool:
    """Whether the standing round will do for the job."""
    is_current = (chain.record.correction if chain.record else None) == correction
    if is_current and correction and Choice.of(standing.verdict).value == correction.ruling:
        # We would only rule the same again, but a committee's other operators might judge anew.
        return not (job.again and chain.needs_quorum)
    # One operator's correction is no reason to poll a whole committee.
    is_kept = standing.verdict.answer.is_firm and (is_current or chain.needs_quorum)
    return is_kept and not job.again and _covers(chain.record, job, given)


def _is_void(stored: Judgement, correction: Correction | None, chain: OnChain) -> bool:
    """Whether the round before it is gone, the committee has grown, it is old, or a person has stepped in."""
    if stored.round is None or stored.round < chain.next_round:
        return False
    # A round is dated by its signature, so an old judgement would pass for a fresh one.
    is_old = (stored.approved_at or stored.record.judged_at) < chain.votes_expire_before
    is_overtaken = stored.record.correction != correction
    return stored.round > chain.next_round or chain.needs_quorum or is_old or is_overtaken


def _covers(record: Record | None, job: Job, given: Evidence | None) -> bool:
    """Whether the job brings no evidence and no date that `record` was not judged on."""
    # A post's date is no news: its "yesterday" is already pinned in the claim's text.
    date = None if job.post else job.claim.date
    if record is None:
        return date is None and given is None
    return date in (None, record.claim.date) and (
        given is None or _content(given) == _content(record.evidence)
    )


def _content(evidence: Evidence) -> set[tuple[str, str | None]]:
    return {(passage.text, passage.url) for passage in evidence.passages}
