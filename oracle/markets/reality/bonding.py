"""Sends each bond once, and keeps the ledger true to the chain through crashes and reorganisations."""

from dataclasses import replace

from oracle.chain.contract import RevertedError
from oracle.chain.reality import RealityContract, history_of
from oracle.chain.sender import Sender
from oracle.core.errors import VerifyMeError
from oracle.core.reality import Bond, BondState, Posted, QuestionState
from oracle.ledger.reality_logs import RealityLogs
from oracle.ledger.reality_work import RealityWork
from oracle.markets.reality.following import Follower


class Bonder:
    def __init__(
        self,
        contract: RealityContract,
        sender: Sender,
        follower: Follower,
        logs: RealityLogs,
        work: RealityWork,
    ) -> None:
        self._contract = contract
        self._sender = sender
        self._follower = follower
        self._logs = logs
        self._work = work
        self.address = sender.wallet.address

    def live(self, question_id: str) -> list[Bond]:
        return [bond for bond in self._work.bonds(question_id) if bond.state is not BondState.VOID]

    def send(self, bond: Bond) -> bool:
        """False if the contract no longer takes it. It counts against the cap from before it is signed."""
        self._work.save_bond(bond := replace(bond, state=BondState.SENDING))
        try:
            receipt = self._sender.transact(self._contract.bond_call(bond), self._key(bond))
        except VerifyMeError as error:
            if self._is_signed(bond):
                raise
            self._work.save_bond(replace(bond, state=BondState.VOID, tx_hash=None))
            if isinstance(error, RevertedError):
                return False
            raise
        self._follower.take_in(receipt)
        self._work.save_bond(replace(bond, state=BondState.PLACED, tx_hash=receipt.tx_hash))
        return True

    def reconcile(self, posted: Posted, state: QuestionState) -> bool:
        """See through each bond that is signed and not on chain. True if `state` may be out of date since.

        The same signed transaction goes out again, so no new bond is decided on while one is in the air.
        """
        bonds, has_sent = self._work.bonds(posted.id), False
        for bond in bonds:
            is_there = self._is_on_chain(bond, state)
            if bond.state is BondState.VOID:
                if is_there and all(other.wei != bond.wei for other in self.live(posted.id)):
                    self._work.save_bond(replace(bond, state=BondState.PLACED))
            elif is_there and bond.state is BondState.PLACED:
                continue
            elif self._is_signed(bond):
                self.send(bond)
                has_sent = True
            else:
                self._work.save_bond(replace(bond, state=BondState.PLACED if is_there else BondState.VOID))
        return has_sent

    def _is_on_chain(self, bond: Bond, state: QuestionState) -> bool:
        if state.bond_wei < bond.wei:
            return False
        known = self._logs.answers(bond.question_id)
        history = history_of(state, known)
        if history and any(given.bond_wei == state.bond_wei for given in history):
            return any(map(bond.is_entry, history))
        # A log is missing, or a claim has wound the history back.
        return bond.state is BondState.PLACED or (
            bond.state is BondState.SENDING and any(map(bond.is_entry, known))
        )

    def _is_signed(self, bond: Bond) -> bool:
        return self._sender.wallet.journal.series_for(self._key(bond)) is not None

    def _key(self, bond: Bond) -> str:
        return f"bond {self._contract.address} {bond.question_id} {bond.record_hash}"
