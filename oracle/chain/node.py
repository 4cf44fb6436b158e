"""The questions that we put to a node, the same for every provider, with failures as our own errors."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from eth_utils.address import to_checksum_address
from hexbytes import HexBytes
from web3 import Web3
from web3.exceptions import BlockNotFound, ContractLogicError, TransactionNotFound, Web3RPCError
from web3.manager import RequestManager
from web3.middleware import ExtraDataToPOAMiddleware
from web3.providers import BaseProvider
from web3.types import FilterParams, LogReceipt, RPCEndpoint, TxParams

from oracle.chain.contract import ContractCall, Log, revert_error
from oracle.chain.networks import is_development
from oracle.core.errors import ConfigError, OutageError
from oracle.net.background import BackgroundCall

Subject = TypeVar("Subject")
Found = TypeVar("Found")

_QUESTIONS_AT_ONCE = 8
_RECEIPTS_SAMPLED = 10


class RpcError(OutageError):
    """The node answered with an error. `reason` is its message in lower case."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(
            f"{place} refused a request: {reason}. Try again later, or use another chain.rpc_url."
        )
        self.reason = reason.lower()

    def says(self, *phrases: str) -> bool:
        return any(phrase in self.reason for phrase in phrases)


@dataclass(frozen=True, slots=True)
class Header:
    number: int
    hash: str
    timestamp: int
    base_fee_wei: int | None  # None on a chain without EIP-1559.


@dataclass(frozen=True, slots=True)
class Receipt:
    tx_hash: str
    succeeded: bool
    block_number: int
    gas_used: int
    fee_wei: int
    contract_address: str | None
    logs: tuple[Log, ...]


