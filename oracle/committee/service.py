"""What an operator does with the chain's requests: vote once in each poll, and close what has ended."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace

from oracle.chain.client import ChainClient
from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.job import Job, Judgement, Served
from oracle.core.request import Request, Status, flaw_in
from oracle.core.settlement import Settlement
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
        *,
        ensure_budget: Callable[[], None] = lambda: None,
        min_fee_wei: int = 0,
        retry_seconds: float = 15,
    ) -> None:
        self._chain = chain
        self._pipeline = replace(pipeline, before_spending=self._ensure_means)
        self._rounds = Rounds(chain, verdicts)
        self._verdicts = verdicts
        self._ensure_budget = ensure_budget
        self._min_fee_wei = min_fee_wei
        self._retry_seconds = retry_seconds
        self._pauses: dict[PollId, tuple[float, float]] = {}
        # Requests that need no reading until some chain time. A reorganisation may reuse their ids.
        self._asleep: dict[int, float] = {}
        self._wake_all_at = 0.0

    def serve(self, is_stopping: Callable[[], bool] = lambda: False) -> Served:
        """One pass, which waits for no other operator. A request that fails holds up no other."""
        served = Served()
        if pending := self._pending():
            with _reported(served):
                served.advanced += self._chain.requests.advance([r for r in pending if not r.status.is_final])
            pending = self._pending() if served.advanced else pending
            with _reported(served):
                self._vote(pending, served, is_stopping)
            with _reported(served):
                pending = self._pending() if served.voted or served.declined else pending
                served.advanced += self._chain.requests.advance(pending)
        for claim, round, poll in self._verdicts.open_polls(self._chain.scope):
            with _reported(served):
                self._conclude(claim, round, poll, served)
        return served

    def _pending(self, first: int = 1) -> list[Request]:
        """The requests that we serve, the best paid first."""
        chain = self._chain
        if not (ids := chain.requests.pending_ids(first)):
            return []
        if time.monotonic() >= self._wake_all_at:
            self._asleep, self._wake_all_at = {}, time.monotonic() + _LONGEST_PAUSE_SECONDS
        now, operators = chain.node.next_block_time(), chain.committee.membership().operators
        wanted = []
        for request in chain.requests.each(number for number in ids if self._asleep.get(number, 0) <= now):
            if request.fee_wei < self._min_fee_wei and request.asker not in operators:
                self._asleep[request.id] = math.inf
            elif request.status is Status.WAITING and request.not_before > now:
                self._asleep[request.id] = request.not_before
            else:
                wanted.append(request)
        return sorted(wanted, key=lambda request: (-request.fee_wei, request.asker not in operators))

    def _vote(self, pending: list[Request], served: Served, is_stopping: Callable[[], bool]) -> None:
        queue = _by_poll(pending)
        if queue:
            self._chain.ensure_operator()
        self._pauses = {poll: pause for poll, pause in self._pauses.items() if poll in queue}
        newest = max((request.id for request in pending), default=0)
        sent: list[tuple[Judgement, Future[Settlement | None]]] = []
        flawed: list[Request] = []
        with self._rounds.settler.expecting(None, _GATHER_SECONDS), _reported(served):
            while queue and not is_stopping():
                request = queue.pop(max(queue, key=lambda poll: queue[poll].fee_wei))
                if not self._is_our_turn(request):
                    continue
                if flaw_in(request.text):
                    flawed.append(request)
                    continue
                if judgement := self._judgement(request, served):
                    sent.append((judgement, self._rounds.settler.submit(judgement.vote)))
                # A paid request that came while we judged must not wait behind free ones.
                if queue and (arrived := self._pending(newest + 1)):
                    newest = max(request.id for request in arrived)
                    queue |= _by_poll(request for request in arrived if request.fee_wei)
        for judgement, result in sent:
            with _reported(served):
                result.result()
                served.voted.append(judgement)
        if flawed:
            self._chain.decline(flawed)
            served.declined += flawed

    def _ensure_means(self) -> None:
        self._ensure_budget()
        self._chain.sender.wallet.ensure_funds()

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
            served.lapsed.append((claim, poll.status))
        elif settlement := chain.confirmed(claim.query_hash, round):
            served.settled.append(self._rounds.note_settled(claim, settlement, reused=False))


def _by_poll(requests: Iterable[Request]) -> dict[PollId, Request]:
    """One request for each open poll, with the fees of all who share it."""
    polls: dict[PollId, Request] = {}
    for request in requests:
        if request.status is Status.OPEN:
            poll = (request.query_hash, request.poll)
            first = polls.get(poll)
            polls[poll] = replace(first, fee_wei=first.fee_wei + request.fee_wei) if first else request
    return polls


@contextmanager
def _reported(served: Served) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Anyone may send any text, so not even one that trips a bug may stop the operator.
        if error not in served.errors:
            served.errors.append(error)
