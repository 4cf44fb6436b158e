"""Sees transactions through: watches every hash, sends again what was dropped, replaces what is stuck."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oracle.chain.contract import ContractCall, RevertedError
from oracle.chain.fees import Fees
from oracle.chain.journal import Attempt, Held, State
from oracle.chain.node import Receipt, RpcError
from oracle.chain.wallet import Wallet, utc_now
from oracle.core.errors import OutageError

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS = 0.005
# Behind a load balancer, one node can count a nonce before another has the receipt.
_POLLS_BEFORE_LOST = 4
_MINED_RECALLED = 20


@dataclass(frozen=True, slots=True)
class WaitTimes:
    confirmations: int = 1
    poll_seconds: float = 3
    replace_after_seconds: float = 45
    timeout_seconds: float = 300


class Watcher:
    """Any process may watch any transaction in the journal. Only signing and sending take the lock."""

    def __init__(self, wallet: Wallet, times: WaitTimes) -> None:
        self._wallet = wallet
        self._node = wallet.node
        self._times = times
        self._taken_since: dict[str, float] = {}

    def wait(self, series: str) -> Receipt | None:
        """The confirmed receipt, or None if the nonce went to something else."""
        journal, hindrance = self._wallet.journal, None
        tended_at = time.monotonic()
        for _ in self._polls():
            attempts = journal.series(series)
            if found := self._mined(attempts):
                if self._finish(*found):
                    return found[1] if found[0].intents else None
            elif all(attempt.state is State.LOST for attempt in attempts):
                return None
            elif any(attempt.state is State.MINED for attempt in attempts):
                journal.reopen(series)
            elif time.monotonic() - tended_at >= self._times.poll_seconds:
                hindrance = self._tend(attempts[0].nonce) or hindrance
                tended_at = time.monotonic()
        advice = hindrance or "Try again later: it will not be sent twice."
        raise self._overdue(f"Transaction {attempts[-1].tx_hash}", advice)

    def wait_for_depth(self, block_number: int) -> bool:
        """Wait until a block is confirmed. False if it was already."""
        for waits in self._polls():
            if self._is_confirmed(block_number):
                return waits > 0
        raise self._overdue(f"Block {block_number}", "Try again later, or lower chain.confirmations.")

    def while_lagging(self) -> Iterator[int]:
        """Polls for as long as one node behind a load balancer may lag behind another."""
        return self._polls(_POLLS_BEFORE_LOST * self._times.poll_seconds)

    def sweep(self) -> None:
        """Book the transactions that were mined after their sender stopped waiting."""
        for attempts in self._wallet.journal.pending():
            if self._is_old(attempts[-1]) and (found := self._mined(attempts)):
                self._finish(*found)

    def _polls(self, seconds: float | None = None) -> Iterator[int]:
        deadline = time.monotonic() + (seconds or self._times.timeout_seconds)
        waits, pause = 0, _FIRST_PAUSE_SECONDS
        while True:
            yield waits
            if time.monotonic() >= deadline:
                return
            time.sleep(pause)
            waits, pause = waits + 1, min(pause * 2, self._times.poll_seconds)

    def _overdue(self, what: str, advice: str) -> OutageError:
        return OutageError(f"{what} is not confirmed after {self._times.timeout_seconds:g} s. {advice}")

    def _mined(self, attempts: Sequence[Attempt]) -> tuple[Attempt, Receipt] | None:
        for attempt in reversed(attempts):
            if receipt := self._node.receipt(attempt.tx_hash):
                return attempt, receipt
        return None

    def _is_confirmed(self, block_number: int) -> bool:
        wanted = self._times.confirmations
        return wanted == 1 or self._node.block_number() - block_number + 1 >= wanted

    def _finish(self, attempt: Attempt, receipt: Receipt) -> bool:
        if not self._is_confirmed(receipt.block_number):
            return False
        self._wallet.journal.mark_mined(attempt, receipt.gas_used, receipt.fee_wei)
        self._taken_since.pop(attempt.series, None)
        return True

    def _is_old(self, attempt: Attempt) -> bool:
        return (utc_now() - attempt.signed_at).total_seconds() >= self._times.replace_after_seconds

    def _tend(self, last_nonce: int) -> str | None:
        """Move every nonce up to ours along, as ours waits on them. Gives what stands in the way."""
        wallet, hindrance = self._wallet, None
        with wallet.journal.lock() as held:
            next_nonce = self._node.nonce(wallet.address)
            pending = [attempts for attempts in wallet.journal.pending() if attempts[0].nonce <= last_nonce]
            for attempts in pending:
                if attempts[0].nonce < next_nonce:
                    self._conclude(attempts)
                else:
                    self._taken_since.pop(attempts[0].series, None)
                    hindrance = self._push(held, attempts[-1]) or hindrance
            ours = {attempts[0].nonce for attempts in pending}
            if last_nonce in ours and last_nonce > next_nonce and self._is_old(pending[-1][0]):
                gap = self._node.nonce(wallet.address, pending=True)
                if gap < last_nonce and gap not in ours:
                    hindrance = self._fill(held, gap) or hindrance
        return hindrance

    def _fill(self, held: Held, nonce: int) -> str | None:
        # If we saw it mined, the node lags or the chain has lost it, and the same bytes serve either way.
        if (mined := self._seen_mined(nonce)) and self._offer(held, mined) is None:
            return None
        log.warning("Nonce %d is unused and holds up later transactions. Filling it.", nonce)
        return self._offer(held, self._wallet.sign(held, ContractCall(self._wallet.address), nonce))

    def _seen_mined(self, nonce: int) -> Attempt | None:
        recent = reversed(self._wallet.journal.mined(_MINED_RECALLED))
        return next((attempt for attempt in recent if attempt.nonce == nonce), None)

    def _conclude(self, attempts: Sequence[Attempt]) -> None:
        """The nonce is used, by one of these or by a stranger."""
        if found := self._mined(attempts):
            self._finish(*found)
            return
        series, nonce = attempts[0].series, attempts[0].nonce
        # A node that lagged gave us a nonce that we had used.
        was_ours = (mined := self._seen_mined(nonce)) and self._node.receipt(mined.tx_hash)
        if not was_ours:
            since = self._taken_since.setdefault(series, time.monotonic())
            patience = max(_POLLS_BEFORE_LOST * self._times.poll_seconds, self._times.replace_after_seconds)
            if time.monotonic() - since < patience or any(self._node.knows(a.tx_hash) for a in attempts):
                return
            log.warning("Nonce %d was used by a transaction that is not ours.", nonce)
        self._wallet.journal.mark_lost(series)
        self._taken_since.pop(series, None)

    def _push(self, held: Held, latest: Attempt) -> str | None:
        hindrance = None
        priced_out = (self._node.header().base_fee_wei or 0) > Fees.of(latest.fields).max_fee_wei
        known = self._node.knows(latest.tx_hash)
        if not known and not priced_out:
            hindrance = self._offer(held, latest)
            if hindrance is None:
                return None
        if priced_out or self._is_old(latest):
            try:
                replacement = self._replace(held, latest)
            except OutageError as limit:
                # A cap or an empty wallet leaves the old offer standing; a lost lease ends the wait.
                held.check()
                self._wallet.guard()
                return str(limit)
            log.info("Replacing transaction %s with %s.", latest.tx_hash, replacement.tx_hash)
            return self._offer(held, replacement)
        return hindrance

    def _replace(self, held: Held, old: Attempt) -> Attempt:
        wallet, fields = self._wallet, old.fields
        call = ContractCall(fields.get("to"), bytes.fromhex(fields["data"][2:]), fields["value"])
        try:
            return wallet.sign(held, call, old.nonce, old.intents, replacing=old)
        except RevertedError:
            # It would fail by now, but its nonce must be used all the same.
            return wallet.sign(held, ContractCall(wallet.address), old.nonce, replacing=old)

    def _offer(self, held: Held, attempt: Attempt) -> str | None:
        try:
            self._wallet.broadcast(held, attempt)
        except RpcError as refusal:
            if refusal.says("insufficient funds"):
                return str(self._wallet.short_of_funds())
            if not refusal.says("already", "known transaction", "nonce too low"):
                return str(refusal)
        return None
