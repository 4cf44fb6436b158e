"""The pending requests that need no reading until some chain time, kept across restarts.

Anyone can leave thousands of requests pending, and each takes an RPC call to read.
"""

from collections.abc import Iterable, Sequence

from oracle.chain.node import Node, RpcError
from oracle.ledger.unpaid import Sleeping, UnpaidWork

NEVER = 2**63


class Sleepers:
    def __init__(self, node: Node, store: UnpaidWork, scope: str) -> None:
        self._node = node
        self._store = store
        self._scope = scope
        self._saved = store.sleeping(scope)
        self._terms = ""
        self._wake_times: dict[int, int] = {}

    def load(self, pending_ids: Sequence[int], terms: str) -> None:
        """Begin a pass. Other terms wake all, and so does a reorganisation, which may reuse their ids."""
        saved = self._saved
        known = saved.wake_times if saved and saved.terms == terms else {}
        self._terms, self._wake_times = terms, {n: known[n] for n in pending_ids if n in known}
        if saved and self._wake_times and not self._stands(saved):
            self._saved, self._wake_times = None, {}

    def awake(self, request_ids: Iterable[int], now: int) -> list[int]:
        return [number for number in request_ids if self._wake_times.get(number, 0) <= now]

    def add(self, request_id: int, wake_time: int) -> None:
        self._wake_times[request_id] = wake_time

    def save(self) -> None:
        saved = self._saved
        known = saved.wake_times if saved and saved.terms == self._terms else {}
        if not self._wake_times.items() <= known.items():
            head = self._node.header()
            self._saved = Sleeping(self._terms, head.number, head.hash, dict(self._wake_times))
            self._store.save_sleeping(self._scope, self._saved)

    def _stands(self, saved: Sleeping) -> bool:
        try:
            return self._node.header(saved.block_number).hash == saved.block_hash
        except RpcError:
            return False
