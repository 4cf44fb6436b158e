"""Gets work onto the chain once, whoever else shares the key and wherever a process dies.

Every process that shares a ledger takes nonces under one lock. Holding it, the sender checks that the work
is still due, simulates it, signs it, stores the signed bytes and sends them. It then waits without the
lock, so that several transactions can go into one block.

- After a crash or a lost answer, it finds the stored transaction and waits for that.
- It sends a transaction again if the node drops it, or a reorganisation removes it before it is confirmed.
- It raises a stuck transaction's fees at the same nonce, and watches every hash.
- It fills a nonce with an empty transfer if that is left unused, or if its transaction would now revert.
- If another program takes the nonce, it checks all of its own hashes, and then signs at the next one.
"""

from collections.abc import Callable, Sequence

from oracle.chain.contract import ContractCall
from oracle.chain.journal import Held
from oracle.chain.node import Receipt, RpcError
from oracle.chain.wallet import Wallet
from oracle.chain.watcher import WaitTimes, Watcher
from oracle.core.errors import OutageError
from oracle.net import TransientError

TRIES = 4

# After these, the bytes are in the pool, or a new price, nonce or moment will get them there.
_CURABLE = (
    "already",
    "known transaction",
    "nonce",
    "underpriced",
    "below minimum",
    "base fee",
    "too low",
    "txpool is full",
    "limit exceeded",
    "limit reached",
)

Build = Callable[[Sequence[str]], tuple[ContractCall, Sequence[str]] | None]
"""Given the intents that no transaction carries: a call and those that it serves, or None if none is due."""


class Sender:
    def __init__(self, wallet: Wallet, times: WaitTimes) -> None:
        self.wallet = wallet
        self.watcher = Watcher(wallet, times)

    def send(self, intents: Sequence[str], build: Build) -> list[Receipt]:
        """For work that the chain itself shows as done, such as votes. Read it back afterwards.

        Intents that are on their way are only awaited. `build` gets the others under the nonce lock,
        and must leave out those that the chain already has.
        """
        journal = self.wallet.journal
        self.watcher.sweep()
        with journal.lock() as held:
            awaited, missing = [], dict.fromkeys(intents)
            for first, *_ in journal.pending():
                if not missing.keys().isdisjoint(first.intents):
                    awaited.append(first.series)
                    missing = {intent: None for intent in missing if intent not in first.intents}
            if missing and (built := build(list(missing))):
                awaited.append(self._start(held, *built))
        return [receipt for series in awaited if (receipt := self.watcher.wait(series))]

    def transact(self, call: ContractCall, key: str | None = None) -> Receipt:
        """Send one call, and give its confirmed, successful receipt.

        A repeat with the same `key` within 30 days gives the first one's receipt, until `forget(key)`.
        """
        journal = self.wallet.journal
        self.watcher.sweep()
        for _ in range(TRIES):
            with journal.lock() as held:
                series = (key and journal.series_for(key)) or self._start(held, call, [key or "call"], key)
            receipt = self.watcher.wait(series)
            if receipt and receipt.succeeded:
                return receipt
            journal.forget(series)
            if receipt:
                raise OutageError(f"Transaction {receipt.tx_hash} failed, and changed nothing. Try again.")
        raise OutageError(
            f"Other transactions keep taking the nonce of {self.wallet.address}. Stop them, or change keys."
        )

    def forget(self, key: str) -> None:
        journal = self.wallet.journal
        if series := journal.series_for(key):
            journal.forget(series)

    def _start(self, held: Held, call: ContractCall, intents: Sequence[str], key: str | None = None) -> str:
        wallet = self.wallet
        nonce = wallet.node.nonce(wallet.address, pending=True)
        for last in wallet.journal.mined(1):
            # The count may come from a node that lags. After a reorganisation, the receipt is gone too.
            if last.nonce >= nonce and wallet.node.receipt(last.tx_hash):
                nonce = last.nonce + 1
        # The node may have dropped, or never seen, some of what we signed.
        taken = {attempts[0].nonce for attempts in wallet.journal.pending()}
        while nonce in taken:
            nonce += 1
        attempt = wallet.sign(held, call, nonce, intents, key=key)
        try:
            wallet.broadcast(held, attempt)
        except TransientError:
            pass  # It may have arrived. The watcher finds out, and sends it again if not.
        except RpcError as refusal:
            if not refusal.says(*_CURABLE):
                wallet.journal.mark_lost(attempt.series)
                raise (wallet.short_of_funds() if refusal.says("insufficient funds") else refusal) from None
        return attempt.series
