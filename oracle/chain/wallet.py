"""Prices, signs, stores and broadcasts one transaction, within the operator's limits."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from eth_account.signers.local import LocalAccount

from oracle.chain.contract import ContractCall
from oracle.chain.fees import Fees, GasPrices, first_offer, highest_price_wei, most_wei, raised_offer
from oracle.chain.gas import MAX_TRANSACTION_GAS, POLL_VOTE_EXTRA_GAS, SLOT_GAS, verdict_gas, with_margin
from oracle.chain.journal import Attempt, Held, TxJournal
from oracle.chain.networks import chain_name, ether
from oracle.chain.node import Node, RpcError
from oracle.core.errors import UnaffordableError

# Creation code that stores one, or zero, in slot zero.
_FILLS_A_SLOT = ContractCall(None, bytes.fromhex("6001600055"))
_FILLS_NO_SLOT = ContractCall(None, bytes.fromhex("6000600055"))


@dataclass(frozen=True, slots=True)
class FeeLimits:
    max_fee_wei: int
    daily_fees_wei: int | None = None


class Wallet:
    """`guard` is called right before anything is signed or sent, and stops it by raising."""

    def __init__(
        self, node: Node, account: LocalAccount, open_journal: Callable[[], TxJournal], limits: FeeLimits
    ) -> None:
        self.node = node
        self.account = account
        self.address: str = account.address
        self.guard: Callable[[], None] = lambda: None
        self._open_journal = open_journal
        self._limits = limits

    @cached_property
    def journal(self) -> TxJournal:
        """Opened late, as naming a development chain takes a call to it."""
        return self._open_journal()

    def gas_prices(self) -> GasPrices:
        base_fee = self.node.header().base_fee_wei
        if base_fee is None:
            return GasPrices(self.node.gas_price_wei(), None)
        try:
            return GasPrices(base_fee, self.node.tip_wei())
        except RpcError:
            return GasPrices(base_fee, max(0, self.node.gas_price_wei() - base_fee))

    def ensure_funds(self, *, in_poll: bool = False) -> None:
        """Raise `UnaffordableError` if the balance or the day's cap would not let us sign one vote."""
        price = highest_price_wei(self.gas_prices(), self._limits.max_fee_wei)
        extra_gas = POLL_VOTE_EXTRA_GAS if in_poll else 0
        try:
            self._afford(with_margin(verdict_gas(SLOT_GAS), extra_gas) * price)
        except UnaffordableError:
            # Only a wallet that is nearly empty needs to know whether this chain's slots are cheaper.
            slot_gas = self._estimate(_FILLS_A_SLOT) - self._estimate(_FILLS_NO_SLOT)
            self._afford(with_margin(verdict_gas(slot_gas), extra_gas) * price)

    def sign(
        self,
        held: Held,
        call: ContractCall,
        nonce: int,
        intents: Sequence[str] = (),
        *,
        key: str | None = None,
        replacing: Attempt | None = None,
    ) -> Attempt:
        """The call is simulated first, and its signed bytes are on disk when this returns."""
        prices, cap = self.gas_prices(), self._limits.max_fee_wei
        fees = raised_offer(Fees.of(replacing.fields), prices, cap) if replacing else first_offer(prices, cap)
        gas = self._gas_for(call)
        if replacing and intents:
            # The call's own ceiling is not stored, and above this one a callback's gas has no bound.
            gas = max(min(gas, MAX_TRANSACTION_GAS), replacing.fields["gas"])
        fields = {
            "chainId": self.node.chain_id,
            "nonce": nonce,
            "gas": gas,
            "value": call.value_wei,
            "data": "0x" + call.data.hex(),
            **({"to": call.to} if call.to else {}),
            **fees.as_fields(),
        }
        self._afford(most_wei(fields), call.value_wei, nonce)
        self._check(held)
        signed = self.account.sign_transaction(cast(Any, fields))
        tx_hash = signed.hash.to_0x_hex()
        series = replacing.series if replacing else tx_hash
        attempt = Attempt(tx_hash, series, tuple(intents), fields, bytes(signed.raw_transaction), utc_now())
        self.journal.add(attempt, key)
        return attempt

    def broadcast(self, held: Held, attempt: Attempt) -> None:
        self._check(held)
        self.node.broadcast(attempt.raw)

    def short_of_funds(self) -> UnaffordableError:
        return UnaffordableError(
            f"The wallet {self.address} holds {ether(self.node.balance_wei(self.address))} on "
            f"{chain_name(self.node.chain_id)}, too little for this transaction. "
            "Send it some ETH and try again."
        )

    def _check(self, held: Held) -> None:
        held.check()
        self.guard()

    def _gas_for(self, call: ContractCall) -> int:
        gas = with_margin(self._estimate(call), call.extra_gas)
        return min(gas, call.most_gas or gas)

    def _estimate(self, call: ContractCall) -> int:
        try:
            return self.node.estimate_gas(call, self.address)
        except RpcError as refusal:
            # An estimate names no price, so a wallet that holds anything cannot be what limits its gas.
            is_capped = refusal.says("gas required exceeds", "out of gas")
            if refusal.says("insufficient funds", "outoffunds") or (
                is_capped and not self.node.balance_wei(self.address)
            ):
                raise self.short_of_funds() from None
            if is_capped:
                raise UnaffordableError(
                    f"This transaction needs more gas than the RPC server at {self.node.host} allows "
                    f"({refusal.reason}). Set chain.rpc_url to a server with a higher gas cap."
                ) from None
            raise

    def _afford(self, fee_wei: int, value_wei: int = 0, nonce: int | None = None) -> None:
        if self.node.balance_wei(self.address) < fee_wei + value_wei:
            raise self.short_of_funds()
        cap = self._limits.daily_fees_wei
        if cap is None:
            return
        # What is on its way counts in full, or many senders at once could overshoot together.
        latest = (attempts[-1] for attempts in self.journal.pending())
        today = utc_now().date()
        spent = sum(most_wei(a.fields) for a in latest if a.nonce != nonce and a.signed_at.date() == today)
        spent += self.journal.fees_today_wei()
        if spent + fee_wei > cap:
            raise UnaffordableError(
                f"The daily cap on gas fees is reached: {ether(spent)} of {ether(cap)} is used, and this may "
                f"cost {ether(fee_wei)}. Wait for midnight UTC, or raise chain.max_daily_fees_eth."
            )


def utc_now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)
