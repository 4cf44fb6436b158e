"""The calls, storage and events of reality.eth 3.0 and 3.2, which share one interface."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from eth_abi.abi import decode, encode
from eth_abi.exceptions import DecodingError
from eth_utils.address import to_checksum_address
from eth_utils.crypto import keccak

from oracle.chain.committee import hash_bytes
from oracle.chain.contract import ContractCall, Log, RevertedError
from oracle.chain.networks import chain_name
from oracle.chain.node import Node
from oracle.core.claim import keccak_hex
from oracle.core.errors import ConfigError
from oracle.core.reality import NO_HISTORY, Bond, Events, GivenAnswer, Payout, Posted, QuestionState

_NEW_QUESTION = keccak(
    text="LogNewQuestion(bytes32,address,uint256,string,bytes32,address,uint32,uint32,uint256,uint256)"
)
_NEW_ANSWER = keccak(text="LogNewAnswer(bytes32,bytes32,bytes32,address,uint256,uint256,bool)")
_NEW_TEMPLATE = keccak(text="LogNewTemplate(uint256,address,string)")
_REOPENING = keccak(text="LogReopenQuestion(bytes32,bytes32)")
_CLAIM = keccak(text="LogClaim(bytes32,address,uint256)")
_SUBMIT_ANSWER = "submitAnswer(bytes32,bytes32,uint256)"
_COLLECT = "claimMultipleAndWithdrawBalance(bytes32[],uint256[],bytes32[],address[],uint256[],bytes32[])"
_QUESTION = "bytes32 address uint32 uint32 uint32 bool uint256 uint256 bytes32 uint256 uint256"


@dataclass(frozen=True, slots=True)
class BondCall:
    """What the calldata of a bond says. It has no `record_hash` unless VerifyMe sent it."""

    question_id: str
    answer: int
    record_hash: str | None


class RealityContract:
    def __init__(self, node: Node, address: str) -> None:
        self.node = node
        self.address = address

    @cached_property
    def scope(self) -> str:
        return f"{self.node.network}:{self.address}"

    def ensure_served(self) -> None:
        """Older versions cannot reopen a question, newer ones have no commitments, and some take a token."""
        place = f"{self.address} on {chain_name(self.node.chain_id)}"
        if not (self._has("reopened_questions(bytes32)") and self._has("commitments(bytes32)")):
            raise ConfigError(
                f"There is no reality.eth contract of version 3.0 or 3.2 at {place}. "
                "Correct reality.address or chain.rpc_url."
            )
        if self._has("token()"):
            raise ConfigError(
                f"The reality.eth contract at {place} takes its bonds in a token. "
                "Set reality.address to one that takes the chain's own coin."
            )

    def state(self, question_id: str) -> QuestionState:
        fields = self._read("questions(bytes32)", _QUESTION, hash_bytes(question_id))
        _, _, _, timeout, final_at, in_arbitration, _, answer, history, bond, min_bond = fields
        given = answer if final_at else None
        return QuestionState(timeout > 0, given, bond, min_bond, _hex(history), final_at, in_arbitration)

    def template_hash(self, template_id: int) -> str:
        return _hex(self._read("template_hashes(uint256)", "bytes32", template_id)[0])

    def template_block(self, template_id: int) -> int:
        return int(self._read("templates(uint256)", "uint256", template_id)[0])

    def balance_wei(self, user: str) -> int:
        """What the contract owes, until the user withdraws it."""
        return int(self._read("balanceOf(address)", "uint256", user)[0])

    def bond_call(self, bond: Bond) -> ContractCall:
        """The contract ignores the record's hash, which follows the arguments."""
        call = self._call(
            _SUBMIT_ANSWER, hash_bytes(bond.question_id), _word(bond.answer), bond.max_previous_wei
        )
        return replace(call, data=call.data + hash_bytes(bond.record_hash), value_wei=bond.wei)

    def collect_call(self, history: Sequence[GivenAnswer]) -> ContractCall:
        """Claims a final question's winnings and withdraws them. `history` has the newest answer first."""
        return self._call(
            _COLLECT,
            [hash_bytes(history[0].question_id)],
            [len(history)],
            [*(hash_bytes(given.history_hash) for given in history[1:]), hash_bytes(NO_HISTORY)],
            [given.user for given in history],
            [given.bond_wei for given in history],
            [_word(given.answer) for given in history],
        )

    def withdraw_call(self) -> ContractCall:
        return self._call("withdraw()")

    def events_between(self, first: int, last: int, question_id: str | None = None) -> Events:
        return self.events_in(self.node.logs_between(first, last, self.address, question_id), first)

    def events_in(self, logs: Iterable[Log], first_block: int) -> Events:
        events, paid, reopened = Events(), Counter[tuple[str, str, str]](), dict[str, str]()
        for log in logs:
            if log.address.lower() != self.address.lower() or len(log.topics) < 2:
                continue
            kind, subject = log.topics[0], _hex(log.topics[1])
            events.touched.add(subject)
            # Texts are decoded as bytes, since a stranger's need not be UTF-8.
            if kind == _NEW_QUESTION:
                template, text, arbitrator, timeout, opens_at = _decode(
                    "uint256 bytes address uint32 uint32", log
                )
                asked = (to_checksum_address(arbitrator), template, text, timeout, opens_at, first_block)
                events.questions.append(Posted(subject, _user(log), *asked))
            elif kind == _NEW_ANSWER:
                answer, history, wei, _, is_hidden = _decode("uint256 bytes32 uint256 uint256 bool", log)
                events.answers.append(GivenAnswer(subject, _hex(history), answer, _user(log), wei, is_hidden))
            elif kind == _NEW_TEMPLATE:
                [content] = _decode("bytes", log)
                events.templates[keccak_hex(content)] = content
            elif kind == _REOPENING:
                reopened[subject] = _hex(log.topics[2])
            elif kind == _CLAIM:
                paid[subject, log.tx_hash, _user(log)] += _decode("uint256", log)[0]
        events.questions = [replace(posted, reopens=reopened.get(posted.id)) for posted in events.questions]
        events.payouts = [Payout(*names, wei) for names, wei in paid.items()]
        return events

    def _has(self, signature: str) -> bool:
        with suppress(RevertedError):
            return bool(self.node.call(ContractCall(self.address, _selector(signature) + bytes(32))))
        return False

    def _call(self, signature: str, *arguments: object) -> ContractCall:
        types = list(filter(None, signature[:-1].partition("(")[2].split(",")))
        return ContractCall(self.address, _selector(signature) + encode(types, arguments))

    def _read(self, signature: str, results: str, *arguments: object) -> tuple[Any, ...]:
        try:
            return decode(results.split(), self.node.call(self._call(signature, *arguments)))
        except DecodingError:
            raise ConfigError(
                f"There is no reality.eth contract at {self.address} on this chain. Correct reality.address."
            ) from None


