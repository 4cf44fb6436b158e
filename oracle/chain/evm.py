"""Runs transactions on py-evm. Its internals are used here alone, and its version is pinned."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from eth.constants import BLANK_ROOT_HASH, ZERO_ADDRESS, ZERO_HASH32
from eth.db.atomic import AtomicDB
from eth.db.backends.base import BaseDB
from eth.exceptions import Revert, UnrecognizedTransactionType, VMError
from eth.vm.execution_context import ExecutionContext
from eth.vm.forks.prague import PragueVM
from eth.vm.spoof import SpoofTransaction
from eth_hash.auto import keccak
from eth_keys.exceptions import BadSignature
from eth_utils.exceptions import ValidationError
from rlp.exceptions import RLPException  # type: ignore[import-untyped]

from oracle.chain.store import BlockStore

EMPTY_STATE = bytes(BLANK_ROOT_HASH)
GAS_LIMIT = 30_000_000
BASE_FEE_WEI = 10**9

# py-evm's annotations ask for a wrapper type around every address, hash and number.
_VM: Any = PragueVM
_Context: Any = ExecutionContext
_PragueState: Any = _VM.get_state_class()

# eth-hash prefers pycryptodome, which takes several times as long on the short inputs of a trie.
with suppress(ImportError):
    from eth_hash.backends.pysha3 import keccak256

    keccak.hasher = keccak256  # type: ignore[assignment]


@lru_cache(maxsize=16)
def _jump_analysis(_code: bytes) -> tuple[set[int], set[int]]:
    return set(), set()


class _Computation(_PragueState.computation_class):  # type: ignore[misc]
    """py-evm would work out afresh, in each call, which places in the code may be jumped to."""

    def __init__(self, state: Any, message: Any, transaction_context: Any) -> None:
        super().__init__(state, message, transaction_context)
        self.code.valid_positions, self.code.invalid_positions = _jump_analysis(message.code)


class _State(_PragueState):  # type: ignore[misc]
    computation_class = _Computation


class InvalidTransactionError(Exception):
    """No block could hold this transaction. Messages follow geth's wording."""


@dataclass(frozen=True, slots=True)
class Execution:
    sender: bytes
    to: bytes
    nonce: int
    gas_used: int
    gas_price_wei: int
    output: bytes
    error: str | None
    created: bytes | None
    logs: tuple[tuple[bytes, tuple[int, ...], bytes], ...]


class _Database(BaseDB):
    def __init__(self, nodes: BlockStore) -> None:
        self._nodes = nodes

    def __getitem__(self, key: bytes) -> bytes:
        value = self._nodes.node(key)
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: bytes, value: bytes) -> None:
        self._nodes.add_node(key, value)

    def __delitem__(self, key: bytes) -> None:
        """Nodes are shared with earlier blocks, whose state stays readable."""


class Machine:
    """The state at one root, seen from one block. Only `apply` writes. After an error, make another."""

    def __init__(
        self,
        nodes: BlockStore,
        root: bytes,
        chain_id: int,
        number: int,
        timestamp: int,
        earlier: Iterable[bytes],
    ) -> None:
        self._chain_id = chain_id
        context = _Context(
            coinbase=ZERO_ADDRESS,
            timestamp=timestamp,
            block_number=number,
            difficulty=0,
            mix_hash=ZERO_HASH32,
            gas_limit=GAS_LIMIT,
            prev_hashes=earlier,
            chain_id=chain_id,
            base_fee_per_gas=BASE_FEE_WEI,
            excess_blob_gas=0,
        )
        self._state = _State(AtomicDB(_Database(nodes)), context, root)
        self._executions: dict[tuple[bytes, bytes, int, bytes, int], Execution] = {}

    def balance(self, address: bytes) -> int:
        return int(self._state.get_balance(address))

    def nonce(self, address: bytes) -> int:
        return int(self._state.get_nonce(address))

    def code(self, address: bytes) -> bytes:
        return bytes(self._state.get_code(address))

    def fund(self, address: bytes, wei: int) -> bytes:
        """Give the new state root."""
        self._state.set_balance(address, wei)
        return self._persist()

    def call(self, sender: bytes, to: bytes, value: int, data: bytes, gas: int) -> Execution:
        """Run an unsigned transaction, whose gas is on the house, and undo it."""
        key = (sender, to, value, data, gas)
        if key not in self._executions:
            # The state's own snapshots do not outlast a transaction.
            accounts = self._state._account_db
            before = accounts.record()
            self._executions[key] = self._simulate(*key)
            accounts.discard(before)
        return self._executions[key]

    def _simulate(self, sender: bytes, to: bytes, value: int, data: bytes, gas: int) -> Execution:
        unsigned = _VM.create_unsigned_transaction(
            nonce=self.nonce(sender), gas_price=BASE_FEE_WEI, gas=gas, to=to, value=value, data=data
        )
        self._state.delta_balance(sender, gas * BASE_FEE_WEI)
        return self._run(SpoofTransaction(unsigned, from_=sender))

    def apply(self, raw: bytes) -> tuple[Execution, bytes]:
        """Run a signed transaction, and give the new state root with what it did."""
        try:
            transaction = _VM.get_transaction_builder().decode(raw)
            transaction.check_signature_validity()
        except (RLPException, ValidationError, BadSignature, UnrecognizedTransactionType) as error:
            raise InvalidTransactionError(f"invalid transaction: {error}") from None
        if transaction.chain_id != self._chain_id:
            raise InvalidTransactionError("invalid sender: signed for another chain")
        if transaction.gas > GAS_LIMIT:
            raise InvalidTransactionError("exceeds block gas limit")
        if transaction.nonce != (expected := self.nonce(transaction.sender)):
            side = "low" if transaction.nonce < expected else "high"
            raise InvalidTransactionError(
                f"nonce too {side}: next nonce {expected}, tx nonce {transaction.nonce}"
            )
        return self._run(transaction), self._persist()

    def _persist(self) -> bytes:
        self._state.persist()
        return bytes(self._state.state_root)

    def _run(self, transaction: Any) -> Execution:
        cost = transaction.gas * transaction.max_fee_per_gas + transaction.value
        if self.balance(transaction.sender) < cost:
            raise InvalidTransactionError("insufficient funds for gas * price + value")
        if transaction.gas < transaction.intrinsic_gas:
            raise InvalidTransactionError("intrinsic gas too low")
        try:
            computation = self._state.apply_transaction(transaction)
        except (ValidationError, VMError) as error:
            raise InvalidTransactionError(str(error)) from None
        gas_used = _VM.finalize_gas_used(transaction, computation)
        failure = None
        if computation.is_error:
            reverted = isinstance(computation.error, Revert)
            failure = "execution reverted" if reverted else str(computation.error)
        return Execution(
            sender=transaction.sender,
            to=transaction.to,
            nonce=transaction.nonce,
            gas_used=gas_used,
            gas_price_wei=self._state.get_gas_price(transaction),
            output=bytes(computation.output),
            error=failure,
            created=None if transaction.to else computation.msg.storage_address,
            logs=computation.get_log_entries(),
        )
