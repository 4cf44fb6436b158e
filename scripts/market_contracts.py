"""A market's contracts on Anvil, driven from its unlocked accounts, for `make market` and the tests."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from eth_abi import decode, encode
from eth_utils import keccak, to_checksum_address

ROOT = Path(__file__).resolve().parent.parent
PUBLISHED = ROOT / ".tools" / "markets"
SEPARATOR = "\u241f"
DAY_SECONDS = 86400
ARBITRATION_FEE_WEI = 10**17

Rpc = Callable[..., Any]
"""Takes a JSON-RPC method and its parameters, and gives the result."""


@dataclass(frozen=True)
class Deployed:
    rpc: Rpc
    address: str

    @classmethod
    def create(cls, rpc: Rpc, sender: str, bytecode: str, *addresses: str) -> Self:
        data = bytecode.strip().removeprefix("0x") + encode(["address"] * len(addresses), addresses).hex()
        receipt = _mined(rpc, {"from": sender, "data": f"0x{data}"})
        return cls(rpc, to_checksum_address(receipt["contractAddress"]))

    def send(self, sender: str, signature: str, *arguments: object, wei: int = 0) -> dict[str, Any]:
        call = {"from": sender, "to": self.address, "data": _data(signature, arguments), "value": hex(wei)}
        return _mined(self.rpc, call)

    def read(self, signature: str, *arguments: object) -> int:
        """The first word of the result."""
        result = self.rpc("eth_call", {"to": self.address, "data": _data(signature, arguments)}, "latest")
        return decode(["uint256"], bytes.fromhex(result[2:]))[0]


@dataclass(frozen=True)
class Market:
    """reality.eth with its own sample arbitrator, Conditional Tokens, a test token and our resolver."""

    reality: Deployed
    arbitrator: Deployed
    tokens: Deployed
    collateral: Deployed
    resolver: Deployed


def published(name: str) -> str:
    return (PUBLISHED / f"{name}.bin").read_text()


def deploy_reality(rpc: Rpc, owner: str, version: str = "3.2") -> tuple[Deployed, Deployed]:
    """The contract, and an arbitrator that `owner` decides for."""
    reality = Deployed.create(rpc, owner, published(f"RealityETH-{version}"))
    arbitrator = Deployed.create(rpc, owner, published("Arbitrator"))
    arbitrator.send(owner, "setRealitio(address)", reality.address)
    arbitrator.send(owner, "setDisputeFee(uint256)", ARBITRATION_FEE_WEI)
    return reality, arbitrator


def deploy_market(rpc: Rpc, owner: str, collateral: int) -> Market:
    """`owner` gets so much of the test token, and lets Conditional Tokens take it."""
    reality, arbitrator = deploy_reality(rpc, owner)
    tokens = Deployed.create(
        rpc, owner, json.loads((PUBLISHED / "ConditionalTokens.json").read_bytes())["bytecode"]
    )
    token = Deployed.create(rpc, owner, published("ERC20"))
    resolver = Deployed.create(rpc, owner, _compiled("MarketResolver"), reality.address, tokens.address)
    token.send(owner, "mint(address,uint256)", owner, collateral)
    token.send(owner, "approve(address,uint256)", tokens.address, collateral)
    return Market(reality, arbitrator, tokens, token, resolver)


def question_in(receipt: dict[str, Any]) -> bytes:
    """The id of the question that a transaction asked."""
    return bytes.fromhex(receipt["logs"][0]["topics"][1][2:])


def pass_time(rpc: Rpc, seconds: int) -> None:
    rpc("evm_increaseTime", seconds)
    rpc("evm_mine")


def _compiled(name: str) -> str:
    request = {
        "language": "Solidity",
        "sources": {name: {"content": (ROOT / "contracts" / "examples" / f"{name}.sol").read_text()}},
        "settings": {"evmVersion": "cancun", "outputSelection": {name: {name: ["evm.bytecode.object"]}}},
    }
    solc = [ROOT / ".tools" / "bin" / "solc", "--standard-json"]
    output = subprocess.run(
        solc, input=json.dumps(request), capture_output=True, text=True, check=True
    ).stdout
    return json.loads(output)["contracts"][name][name]["evm"]["bytecode"]["object"]


def _data(signature: str, arguments: tuple[object, ...]) -> str:
    types = list(filter(None, signature[:-1].partition("(")[2].split(",")))
    return "0x" + (keccak(text=signature)[:4] + encode(types, arguments)).hex()


def _mined(rpc: Rpc, call: dict[str, str]) -> dict[str, Any]:
    tx_hash = rpc("eth_sendTransaction", call | {"gas": rpc("eth_estimateGas", call, "pending")})
    while (receipt := rpc("eth_getTransactionReceipt", tx_hash)) is None:
        time.sleep(0.005)
    if receipt["status"] != "0x1":
        raise RuntimeError(f"Transaction {tx_hash} failed.")
    return receipt
