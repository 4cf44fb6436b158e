"""What an operator does with the chain's requests: vote once in each poll, and close what has ended."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from oracle.chain.client import ChainClient
from oracle.committee.allowance import Allowance, RequestTerms
from oracle.committee.sleepers import Sleepers
from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.job import Job, Judgement, OutcomeKind, Served, digest
from oracle.core.request import Request, Status, flaw_in
from oracle.core.settlement import Settlement
from oracle.ledger.unpaid import UnpaidWork
from oracle.ledger.verdicts import Verdicts
from oracle.pipeline import Pipeline, Unsigned
from oracle.pipeline.rounds import Rounds

# Votes that are ready within this time share a transaction.
_GATHER_SECONDS = 5
_LONGEST_PAUSE_SECONDS = 600

PollId = tuple[str, int]


class RequestService:
    """All that it needs to go on after a crash is on chain or in the ledger.

    `ensure_budget` raises `OutageError` when no more may be spent on judges. A poll that we fail on
    is tried again after `retry_seconds`, and then ever more rarely.
    """

    def __init__(
        self,
        chain: ChainClient,
        pipeline: Pipeline,
        verdicts: Verdicts,
        unpaid_work: UnpaidWork,
        terms: RequestTerms,
        *,
        ensure_budget: Callable[[], None] = lambda: None,
        retry_seconds: float = 15,
    ) -> None:
        self._chain = chain
        self._pipeline = replace(pipeline, before_spending=self._ensure_means)
        self._rounds = Rounds(chain, verdicts)
        self._verdicts = verdicts
        self._ensure_budget = ensure_budget
        self._unpaid_work = unpaid_work
        self._terms = terms
        self._retry_seconds = retry_seconds
        self._pauses: dict[PollId, tuple[float, float]] = {}
        self._allowance = Allowance(chain, unpaid_work, terms)
        # Unpaid polls that the allowance has paid for. A second try at one is not charged again.
        self._charged: set[PollId] = set()

    @cached_property
    def _sleepers(self) -> Sleepers:
        return Sleepers(self._chain.node, self._unpaid_work, self._chain.scope)

    def serve(self, is_stopping: Callable[[], bool] = lambda: False) -> Served:
        """One pass, which waits for no other operator. A request that fails holds up no other."""
        served = Served()
        held = self._pipeline.holds.polls() if self._pipeline.holds else []
        # The allowance paid for these when they were judged, perhaps in an earlier run.
        self._charged |= {(claim.query_hash, poll) for claim, _, poll in held}
        if ids := self._chain.requests.pending_ids():
            self._allowance = Allowance(self._chain, self._unpaid_work, self._terms)
            self._sleepers.load(ids, digest(self._terms, self._allowance.operators))
            try:
                self._serve_pending(self._read(ids, served), served, is_stopping)
            finally:
                with _reported(served):
                    self._sleepers.save()
        for claim, round, poll in dict.fromkeys([*self._verdicts.open_polls(self._chain.scope), *held]):
            with _reported(served):
                self._conclude(claim, round, poll, served)
        for claim, round in self._verdicts.signed_corrections(self._chain.scope):
            with _reported(served):
                self._note_relayed(claim, round, served)
        return served

    def _note_relayed(self, claim: Claim, round: int, served: Served) -> None:
        """Anyone may relay a correction that we signed, so only the chain can say that it is settled."""
        if (rounds := self._pipeline.rounds) and (settled := self._chain.confirmed(claim.query_hash, round)):
            served.settled.append(rounds.note_settled(claim, settled, reused=True))

    def _serve_pending(self, pending: list[Request], served: Served, is_stopping: Callable[[], bool]) -> None:
        self._advance([request for request in pending if not request.status.is_final], served)
        pending = self._read_again(pending, served) if served.advanced else pending
        with _reported(served):
            self._vote(pending, served, is_stopping)
        with _reported(served):
            pending = self._read_again(pending, served) if served.voted or served.declined else pending
            self._advance([request for request in pending if request.status.is_final], served)

    def _read_again(self, pending: list[Request], served: Served) -> list[Request]:
        """A request that has ended stays as it is, so only the others are read."""
        ended = {request.id: request for request in pending if request.status.is_final}
        ids = self._chain.requests.pending_ids()
        return [
            *self._read([n for n in ids if n not in ended], served),
            *(ended[n] for n in ids if n in ended),
        ]

    def _read(self, request_ids: list[int], served: Served) -> list[Request]:
        """Those of these requests that we serve, the best paid first."""
        if not request_ids:
            return []
        allowance, now = self._allowance, self._chain.node.next_block_time()
        wanted = []
        # One by one, so that what was read before a failure need not be read again.
        for number in self._sleepers.awake(request_ids, now):
            if (shown := self._chain.requests.request(number, with_tally=False)) is None:
                continue
            # The last block of an idle development chain still shows a poll that has run out as open.
            has_run_out = shown.status is Status.OPEN and shown.due_at <= now
            request = replace(shown, status=Status.EXPIRED) if has_run_out else shown
            if request.status is Status.WAITING and request.not_before > now:
                self._sleepers.add(request.id, request.not_before)
            elif self._needs_charge(request) and not allowance.has_room_for(request):
                self._leave(request, now, served)
            else:
                wanted.append(request)
        return sorted(wanted, key=lambda request: -request.fee_wei)

    def _needs_charge(self, request: Request) -> bool:
        is_charged = request.status is Status.OPEN and (request.query_hash, request.poll) in self._charged
        return not is_charged and self._allowance.is_needed_for(request)

    def _leave(self, request: Request, now: int, served: Served) -> None:
        self._sleepers.add(request.id, self._allowance.next_look(request, now))
        served.unpaid.append(request.id)

    def _advance(self, requests: list[Request], served: Served) -> None:
        """Unpaid requests go last and apart, so that the others never wait on them or fail with them."""
        if not requests:
            return
        allowance, now = self._allowance, self._chain.node.next_block_time()
        due = [request for request in requests if 0 < request.due_at <= now]
        with _reported(served):
            served.advanced += self._chain.requests.advance(
                [r for r in due if not allowance.is_needed_for(r)]
            )
            granted = []
            for request in filter(allowance.is_needed_for, due):
                if allowance.charge(request):
                    granted.append(request)
                else:
                    self._leave(request, now, served)
            served.advanced += self._chain.requests.advance(granted)

    def _vote(self, pending: list[Request], served: Served, is_stopping: Callable[[], bool]) -> None:
        allowance, queue = self._allowance, _by_poll(pending)
        if queue:
            self._chain.ensure_operator()
        self._pauses = {poll: pause for poll, pause in self._pauses.items() if poll in queue}
        self._charged &= queue.keys()
        newest = max((request.id for request in pending), default=0)
        sent: list[tuple[Judgement, Future[Settlement | None]]] = []
        flawed: list[Request] = []

        def rank(poll: PollId) -> tuple[bool, int]:
            return not all(map(allowance.is_needed_for, queue[poll])), sum(r.fee_wei for r in queue[poll])

        with self._rounds.settler.expecting(None, _GATHER_SECONDS), _reported(served):
            while queue and not is_stopping():
                sharing = queue.pop(max(queue, key=rank))
                request = sharing[0]
                if not self._is_our_turn(request) or not self._is_covered(sharing, served):
                    continue
                if flaw_in(request.text):
                    flawed.append(request)
                    continue
                if judgement := self._judgement(request, served):
                    sent.append((judgement, self._rounds.settler.submit(judgement.vote)))
                # A paid request that came while we judged must not wait behind unpaid ones.
                if queue and (ids := self._chain.requests.pending_ids(newest + 1)):
                    newest = max(ids)
                    arrived = [
                        r for r in self._read(ids, served) if r.fee_wei or not allowance.is_needed_for(r)
                    ]
                    for poll, joining in _by_poll(arrived).items():
                        queue[poll] = queue.get(poll, []) + joining
        for judgement, result in sent:
            with _reported(served):
                result.result()
                served.voted.append(judgement)
        if flawed:
            self._chain.decline(flawed)
            served.declined += flawed

    def _is_covered(self, sharing: list[Request], served: Served) -> bool:
        """Whether one of the poll's askers pays for our vote, or else the allowance does."""
        first = sharing[0]
        if not all(map(self._needs_charge, sharing)):
            return True
        if self._allowance.charge(first):
            self._charged.add((first.query_hash, first.poll))
            return True
        now = self._chain.node.next_block_time()
        for request in sharing:
            self._leave(request, now, served)
        return False

    def _ensure_means(self) -> None:
        self._ensure_budget()
        self._chain.sender.wallet.ensure_funds(in_poll=True)

    def _is_our_turn(self, request: Request) -> bool:
        if time.monotonic() < self._pauses.get((request.query_hash, request.poll), (0, 0))[0]:
            return False
        poll = self._chain.requests.poll(request.query_hash, request.poll)
        if poll is None or (poll.status, poll.round) != (Status.OPEN, request.round):
            return False
        return poll.tally.awaits(self._chain.address)

    def _judgement(self, request: Request, served: Served) -> Judgement | None:
        """Our vote in the request's poll, judged now unless it is stored. None casts no vote."""
        claim = Claim(request.text.decode())
        with _reported(served), self._verdicts.working_on(claim):
            judged = self._pipeline.judge_in_poll(Job(claim), request, request.round)
            if isinstance(judged, Unsigned):
                return judged.judgement
            if judged.kind is OutcomeKind.HELD:
                return None
            down = "; ".join(judged.record.failures if judged.record else ())
            raise OutageError(f"Request {request.id} gets no vote while a service is down ({down}).")
        poll = (request.query_hash, request.poll)
        _, seconds = self._pauses.get(poll, (0, self._retry_seconds))
        self._pauses[poll] = (time.monotonic() + seconds, min(2 * seconds, _LONGEST_PAUSE_SECONDS))
        return None

    def _conclude(self, claim: Claim, round: int, number: int, served: Served) -> None:
        """Close our vote in the ledger, if its round is settled or its poll is over."""
        chain, verdicts = self._chain, self._verdicts
        poll = chain.requests.poll(claim.query_hash, number)
        if poll and poll.status.is_lapse:
            verdicts.close_poll(chain.scope, claim.query_hash, number, poll.status)
            if self._pipeline.holds:
                self._pipeline.holds.lapse(claim, number)
            served.lapsed.append((claim, poll.status))
        elif settlement := chain.confirmed(claim.query_hash, round):
            served.settled.append(self._rounds.note_settled(claim, settlement, reused=False))


def _by_poll(requests: Iterable[Request]) -> dict[PollId, list[Request]]:
    """The requests that share each open poll."""
    polls: dict[PollId, list[Request]] = {}
    for request in requests:
        if request.status is Status.OPEN:
            polls.setdefault((request.query_hash, request.poll), []).append(request)
    return polls


@contextmanager
def _reported(served: Served) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Anyone may send any text, so not even one that trips a bug may stop the operator.
        if error not in served.errors:
            served.errors.append(error)
