"""Holds a new verdict before it is signed.

A held record is stored with no vote. Every way to the chain and to the public pages starts from a vote,
so none can reach it until it is approved.
"""

import datetime
from collections.abc import Callable
from dataclasses import fields, replace

from oracle.approval.wording import about_post
from oracle.core.approval import HoldPolicy, Kind, Pending, Proposal, Standing
from oracle.core.claim import Claim
from oracle.core.job import Job, Judgement
from oracle.core.ports import Chain
from oracle.core.record import Record
from oracle.core.request import Request
from oracle.core.settlement import NO_POLL
from oracle.ledger import Ledger
from oracle.ledger.held import OVERTAKEN, HeldWork
from oracle.ledger.pending import PendingList, close, propose
from oracle.ledger.replies import StoredReply
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts

_STALE = "The approval was not carried out within the voting window."


class VerdictHolds:
    """The pipeline's `Holds`. `draft` gives the reply that a job's post would get with a record."""

    def __init__(
        self,
        ledger: Ledger,
        chain: Chain,
        policy: HoldPolicy,
        draft: Callable[[Job, Record], StoredReply | None],
    ) -> None:
        self._ledger = ledger
        self._chain = chain
        self._policy = policy
        self._draft = draft
        self._held = HeldWork(ledger)
        self._verdicts = Verdicts(ledger)

    def look_up(self, job: Job, round: int, request: Request | None) -> Judgement | None:
        poll = request.poll if request else NO_POLL
        earlier = self._held.on_round(self._chain.scope, job.claim.query_hash, round)
        entry = next((entry for entry in reversed(earlier) if entry.data["poll"] == poll), None)
        if entry is None or entry.state is Standing.WITHDRAWN:
            return None
        # A rejection is for one poll, or for the posts that waited on it.
        if entry.state is Standing.REJECTED and not request and entry.item_key != job.key:
            return None
        record = self._verdicts.record(str(entry.record_hash))
        assert record, "Records are never pruned."
        pin = self._verdicts.pins.find(record.query_hash)
        if record.correction != (pin.correction if pin else None):
            PendingList(self._ledger).close(entry.key, OVERTAKEN)
            return None
        if entry.state is not Standing.APPROVED:
            return Judgement(record)
        window = datetime.timedelta(seconds=self._chain.voting_window_seconds)
        if not request and entry.decided_at and entry.decided_at < now() - window:
            self._ask_again(entry)
            return Judgement(record)
        vote = Judgement(record, round, poll)
        self._verdicts.save(vote, scope=self._chain.scope, job_key=entry.item_key)
        return vote

    def keep(self, job: Job, vote: Judgement, request: Request | None) -> bool:
        record, scope = vote.record, self._chain.scope
        if vote.round is None or not self._must_hold(record, vote.round):
            return False
        reply = None if request else self._draft(job, record)
        effect = "Approving signs this verdict and settles it"
        proposal = Proposal(
            key=f"verdict {scope} {vote.round} {vote.poll} {record.record_hash}",
            kind=Kind.VERDICT,
            effect=f"{effect}, and posts the reply." if reply else f"{effect}.",
            claim=record.claim.text,
            answer=record.verdict.answer,
            reply=reply.text if reply else None,
            feed=reply.feed if reply else None,
            details=about_post(job.post),
            data={"poll": vote.poll},
            query_hash=record.query_hash,
            scope=scope,
            round=vote.round,
            record_hash=record.record_hash,
            item_key=job.key,
        )
        if request:
            proposal = replace(
                proposal,
                kind=Kind.VOTE,
                effect="Approving signs this verdict as our vote in the poll.",
                deadline=datetime.datetime.fromtimestamp(request.deadline, datetime.UTC),
                details={**proposal.details, "Request": f"{request.id}, from {request.asker}"},
            )
        self._verdicts.save(Judgement(record), held=proposal)
        return True

    def polls(self) -> list[tuple[Claim, int, int]]:
        held = self._held.in_polls(self._chain.scope)
        return [(Claim(str(entry.claim)), entry.round or 0, entry.data["poll"]) for entry in held]

    def lapse(self, claim: Claim, poll: int) -> None:
        for entry in self._held.in_polls(self._chain.scope):
            if (entry.query_hash, entry.data["poll"]) == (claim.query_hash, poll):
                PendingList(self._ledger).close(entry.key, "The poll ended with no verdict.", lapsed=True)

    def _must_hold(self, record: Record, round: int) -> bool:
        """Once one verdict for a round is held, all are, or asking again and again would get one through."""
        if self._policy.holds_signing(record.verdict, len(record.ballots)):
            return True
        earlier = self._held.on_round(self._chain.scope, record.query_hash, round)
        return any(self._policy.hold == "all" or entry.state is Standing.WAITING for entry in earlier)

    def _ask_again(self, stale: Pending) -> None:
        """A round is dated by its signature, so somebody must have stood behind it shortly before."""
        same = Proposal(**{field.name: getattr(stale, field.name) for field in fields(Proposal)})
        details = {**stale.details, "Again": _STALE}
        with self._ledger.write() as connection:
            close(connection, stale.key, _STALE)
            propose(
                connection, replace(same, key=f"after {stale.id}", reply=stale.final_reply, details=details)
            )
