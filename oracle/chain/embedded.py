"""The embedded chain: a web3 provider that mines each transaction at once, into a SQLite file."""

import json
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from eth_account import Account
from eth_account.signers.local import LocalAccount
from eth_hash.auto import keccak
from hexbytes import HexBytes
from web3.providers import BaseProvider
from web3.types import RPCEndpoint, RPCResponse

from oracle.chain.evm import BASE_FEE_WEI, EMPTY_STATE, GAS_LIMIT, Execution, InvalidTransactionError, Machine
from oracle.chain.networks import EMBEDDED_CHAIN_ID
from oracle.chain.store import Block, BlockStore
from oracle.redaction import protect

_FIRST_BALANCE_WEI = 10**27

Json = dict[str, Any]


class _RefusalError(Exception):
    def __init__(self, code: int, message: str, **details: str) -> None:
        self.body = {"code": code, "message": message, **details}


class EmbeddedProvider(BaseProvider):
    """Opening a new file makes the first block, and a key that holds all of the chain's ether."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.store = store = BlockStore(path)
        self._warm: tuple[tuple[Block, int], Machine] | None = None
        self._open_call: Json | None = None
        self._methods: dict[str, Callable[..., object]] = {
            "eth_chainId": lambda: hex(EMBEDDED_CHAIN_ID),
            "eth_blockNumber": lambda: hex(self._block().number),
            "eth_gasPrice": lambda: hex(BASE_FEE_WEI),
            "eth_maxPriorityFeePerGas": lambda: hex(0),
            "eth_getBalance": lambda who, at: hex(self._machine(at).balance(_bytes(who))),
            "eth_getTransactionCount": lambda who, at: hex(self._machine(at).nonce(_bytes(who))),
            "eth_getCode": lambda who, at: _hex(self._machine(at).code(_bytes(who))),
            "eth_getBlockByNumber": lambda at, _full: _header(self._find(at)),
            "eth_getTransactionReceipt": lambda tx_hash: _receipt(store.block_with(_bytes(tx_hash))),
            "eth_getTransactionByHash": lambda tx_hash: _transaction(store.block_with(_bytes(tx_hash))),
            "eth_getLogs": self._logs,
            "eth_call": lambda call, at="latest": _hex(self._call(call, at).output),
            "eth_estimateGas": self._estimate,
            "eth_sendRawTransaction": self._mine,
        }
        with store.transaction():
            key = store.fact("key")
        self.account: LocalAccount = Account.from_key(protect(key or self._begin()))

    def make_request(self, method: RPCEndpoint, params: Any) -> RPCResponse:
        answer: Json
        try:
            if method not in self._methods:
                raise _RefusalError(-32601, f"the method {method} does not exist")
            with self.store.transaction(write=method == "eth_sendRawTransaction"):
                answer = {"result": self._methods[method](*params)}
        except _RefusalError as refusal:
            answer = {"error": refusal.body}
        except InvalidTransactionError as error:
            answer = {"error": {"code": -32000, "message": str(error)}}
        return cast(RPCResponse, {"jsonrpc": "2.0", "id": 0, **answer})

    def close(self) -> None:
        self.store.close()

    def _begin(self) -> str:
        with self.store.transaction(write=True):
            if key := self.store.fact("key"):
                return key
            account = Account.create()
            key, now = _hex(account.key), int(time.time())
            machine = Machine(self.store, EMPTY_STATE, EMBEDDED_CHAIN_ID, 0, now, ())
            root = machine.fund(_bytes(account.address), _FIRST_BALANCE_WEI)
            self.store.add_block(Block(0, secrets.token_bytes(32), bytes(32), now, root))
            self.store.add_fact("key", key)
            return key

    def _find(self, at: str) -> Block | None:
        if at in ("latest", "pending", "safe", "finalized"):
            return self.store.head()
        return self.store.block_by_number(0 if at == "earliest" else int(at, 16))

    def _block(self, at: str = "latest") -> Block:
        block = self._find(at)
        if block is None:
            raise _RefusalError(-32000, "header not found")
        return block

    def _machine(self, at: str) -> Machine:
        block = self._block(at)
        return self._after(block, _timestamp(block, at))

    def _after(self, block: Block, timestamp: int) -> Machine:
        earlier = (self._block(hex(number)).hash for number in range(block.number, -1, -1))
        return Machine(self.store, block.state_root, EMBEDDED_CHAIN_ID, block.number + 1, timestamp, earlier)

    def _call(self, call: Json, at: str = "latest") -> Execution:
        # Calls on one state share a machine, which has read the accounts and knows the earlier answers.
        block = self._block(at)
        moment = (block, _timestamp(block, at))
        warm, self._warm = self._warm, None
        machine = warm[1] if warm and warm[0] == moment else self._after(*moment)
        execution = machine.call(
            _bytes(call.get("from") or bytes(20)),
            _bytes(call.get("to") or b""),
            int(call.get("value", "0x0"), 16),
            _bytes(call.get("data") or call.get("input") or b""),
            _gas(call),
        )
        self._warm = (moment, machine)
        if execution.error == "execution reverted":
            raise _RefusalError(3, execution.error, data=_hex(execution.output))
        if execution.error is not None:
            raise _RefusalError(-32000, execution.error)
        if not call.get("from"):
            self._open_call = self._anyones(call, at)
        return execution

    def _anyones(self, call: Json, at: str) -> Json:
        return {**call, "from": None, "block": self._block(at).hash}

    def _estimate(self, call: Json, at: str = "latest") -> str:
        """All the gas there is, if the call succeeds. What is not used is free, so no less is looked for."""
        # A call that a stranger has just made on this block needs no second run.
        if self._open_call != self._anyones(call, at):
            self._call(call, at)
        return hex(_gas(call))

    def _mine(self, signed: str) -> str:
        raw, parent = _bytes(signed), self._block()
        tx_hash, timestamp, number = keccak(raw), _next_timestamp(parent), parent.number + 1
        execution, root = self._after(parent, timestamp).apply(raw)
        block_hash = keccak(parent.hash + tx_hash + root + timestamp.to_bytes(8))
        receipt = json.dumps(_receipt_fields(execution), separators=(",", ":"))
        self.store.add_block(Block(number, block_hash, parent.hash, timestamp, root, tx_hash, raw, receipt))
        return _hex(tx_hash)

    def _logs(self, wanted: Json) -> list[Json]:
        first, last = (self._block(wanted.get(end, "latest")).number for end in ("fromBlock", "toBlock"))
        addresses = _choices(wanted.get("address"))
        topics = [_choices(topic) for topic in wanted.get("topics") or ()]
        return [
            log
            for block in map(self.store.block_by_number, range(first, last + 1))
            for log in (_receipt(block) or {}).get("logs", ())
            if (not addresses or log["address"] in addresses)
            and len(log["topics"]) >= len(topics)
            and all(not among or topic in among for topic, among in zip(log["topics"], topics, strict=False))
        ]


def _gas(call: Json) -> int:
    return min(GAS_LIMIT, int(call.get("gas", hex(GAS_LIMIT)), 16))


def _timestamp(block: Block, at: str) -> int:
    return block.timestamp if at.startswith("0x") else _next_timestamp(block)


def _next_timestamp(parent: Block) -> int:
    # Blocks may share a second, so a bulk run does not push the verdicts' dates into the future.
    return max(parent.timestamp, int(time.time()))


def _bytes(value: str | bytes) -> bytes:
    return bytes(HexBytes(value))


def _hex(value: bytes) -> str:
    return "0x" + bytes(value).hex()


def _choices(value: Any) -> set[str]:
    return {_hex(_bytes(one)) for one in ([value] if isinstance(value, str | bytes) else value or ())}


def _receipt_fields(execution: Execution) -> Json:
    return {
        "from": _hex(execution.sender),
        "to": _hex(execution.to) if execution.to else None,
        "nonce": hex(execution.nonce),
        "contractAddress": execution.created and _hex(execution.created),
        "status": hex(execution.error is None),
        "gasUsed": hex(execution.gas_used),
        "effectiveGasPrice": hex(execution.gas_price_wei),
        "logs": [
            {"address": _hex(address), "topics": [f"{topic:#066x}" for topic in topics], "data": _hex(data)}
            for address, topics, data in execution.logs
        ],
    }


def _receipt(block: Block | None) -> Json | None:
    if block is None or block.tx_hash is None or block.receipt is None:
        return None
    place = {
        "blockNumber": hex(block.number),
        "blockHash": _hex(block.hash),
        "transactionHash": _hex(block.tx_hash),
        "transactionIndex": "0x0",
    }
    fields = json.loads(block.receipt)
    logs = [{**log, **place, "logIndex": hex(index)} for index, log in enumerate(fields["logs"])]
    return {**fields, **place, "cumulativeGasUsed": fields["gasUsed"], "logs": logs}


def _transaction(block: Block | None) -> Json | None:
    receipt = _receipt(block)
    if receipt is None:
        return None
    shared = ("from", "to", "nonce", "blockNumber", "blockHash", "transactionIndex")
    return {"hash": receipt["transactionHash"], **{name: receipt[name] for name in shared}}


def _header(block: Block | None) -> Json | None:
    if block is None:
        return None
    return {
        "number": hex(block.number),
        "hash": _hex(block.hash),
        "parentHash": _hex(block.parent_hash),
        "stateRoot": _hex(block.state_root),
        "timestamp": hex(block.timestamp),
        "gasLimit": hex(GAS_LIMIT),
        "baseFeePerGas": hex(BASE_FEE_WEI),
        "transactions": [_hex(block.tx_hash)] if block.tx_hash else [],
    }
