"""Claims and withdraws the winnings of a final question."""

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.chain.contract import ContractCall
from oracle.chain.reality import RealityContract
from oracle.chain.sender import Sender
from oracle.core.errors import OutageError
from oracle.core.reality import NO_HISTORY, Bond, Posted, QuestionState
from oracle.ledger.reality_logs import RealityLogs
from oracle.markets.reality.following import Follower

# The contract burns this part of every bond but the last.
_BURNT_ONE_IN = 40


@dataclass(frozen=True, slots=True)
class Collector:
    contract: RealityContract
    sender: Sender
    follower: Follower
    logs: RealityLogs

    def collect(self, posted: Posted, state: QuestionState, bonds: Sequence[Bond]) -> int:
        """Gives what the question paid us. Safe to repeat, and anyone may have claimed before us."""
        ours = {bond.sender for bond in bonds}
        right = [bond for bond in bonds if bond.answer == state.answer]
        # An arbitrator names whoever paid it as the one who gave its answer.
        is_named = any(
            given.user in ours and given.answer == state.answer for given in self.logs.answers(posted.id)
        )
        if not (right or is_named):
            return 0
        intent = f"collect {self.contract.address} {posted.id}"
        for receipt in self.sender.send([intent], lambda intents: self._due(posted, intents)):
            self.follower.take_in(receipt)
        if self._due(posted, [intent]):
            raise OutageError(f"The winnings of question {posted.id} are not collected yet. Run again.")
        if not self.logs.paid_wei(posted.id, ours):
            self.follower.read_again(posted)
        # If another claimed and the node has dropped that log, count the least that we were paid.
        least = sum(bond.wei - bond.wei // _BURNT_ONE_IN * (bond.wei != state.bond_wei) for bond in right)
        return self.logs.paid_wei(posted.id, ours) or least

    def _due(self, posted: Posted, intents: Sequence[str]) -> tuple[ContractCall, Sequence[str]] | None:
        state = self.contract.state(posted.id)
        if state.history_hash == NO_HISTORY:
            is_owed = self.contract.balance_wei(self.sender.wallet.address)
            return (self.contract.withdraw_call(), intents) if is_owed else None
        if (history := self.follower.history(posted, state)) is None:
            raise OutageError(
                f"Collecting the winnings of question {posted.id} takes the log of every answer, and the "
                "node has dropped one. Add a node that keeps logs to chain.rpc_url. Winnings do not expire."
            )
        return self.contract.collect_call(history), intents
