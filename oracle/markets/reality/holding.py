"""Bonds that wait for a person. One piece of research is put to them once."""

from collections.abc import Sequence

from oracle.core.approval import HoldPolicy, Kind, Proposal, Standing
from oracle.core.consensus import Verdict
from oracle.core.reality import Bond, Progress, Research, Stage, exact_ether, moment_of
from oracle.core.reply import Answer
from oracle.ledger import Ledger
from oracle.ledger.pending import PendingList
from oracle.ledger.schema import now
from oracle.markets.reality.policy import AskPanel, Facts, Leave

# A first answer has no deadline on chain, but its research grows old.
_FIRST_ANSWER_SECONDS = 86400


class BondHolds:
    def __init__(self, ledger: Ledger, scope: str, policy: HoldPolicy) -> None:
        self._entries = PendingList(ledger)
        self._scope = scope
        self._policy = policy

    def has(self, question_id: str, research: Research) -> bool:
        return self._entries.find(self._key(question_id, research)) is not None

    def check(self, facts: Facts, research: Research, bond: Bond) -> AskPanel | Leave | None:
        """None if this very bond may be sent. Where its entry is spent, the panel is asked again."""
        verdict = Verdict(Answer.TRUE, research.confidence, research.model_count)
        if (entry := self._entries.find(self._key(bond.question_id, research))) is None:
            if not self._policy.holds_signing(verdict, research.panel_size):
                return None
            entry = self._entries.add(self._proposal(facts, research, bond))
        if entry.state is Standing.WAITING:
            command = f"`verifyme pending approve {entry.id}`"
            return Leave(Stage.HELD, f"A bond of {exact_ether(bond.wei)} waits for {command}.")
        if entry.state is Standing.REJECTED:
            return Leave(Stage.DECLINED, "A person rejected our bond.")
        is_late = entry.deadline is not None and entry.deadline <= now()
        if is_late and facts.state.answer is not None and entry.deadline == moment_of(facts.state.final_at):
            return Leave(Stage.DECLINED, "Our bond lapsed before it was approved and sent.")
        is_approved = entry.state is Standing.APPROVED and not (entry.closed_at or is_late)
        return None if is_approved and entry.data == _what_is_sent(bond) else AskPanel()

    def close_ended(
        self, question_id: str, progress: Progress, held: str | None, bonds: Sequence[Bond]
    ) -> None:
        """Close the question's entries, but for the one on the record `held`."""
        sent = {bond.record_hash: bond for bond in bonds}
        for entry in self._entries.unclosed(Kind.BOND):
            if (entry.scope, entry.data.get("question_id")) != (self._scope, question_id):
                continue
            if bond := sent.get(entry.record_hash or ""):
                self._entries.close(entry.key, f"The bond was sent in transaction {bond.tx_hash}.")
            elif entry.record_hash != held:
                is_final = progress.stage in (Stage.WON, Stage.LOST, Stage.CLOSED)
                why = "Another answer came, and has its own entry." if held else progress.why
                self._entries.close(entry.key, f"No bond was sent. {why}", lapsed=is_final)

    def _key(self, question_id: str, research: Research) -> str:
        return f"bond {self._scope} {question_id} {research.record_hash}"

    def _proposal(self, facts: Facts, research: Research, bond: Bond) -> Proposal:
        state, details = facts.state, {"Question id": bond.question_id, "Panel": research.summary}
        if state.answer is not None:
            details["Standing"] = f"{facts.form.words(state.answer)}, with {exact_ether(state.bond_wei)}"
        details |= {"Rules": facts.form.question.rules, "Reasons": " ".join(research.reasons)}
        details["Evidence"] = " ".join(citation.with_source for citation in research.citations)
        answer = facts.form.words(bond.answer)
        return Proposal(
            key=self._key(bond.question_id, research),
            kind=Kind.BOND,
            effect=f"Approving stakes {exact_ether(bond.wei)} on “{answer}” at reality.eth.",
            claim=facts.form.question.text,
            answer=answer,
            deadline=moment_of(state.final_at or facts.now + _FIRST_ANSWER_SECONDS),
            details={label: text for label, text in details.items() if text},
            data=_what_is_sent(bond),
            scope=self._scope,
            record_hash=research.record_hash,
        )


def _what_is_sent(bond: Bond) -> dict[str, str]:
    names = ("question_id", "record_hash", "sender", "answer", "wei", "max_previous_wei")
    return {name: str(getattr(bond, name)) for name in names}