class _ExplainingManager(RequestManager):
    """Every request through web3 passes here, so each fails with one of our own errors."""

    def __init__(self, web3: Web3, place: str) -> None:
        super().__init__(web3, web3.provider, [(ExtraDataToPOAMiddleware, "poa")])
        self._place = place

    def request_blocking(self, method: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return super().request_blocking(method, *arguments, **options)
        except ContractLogicError as error:
            raise revert_error(
                error.data if isinstance(error.data, str) else "", str(error.message)
            ) from None
        except TransactionNotFound:
            return None
        except BlockNotFound:
            raise RpcError(self._place, "it has no such block") from None
        except Web3RPCError as error:
            body = cast(Any, error.rpc_response or {}).get("error") or {}
            raise RpcError(self._place, str(body.get("message", error.message))) from None


class Node:
    def __init__(self, provider: BaseProvider, chain_id: int | None = None, host: str | None = None) -> None:
        # A contract must not be able to send us to a URL of its choice.
        provider.global_ccip_read_enabled = False
        self.host = host
        self._provider = provider
        self._known_chain_id = chain_id
        web3 = Web3(provider)
        web3.manager = _ExplainingManager(web3, f"The RPC server at {host}" if host else "The embedded chain")
        self._eth = web3.eth

    def close(self) -> None:
        cast(Any, self._provider).close()

    @cached_property
    def chain_id(self) -> int:
        return self._known_chain_id or self._eth.chain_id

    @cached_property
    def network(self) -> str:
        """Tells this chain from all others. Development chains share ids, and start afresh."""
        return (
            f"{self.chain_id}:{self.header(0).hash}" if is_development(self.chain_id) else str(self.chain_id)
        )

    def header(self, number: int | None = None) -> Header:
        block = self._eth.get_block("latest" if number is None else number)
        return Header(
            block["number"], block["hash"].to_0x_hex(), block["timestamp"], block.get("baseFeePerGas")
        )

    def block_number(self) -> int:
        return self._eth.block_number

    def now(self) -> int:
        """Chain time. It may run ahead of the clock, while an idle chain's last block lags behind it."""
        return max(self.header().timestamp, int(time.time()))

    def next_block_time(self) -> int:
        """A time that the next block is sure to have reached, so that what is due by then will be done."""
        if self.host is None:
            return self.now()
        # An idle development chain makes no blocks, and its clock may have been set.
        return self._eth.get_block("pending" if is_development(self.chain_id) else "latest")["timestamp"]

    def balance_wei(self, address: str) -> int:
        return self._eth.get_balance(to_checksum_address(address))

    def has_code(self, address: str) -> bool:
        return bool(self._eth.get_code(to_checksum_address(address)))

    def nonce(self, address: str, *, pending: bool = False) -> int:
        """The next nonce, after the mined transactions or after those in the pool too."""
        return self._eth.get_transaction_count(
            to_checksum_address(address), "pending" if pending else "latest"
        )

    def gas_price_wei(self) -> int:
        return self._eth.gas_price

    def tip_wei(self) -> int:
        return self._eth.max_priority_fee

    def each(self, ask: Callable[[Subject], Found], subjects: Sequence[Subject]) -> list[Found]:
        """Ask about many things, several at once, so that one slow answer does not hold up the others."""
        if self.host is None or len(subjects) < 2:
            return list(map(ask, subjects))
        left, found = deque(enumerate(subjects)), dict[int, Found]()

        def work() -> None:
            try:
                while taken := _take(left):
                    found[taken[0]] = ask(taken[1])
            finally:
                left.clear()

        for call in [BackgroundCall(work) for _ in subjects[:_QUESTIONS_AT_ONCE]]:
            call.result()
        return [found[place] for place in range(len(subjects))]

    def call(self, call: ContractCall, sender: str | None = None, *, block: int | None = None) -> bytes:
        parameters = _parameters(call, sender)
        if not call.value_wei:
            # By far the commonest question, and web3's formatting would add half to its cost.
            at = "latest" if block is None else hex(block)
            answer = self._provider.make_request(RPCEndpoint("eth_call"), [parameters, at])
            with suppress(KeyError, AttributeError, ValueError):
                return bytes.fromhex(answer["result"].removeprefix("0x"))
        # Whatever failed is asked again through web3, which knows how each kind of node words a revert.
        return bytes(self._eth.call(parameters, block))

    def estimate_gas(self, call: ContractCall, sender: str) -> int:
        """The node runs the call to find out, so one that would revert raises `RevertedError` here."""
        return self._eth.estimate_gas(_parameters(call, sender))

    def broadcast(self, raw: bytes) -> None:
        self._eth.send_raw_transaction(raw)

    def knows(self, tx_hash: str) -> bool:
        """Whether the transaction is in the pool or in a block."""
        return self._eth.get_transaction(HexBytes(tx_hash)) is not None

    def transaction(self, tx_hash: str) -> tuple[str, ContractCall] | None:
        """Its sender and its call."""
        if (found := self._eth.get_transaction(HexBytes(tx_hash))) is None:
            return None
        return found["from"], ContractCall(found.get("to"), bytes(found["input"]), found["value"])

    def receipt(self, tx_hash: str) -> Receipt | None:
        found = self._eth.get_transaction_receipt(HexBytes(tx_hash))
        if found is None or found.get("blockNumber") is None:
            return None
        return Receipt(
            tx_hash=tx_hash,
            succeeded=found["status"] == 1,
            block_number=found["blockNumber"],
            gas_used=found["gasUsed"],
            fee_wei=found["gasUsed"] * found.get("effectiveGasPrice", 0),
            contract_address=found.get("contractAddress"),
            logs=tuple(map(_log, found["logs"])),
        )

    def logs(self, block_number: int, addresses: Sequence[str], *subjects: str) -> list[Log]:
        """One block's events from these contracts, with `subjects` those whose first indexed value is one.

        A node that has dropped the block's logs gives none.
        """
        wanted = {"fromBlock": block_number, "toBlock": block_number, "address": list(addresses)}
        if subjects:
            wanted["topics"] = [None, list(subjects) if subjects[1:] else subjects[0]]
        with suppress(RpcError):
            return [_log(entry) for entry in self._eth.get_logs(cast(FilterParams, wanted))]
        return []

    def logs_between(self, first: int, last: int, address: str, subject: str | None = None) -> list[Log]:
        """Like `logs` for a stretch of blocks, but a node that refuses raises `RpcError`."""
        wanted = {"fromBlock": first, "toBlock": last, "address": [address]}
        topics = {"topics": [None, subject]} if subject else {}
        return [_log(entry) for entry in self._eth.get_logs(cast(FilterParams, wanted | topics))]

    def keeps_logs_of(self, block_number: int) -> bool | None:
        """Whether it serves the logs that this block is known to have. None if it has none to tell by."""
        try:
            block = self._eth.get_block(block_number)
            if not any(block["logsBloom"]):
                return None
            # Some nodes serve logs only by address, so one is taken from a receipt.
            for tx_hash in cast(Sequence[HexBytes], block["transactions"])[:_RECEIPTS_SAMPLED]:
                if (receipt := self.receipt(tx_hash.to_0x_hex())) is None:
                    return False
                if receipt.logs:
                    return bool(self.logs(block_number, [receipt.logs[0].address]))
        except (RpcError, ConfigError):
            return False
        return None


def _take(left: deque[Subject]) -> Subject | None:
    with suppress(IndexError):
        return left.popleft()
    return None


def _parameters(call: ContractCall, sender: str | None) -> TxParams:
    fields = {"from": sender, "to": call.to, "value": call.value_wei, "data": "0x" + call.data.hex()}
    return cast(TxParams, {name: value for name, value in fields.items() if value})


def _log(entry: LogReceipt) -> Log:
    return Log(
        entry["address"],
        tuple(map(bytes, entry["topics"])),
        bytes(entry["data"]),
        entry["transactionHash"].to_0x_hex(),
    )
