"""Calls, results, events and errors of the compiled contracts that ship in `artifacts/`.

This uses eth-abi directly, as web3's contract objects take 18 times the CPU for a read (2.1 ms against
0.11 ms) and 5 times as much to encode 50 votes. At 3.5 reads a claim, they would add about a tenth to the
worker's CPU time.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

from eth_abi.abi import decode, encode
from eth_abi.exceptions import DecodingError
from eth_utils.abi import collapse_if_tuple, event_abi_to_log_topic, function_abi_to_4byte_selector
from eth_utils.address import to_checksum_address

from oracle.core.errors import ConfigError

COMMITTEE = "Committee"
CONSUMER = "VerifyMeConsumer"

Entry = Any
"""A part of an ABI."""


class RevertedError(ConfigError):
    """A contract refused a call. `name` is that of its custom error, if it is one of ours."""

    def __init__(self, name: str | None, cause: str) -> None:
        super().__init__(
            f"The contract refused the call, so nothing was sent: {cause}. "
            "Check the arguments, the key and chain.deployment."
        )
        self.name = name


@dataclass(frozen=True, slots=True)
class ContractCall:
    """`to` None creates a contract. `extra_gas` is for work that the estimate cannot foresee."""

    to: str | None
    data: bytes = b""
    value_wei: int = 0
    extra_gas: int = 0
    # A ceiling on the gas limit, where the estimate is in a stranger's hands.
    most_gas: int | None = None


@dataclass(frozen=True, slots=True)
class Log:
    address: str
    topics: tuple[bytes, ...]
    data: bytes
    tx_hash: str


def revert_error(data: str, reason: str) -> RevertedError:
    for name in (COMMITTEE, CONSUMER):
        for entry in _entries(name, "error").values():
            if data.startswith("0x" + function_abi_to_4byte_selector(entry).hex()):
                values = _decode(entry["inputs"], bytes.fromhex(data[10:]))
                return RevertedError(entry["name"], f"{entry['name']}({', '.join(map(str, values))})")
    return RevertedError(None, reason)


def creation(name: str, *arguments: object) -> ContractCall:
    constructor = _entries(name, "constructor")[""]
    code = bytes.fromhex(_artifact(name)["bytecode"].removeprefix("0x"))
    return ContractCall(None, code + encode(_types(constructor["inputs"]), arguments))


class Contract:
    """Structs come back with their fields as attributes, and go in as tuples. Hashes are bytes."""

    def __init__(self, name: str, address: str, run: Callable[[ContractCall, str | None], bytes]) -> None:
        self.name = name
        self.address = address
        self._run = run

    def call(self, function: str, *arguments: object, value_wei: int = 0, extra_gas: int = 0) -> ContractCall:
        """The call, ready to send."""
        entry = _entries(self.name, "function")[function]
        data = function_abi_to_4byte_selector(entry) + encode(_types(entry["inputs"]), arguments)
        return ContractCall(self.address, data, value_wei, extra_gas)

    def read(self, function: str, *arguments: object, sender: str | None = None) -> Any:
        """Run a function without sending it. Gives its one result, or a list of several."""
        output = self._run(self.call(function, *arguments), sender)
        try:
            values = _decode(_entries(self.name, "function")[function]["outputs"], output)
        except DecodingError:
            raise ConfigError(
                f"There is no {self.name} contract at {self.address} on this chain. "
                "Correct chain.deployment, or run `verifyme deploy --force` if the chain was reset."
            ) from None
        return values[0] if len(values) == 1 else values

    def events(self, name: str, logs: Iterable[Log]) -> list[SimpleNamespace]:
        """This contract's events of one kind: their fields, and `tx_hash`."""
        entry = _entries(self.name, "event")[name]
        topic = event_abi_to_log_topic(entry)
        indexed = [field for field in entry["inputs"] if field["indexed"]]
        plain = [field for field in entry["inputs"] if not field["indexed"]]
        found = []
        for log in logs:
            if log.address.lower() == self.address.lower() and log.topics[:1] == (topic,):
                values = _decode(indexed, b"".join(log.topics[1:])) + _decode(plain, log.data)
                names = (field["name"] for field in indexed + plain)
                found.append(SimpleNamespace(tx_hash=log.tx_hash, **dict(zip(names, values, strict=True))))
        return found


@cache
def _artifact(name: str) -> Any:
    return json.loads((files("oracle.chain") / "artifacts" / f"{name}.json").read_bytes())


@cache
def _entries(name: str, kind: str) -> dict[str, Entry]:
    return {entry.get("name", ""): entry for entry in _artifact(name)["abi"] if entry["type"] == kind}


def _types(fields: Sequence[Entry]) -> list[str]:
    return [collapse_if_tuple(field) for field in fields]


def _decode(fields: Sequence[Entry], data: bytes) -> list[Any]:
    values = decode(_types(fields), data)
    return [_named(field, value) for field, value in zip(fields, values, strict=True)]


def _named(field: Entry, value: Any) -> Any:
    kind = field["type"]
    if kind.endswith("]"):
        return [_named({**field, "type": kind.rpartition("[")[0]}, item) for item in value]
    if kind == "tuple":
        parts = zip(field["components"], value, strict=True)
        return SimpleNamespace(**{part["name"]: _named(part, item) for part, item in parts})
    return to_checksum_address(value) if kind == "address" else value
