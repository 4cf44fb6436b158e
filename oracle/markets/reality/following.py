"""Stores a contract's logs as they come, and goes back for those that a reorganisation or a node hid."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from oracle.chain.node import Header, Receipt, RpcError
from oracle.chain.reality import RealityContract, history_of
from oracle.core.errors import OutageError
from oracle.core.reality import Events, GivenAnswer, Posted, QuestionState
from oracle.ledger.reality_logs import Cursor, RealityLogs
from oracle.markets.reality.templates import BUILT_IN

_MOST_BLOCKS_AT_ONCE = 5000
# Behind a load balancer, a node that lags gives no logs for the blocks that it lacks.
_BLOCKS_READ_AGAIN = 16
_HEADS_KEPT = 32
_DEEPEST_REORGANISATION = 1000
_BLOCKS_THAT_ANY_NODE_KEEPS = 128

Alert = Callable[[str, str], None]
"""Takes a cause and a text, and tells a person at most once a day for each cause."""


class Follower:
    """`touched` gathers the questions that new logs name, and `is_rewound` tells of a reorganisation.

    The caller resets both.
    """

    def __init__(self, contract: RealityContract, logs: RealityLogs, from_block: int | None) -> None:
        self._contract = contract
        self._node = contract.node
        self._logs = logs
        self._from_block = from_block
        self.touched: set[str] = set()
        self.is_rewound = False

    def catch_up(self, alert: Alert, is_stopping: Callable[[], bool]) -> None:
        head = self._node.header()
        cursor = self._on_this_chain(self._start(head), head)
        if cursor.heads[-1:] == ((head.number, head.hash),) and cursor.block_number >= head.number:
            return
        # We know these only from our own receipts, in blocks whose loss the cursor would not show.
        self.touched |= self._logs.doubt_payouts(cursor.block_number, head.number)
        first = max(cursor.first_block, cursor.block_number + 1 - _BLOCKS_READ_AGAIN)
        if head.number - first > _BLOCKS_THAT_ANY_NODE_KEEPS and self._node.keeps_logs_of(first) is False:
            alert(
                "reality logs",
                f"The node no longer has the logs of block {first}, so questions that were asked since may "
                "be missed. Add a node that keeps logs to chain.rpc_url, and lower reality.from_block.",
            )
        for last, events in stretches(self._contract, first, head.number):
            heads = (*cursor.heads, (last, head.hash))[-_HEADS_KEPT:] if last == head.number else cursor.heads
            self._store(events, last, Cursor(cursor.first_block, last, heads))
            if is_stopping():
                return

    def take_in(self, receipt: Receipt) -> None:
        self._store(self._contract.events_in(receipt.logs, receipt.block_number), receipt.block_number)

    def history(self, posted: Posted, state: QuestionState) -> list[GivenAnswer] | None:
        """None if a log is missing that the node cannot give either."""
        if (found := history_of(state, self._logs.answers(posted.id))) is None:
            self.read_again(posted)
            found = history_of(state, self._logs.answers(posted.id))
        return found

    def read_again(self, posted: Posted) -> None:
        # A reorganisation may have moved it to an earlier block.
        first = max(0, posted.block_number - _BLOCKS_THAT_ANY_NODE_KEEPS)
        with suppress(LogsRefusedError):
            for last, events in stretches(self._contract, first, self._node.block_number(), posted.id):
                self._logs.store(events, last)

    def template(self, template_id: int) -> bytes | None:
        return template_at(self._contract, template_id, self._logs)

    def _store(self, events: Events, block_number: int, cursor: Cursor | None = None) -> None:
        self._logs.store(events, block_number, cursor)
        self.touched |= events.touched

    def _start(self, head: Header) -> Cursor:
        stored, wanted = self._logs.cursor(), self._from_block
        if stored and (wanted is None or stored.first_block <= wanted <= stored.block_number + 1):
            return stored
        first = head.number if wanted is None else wanted
        self._logs.store(Events(), 0, cursor := Cursor(first, first - 1))
        return cursor

    def _on_this_chain(self, cursor: Cursor, head: Header) -> Cursor:
        """The cursor, moved back to the last block that we read and that the chain still has."""
        heads = list(cursor.heads)
        while heads and not self._is_on_chain(*heads[-1], head):
            heads.pop()
        if len(heads) == len(cursor.heads):
            return cursor
        last = heads[-1][0] if heads else min(cursor.heads[0][0], head.number) - _DEEPEST_REORGANISATION
        self._logs.rewind(
            moved := Cursor(cursor.first_block, max(last, cursor.first_block - 1), tuple(heads))
        )
        self.is_rewound = True
        return moved

    def _is_on_chain(self, number: int, block_hash: str, head: Header) -> bool:
        if number > head.number:
            return False
        return (head if number == head.number else self._node.header(number)).hash == block_hash


class LogsRefusedError(OutageError):
    def __init__(self, block_number: int, reason: str) -> None:
        super().__init__(
            f"The node will not give reality.eth's logs of block {block_number} ({reason}). Add a node that "
            "keeps logs to chain.rpc_url, or set reality.from_block to a later block."
        )


def stretches(
    contract: RealityContract, first: int, last: int, question_id: str | None = None
) -> Iterator[tuple[int, Events]]:
    """The events up to `last`, in stretches as long as the node allows, each with its last block."""
    span = _MOST_BLOCKS_AT_ONCE
    while first <= last:
        end = min(first + span - 1, last)
        try:
            events = contract.events_between(first, end, question_id)
        except RpcError as refusal:
            if end == first:
                raise LogsRefusedError(first, refusal.reason) from None
            span = (end - first + 1) // 2
            continue
        yield end, events
        first = end + 1


def template_at(contract: RealityContract, template_id: int, logs: RealityLogs | None) -> bytes | None:
    """The contract keeps only a template's hash and block. None if the node has dropped that block's logs."""
    content_hash = contract.template_hash(template_id)
    if known := BUILT_IN.get(content_hash) or (logs and logs.template(content_hash)):
        return known
    block = contract.template_block(template_id)
    found = contract.events_in(contract.node.logs(block, [contract.address]), block).templates
    if logs:
        logs.store(Events(templates=found), block)
    return found.get(content_hash)
