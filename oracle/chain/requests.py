"""The committee's requests and polls: reading them by id, asking, and moving them along."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from oracle.chain.committee import CHOICES, Committee, hash_bytes
from oracle.chain.contract import CONSUMER, Contract, ContractCall
from oracle.chain.gas import advance_gas
from oracle.chain.node import Node, Receipt
from oracle.chain.reader import ChainReader
from oracle.chain.sender import TRIES, Sender
from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.request import Asked, Request, Status, ensure_judgeable
from oracle.core.settlement import Choice, Seat, Tally

_STATUSES = dict(enumerate(Status, 1))
_IDS_PER_CALL = 10_000
# With the largest callbacks, this many stay under a transaction's gas limit.
_ADVANCES_PER_TRANSACTION = 10


class Poll(NamedTuple):
    status: Status
    round: int
    deadline: int
    tally: Tally


class Reversal(NamedTuple):
    """A request was answered with `was`, and the claim's latest round says otherwise."""

    was: Choice
    round: int
    answer: Choice


class RequestReader:
    """Needs no key, and scans no logs."""

    def __init__(self, node: Node, committee: Committee) -> None:
        self._node = node
        self._committee = committee
        self._read = committee.contract.read

    def count(self) -> int:
        """The id of the latest request."""
        return int(self._read("requestCount"))

    def pending_ids(self, first: int = 1) -> list[int]:
        """The requests that are not closed yet, oldest first."""
        pages = range(first, self.count() + 1, _IDS_PER_CALL)
        return [number for page in pages for number in self._read("pendingRequests", page, _IDS_PER_CALL)]

    def request(self, request_id: int, *, with_tally: bool = True) -> Request | None:
        shown = self._read("getRequest", request_id)
        if not shown.status:
            return None
        request = Request(
            id=request_id,
            query_hash="0x" + shown.queryHash.hex(),
            text=shown.claim,
            asker=shown.asker,
            fee_wei=shown.fee,
            not_before=shown.notBefore,
            callback_gas=shown.callbackGas,
            status=_STATUSES[shown.status],
            poll=shown.poll,
            round=shown.round,
            deadline=shown.deadline,
            due_at=shown.dueAt,
        )
        poll = self.poll(request.query_hash, request.poll) if with_tally and request.poll else None
        return replace(request, tally=poll.tally) if poll else request

    def each(self, request_ids: Iterable[int]) -> list[Request]:
        """These requests, without their tallies."""
        return [found for number in request_ids if (found := self.request(number, with_tally=False))]

    def latest_for(self, query_hash: str) -> Request | None:
        _, _, request_id, _ = self._read("getClaim", hash_bytes(query_hash))
        return self.request(request_id) if request_id else None

    def poll(self, query_hash: str, number: int) -> Poll | None:
        shown = self._read("getPoll", hash_bytes(query_hash), number)
        if not shown.status:
            return None
        seats = tuple(Seat(seat.operator, CHOICES.get(seat.choice)) for seat in shown.seats)
        tally = Tally(shown.epoch, number, shown.quorum, seats)
        return Poll(_STATUSES[shown.status], shown.round, shown.deadline, tally)

    def reversal_of(self, request: Request) -> Reversal | None:
        if request.status is not Status.SETTLED:
            return None
        query_hash = hash_bytes(request.query_hash)
        answer, *_, latest, _ = self._consumer.read("getVerdict", query_hash)
        was = (
            answer
            if latest <= request.round
            else self._consumer.read("getRound", query_hash, request.round).answer
        )
        return None if was == answer else Reversal(CHOICES[was], latest, CHOICES[answer])

    @cached_property
    def _consumer(self) -> Contract:
        return Contract(CONSUMER, self._read("consumer"), self._node.call)


