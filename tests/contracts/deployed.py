"""The shipped bytecode, driven with eth-account's own EIP-712 encoder and no client code of ours."""

import json

from eth_account import Account
from web3 import Web3

from tests.support import ROOT

VOTING_WINDOW = 3600
VOTE_FIELDS = {
    "queryHash": "bytes32",
    "round": "uint32",
    "poll": "uint32",
    "choice": "uint8",
    "confidence": "uint8",
    "modelCount": "uint8",
    "recordHash": "bytes32",
}
BATCH_FIELDS = {"epoch": "uint32", "deadline": "uint64", "votes": "Vote[]"}
TYPES = {
    name: [{"name": field, "type": kind} for field, kind in fields.items()]
    for name, fields in {"Votes": BATCH_FIELDS, "Vote": VOTE_FIELDS}.items()
}


def artifact(name):
    return json.loads((ROOT / "oracle" / "chain" / "artifacts" / f"{name}.json").read_text())


def vote(claim, round_number=1, poll=0):
    values = [Web3.keccak(text=claim), round_number, poll, 3, 88, 3, Web3.keccak(text=f"record of {claim}")]
    return dict(zip(VOTE_FIELDS, values, strict=True))


class Deployed:
    def __init__(self, web3, size):
        self.web3 = web3
        self.sender = web3.eth.accounts[0]
        self.operators = [Account.from_key(Web3.keccak(text=f"operator {seat}")) for seat in range(size)]
        addresses = [operator.address for operator in self.operators]
        factory = web3.eth.contract(**artifact("Committee"))
        self.deployment = self.send(factory.constructor(self.sender, addresses, 0, VOTING_WINDOW, 600, 86400))
        self.committee = factory(self.deployment.contractAddress).functions
        consumer = self.committee.consumer().call()
        self.consumer = web3.eth.contract(consumer, abi=artifact("VerifyMeConsumer")["abi"]).functions

    def send(self, call, **fields):
        sent = call.transact({"from": self.sender, "gas": 12_000_000, **fields})
        receipt = self.web3.eth.wait_for_transaction_receipt(sent, poll_latency=0.01)
        assert receipt.status == 1
        return receipt

    def signed(self, operator, votes):
        deadline = self.web3.eth.get_block("latest").timestamp + VOTING_WINDOW
        message = {"epoch": 1, "deadline": deadline, "votes": votes}
        domain = {
            "name": "VerifyMe",
            "version": "1",
            "chainId": self.web3.eth.chain_id,
            "verifyingContract": self.committee.address,
        }
        return {**message, "signature": operator.sign_typed_data(domain, TYPES, message).signature}

    def submit(self, operators, votes):
        return self.send(self.committee.submit([self.signed(operator, votes) for operator in operators]))

    def settle(self, operators, agreed):
        """`operators` hold the first seats."""
        motion = {key: agreed[key] for key in ("queryHash", "round", "poll", "choice")} | {"epoch": 1}
        figures = [agreed[key] for key in ("confidence", "modelCount", "recordHash")]
        endorsements = []
        for batch in (self.signed(operator, [agreed]) for operator in operators):
            r, s, v = batch["signature"][:32], batch["signature"][32:64], batch["signature"][64]
            vs = (int.from_bytes(s) | (v - 27) << 255).to_bytes(32)
            endorsements.append((*figures, batch["deadline"], r, vs))
        for absent in self.operators[len(operators) :]:
            endorsements.append((0, 0, bytes(32), 0, int(absent.address, 16).to_bytes(32), bytes(32)))
        return self.send(self.committee.settle(motion, endorsements))

    def rounds(self, claim):
        return self.consumer.latestRound(Web3.keccak(text=claim)).call()