def read_bond_call(data: bytes) -> BondCall | None:
    if data[:4] != _selector(_SUBMIT_ANSWER) or len(data) < 100:
        return None
    appended = data[100:]
    return BondCall(
        _hex(data[4:36]), int.from_bytes(data[36:68]), _hex(appended) if len(appended) == 32 else None
    )


def history_of(state: QuestionState, known: Iterable[GivenAnswer]) -> list[GivenAnswer] | None:
    """The answers that lead to this state, the newest first, or None if one of them is not `known`."""
    by_hash = {given.history_hash: given for given in sorted(known, key=lambda given: -given.bond_wei)}
    history, at = list[GivenAnswer](), state.history_hash
    while at != NO_HISTORY:
        if (given := by_hash.pop(at, None)) is None:
            return None
        history.append(given)
        entry = (
            _word(given.answer)
            + _word(given.bond_wei)
            + hash_bytes(given.user)
            + bytes([given.is_commitment])
        )
        at = next((one for one in (NO_HISTORY, *by_hash) if keccak_hex(hash_bytes(one) + entry) == at), "")
    return history


def _selector(signature: str) -> bytes:
    return keccak(text=signature)[:4]


def _decode(types: str, log: Log) -> tuple[Any, ...]:
    return decode(types.split(), log.data)


def _user(log: Log) -> str:
    return to_checksum_address(log.topics[2][12:])


def _word(number: int) -> bytes:
    return number.to_bytes(32)


def _hex(data: bytes) -> str:
    return f"0x{data.hex()}"