class Requests(RequestReader):
    def __init__(self, chain: ChainReader, committee: Committee, sender: Sender) -> None:
        super().__init__(chain.node, committee)
        self._chain = chain
        self._sender = sender

    def needs_quorum(self) -> bool:
        return self._committee.membership().quorum > 1

    def publish(
        self, claim: Claim, *, fee_wei: int = 0, not_before: int = 0, key: str | None = None
    ) -> Receipt:
        """Make a request of our own. A repeat with the same `key` pays no second fee."""
        return self._sender.transact(self._asking(claim, not_before, fee_wei), key)

    def made_by(self, receipt: Receipt) -> Request:
        events = self._committee.contract.events("Requested", receipt.logs)
        if request := events and self.request(events[0].requestId):
            return request
        raise OutageError(f"The node does not show the request of {receipt.tx_hash} yet. Run this again.")

    def ask(self, claim: Claim, asked: Asked) -> Request:
        """The request that the job has, or one that is under way, or else a new one."""
        request = self.request(asked.request_id) if asked.request_id else None
        # A reorganisation may have given the id to another request.
        if request is None or request.query_hash != claim.query_hash or request.status is Status.CANCELLED:
            request = self._shared_or_new(claim, asked.round)
        return self.refreshed(request)

    def refreshed(self, request: Request) -> Request:
        """The request as it stands once all that is due for it has been done, if it is ours to do."""
        if self._is_the_committees(request) or request.asker == self._sender.wallet.address:
            self.advance([request])
        return self.request(request.id) or request

    def advance(self, requests: Sequence[Request]) -> list[int]:
        """Open the polls and close the requests that are due, which pays fees and makes callbacks."""
        now = self._node.next_block_time() if requests else 0
        due = [request for request in requests if 0 < request.due_at <= now]
        for start in range(0, len(due), _ADVANCES_PER_TRANSACTION):
            batch = due[start : start + _ADVANCES_PER_TRANSACTION]
            intents = {f"advance {self._chain.scope} {request.id}": request for request in batch}
            self._sender.send(list(intents), partial(self._advancing, intents))
        return [request.id for request in due]

    def _advancing(
        self, requests: dict[str, Request], intents: Sequence[str]
    ) -> tuple[ContractCall, list[str]] | None:
        # Every operator does this, so look again at the last moment. Nobody has agreed to pay for
        # closing a request that was only to have its poll opened.
        now, due = self._node.next_block_time(), {}
        for intent in intents:
            found = self.request(requests[intent].id, with_tally=False)
            only_opening = requests[intent].status is Status.WAITING
            if found and 0 < found.due_at <= now and (found.status is Status.WAITING or not only_opening):
                due[intent] = found
        callbacks = [0 if r.status is Status.WAITING else r.callback_gas for r in due.values()]
        gas = sum(map(advance_gas, callbacks))
        call = self._committee.contract.call("advance", [r.id for r in due.values()], extra_gas=gas)
        # A callback can make the estimate as high as it likes.
        return (replace(call, most_gas=gas if any(callbacks) else None), list(due)) if due else None

    def _is_the_committees(self, request: Request) -> bool:
        return not request.callback_gas and request.asker in self._committee.membership().operators

    def _shared_or_new(self, claim: Claim, round: int) -> Request:
        standing = self._chain.consumer.read("getRound", hash_bytes(claim.query_hash), round - 1)
        call = self._asking(claim, standing.openedAt + 1 if standing.answer else 0)

        def build(intents: Sequence[str]) -> tuple[ContractCall, Sequence[str]] | None:
            return None if self._shared(claim, round) else (call, intents)

        for _ in range(TRIES):
            for receipt in self._sender.send([f"ask {self._chain.scope} {claim.query_hash} {round}"], build):
                if receipt.succeeded:
                    return self.made_by(receipt)
            if request := self._shared(claim, round):
                return request
        raise OutageError(f"The request could not be published on {self._chain.name}. Try again later.")

    def _shared(self, claim: Claim, round: int) -> Request | None:
        """The claim's latest request, if it will bring this round as soon as one of ours would."""
        request = self.latest_for(claim.query_hash)
        if request is None:
            return None
        if request.status.is_final:
            return request if request.round >= round else None
        # Other operators may leave a stranger's request unserved, and its asker may cancel it.
        if not self._is_the_committees(request):
            return None
        now = self._node.next_block_time()
        if request.status is Status.WAITING:
            return request if request.not_before <= now else None
        # A request made in a poll's second half gets the next poll if this one expires.
        is_young = request.deadline - now >= self._committee.voting_window_seconds / 2
        is_ours = request.asker == self._sender.wallet.address and request.deadline >= now
        return request if is_young or is_ours else None

    def _asking(self, claim: Claim, not_before: int, fee_wei: int = 0) -> ContractCall:
        ensure_judgeable(claim)
        return self._committee.contract.call("request", claim.text, not_before, 0, value_wei=fee_wei)
