"""One question's turn: read its state, take the steps that are due, and store where it stands."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from oracle.chain.reality import RealityContract
from oracle.core.errors import OutageError, VerifyMeError
from oracle.core.reality import (
    TOO_SOON_ANSWER,
    Bond,
    Money,
    Posted,
    Progress,
    QuestionState,
    Stage,
    exact_ether,
    moment_of,
)
from oracle.core.text import one_line
from oracle.ledger.reality_work import RealityWork
from oracle.ledger.schema import now
from oracle.markets.reality.bonding import Bonder
from oracle.markets.reality.collecting import Collector
from oracle.markets.reality.following import Alert, Follower
from oracle.markets.reality.holding import BondHolds
from oracle.markets.reality.policy import AskPanel, BondPolicy, Facts, Leave, Stake, next_step
from oracle.markets.reality.researching import research_of
from oracle.markets.reality.templates import Form, UnservedError, read_form
from oracle.markets.resolving import Resolver
from oracle.notify.questions import alert_text
from oracle.redaction import redact

# Research, a bond and the look after it, twice over. A question that keeps changing waits for the next pass.
_MOST_STEPS = 6


@dataclass(frozen=True, slots=True)
class Turn:
    """How a turn ended. An `error` has left work undone."""

    progress: Progress
    is_news: bool = False
    error: VerifyMeError | None = None


@dataclass(frozen=True)
class Tender:
    contract: RealityContract
    follower: Follower
    work: RealityWork
    resolver: Resolver
    bonder: Bonder
    collector: Collector
    holds: BondHolds
    policy: BondPolicy
    ensure_budget: Callable[[], None]

    def tend(self, posted: Posted, alert: Alert) -> Turn:
        try:
            form = self._form(posted)
        except UnservedError as unserved:
            if self.bonder.live(posted.id):
                raise
            turn = self._saved(posted, Progress(Stage.UNSERVED, str(unserved), unserved.title))
            self.work.finish(posted.id, self.contract.node.block_number())
            return turn
        except OutageError as error:
            known = self.work.progress(posted.id) or Progress(Stage.WAITING, "", "(not read yet)")
            return self._saved(posted, replace(known, why=_words(error)), error)
        facts, failure = self._facts(posted, form), None
        try:
            facts, step = self._advance(facts, alert)
        except VerifyMeError as error:
            facts, failure = self._facts(posted, form), error
            step = _interrupted(facts, error)
        return self._conclude(facts, step, failure, alert)

    def _advance(self, facts: Facts, alert: Alert) -> tuple[Facts, Leave]:
        posted, form = facts.posted, facts.form
        has_sent = self.bonder.reconcile(posted, facts.state)
        facts = self._facts(posted, form, None if has_sent else facts)
        for _ in range(_MOST_STEPS):
            if facts.bonds and facts.bonds[-1].wei > facts.state.bond_wei:
                return facts, Leave(Stage.WAITING, "The node does not show our last bond yet.")
            if not facts.state.exists:
                return facts, Leave(Stage.WAITING, "The chain does not show it, as after a reorganisation.")
            if facts.state.is_final(facts.now):
                return facts, self._settle_up(facts)
            step: AskPanel | Stake | Leave | None = next_step(facts, self.policy)
            if isinstance(step, Stake):
                step = self._stake(facts, step)
            if isinstance(step, AskPanel):
                step = self._research(facts, alert)
            if isinstance(step, Leave):
                return facts, step
            facts = self._facts(posted, form)
        raise OutageError(f"Question {posted.id} changed faster than we could act on it. Run again.")

    def _facts(self, posted: Posted, form: Form, read: Facts | None = None) -> Facts:
        """The time is read before the state, so that a late answer cannot pass for a final one."""
        chain_time = read.now if read else self.contract.node.next_block_time()
        state = read.state if read else self.contract.state(posted.id)
        research, bonds = self.work.research(posted.id), self.bonder.live(posted.id)
        is_held = bool(research) and self.holds.has(posted.id, research[-1])
        return Facts(posted, form, state, chain_time, research, bonds, self.work.at_risk_wei(), is_held)

    def _form(self, posted: Posted) -> Form:
        if (template := self.follower.template(posted.template_id)) is None:
            raise OutageError(
                f"The node has dropped the log that holds template {posted.template_id}. "
                "Add a node that keeps logs to chain.rpc_url."
            )
        # The chain says when a question opens, though its time may run ahead of our clock.
        opened = moment_of(posted.opens_at)
        return read_form(posted, template, opened if posted.opens_at and opened <= now() else None)

    def _research(self, facts: Facts, alert: Alert) -> Leave | None:
        most = self.policy.max_daily_research
        allowed = most if facts.state.answer is not None else (most + 1) // 2
        if not facts.bonds and self.work.researched_today() >= allowed:
            why = "The day's research is used up. Raise reality.max_daily_research, or list reality.askers."
            if facts.state.answer is not None:
                alert("reality research", f"Answers on reality.eth go unchecked until midnight UTC. {why}")
            return Leave(Stage.WAITING, why)
        self.ensure_budget()
        resolution = self.resolver.resolve(facts.form.question)
        if resolution.is_outage:
            raise OutageError(" ".join(resolution.reasons))
        self.work.add_research(facts.posted.id, research_of(facts.form, resolution, facts.state, facts.now))
        return None

    def _stake(self, facts: Facts, stake: Stake) -> AskPanel | Leave | None:
        amounts = (stake.answer, stake.wei, facts.state.max_previous_wei)
        bond = Bond(facts.posted.id, stake.research.record_hash, self.bonder.address, *amounts)
        if held := self.holds.check(facts, stake.research, bond):
            return held
        self.bonder.send(bond)
        return None

    def _settle_up(self, facts: Facts) -> Leave:
        posted, state, bonds = facts.posted, facts.state, facts.bonds
        why = "It is final."
        if state.answer == TOO_SOON_ANSWER:
            why = "It is final as answered too soon. Anyone may reopen it, and we then follow the new one."
        if not bonds:
            return Leave(Stage.CLOSED, why)
        self.work.save_returned(posted.id, returned := self.collector.collect(posted, state, bonds))
        money = Money(sum(bond.wei for bond in bonds), returned)
        paid = f"{why} We bonded {exact_ether(money.bonded_wei)}, and got {exact_ether(returned)} back."
        if any(bond.answer == state.answer for bond in bonds) or not money.lost_wei:
            return Leave(Stage.WON, paid)
        return Leave(Stage.LOST, paid, alerts=True)

    def _conclude(self, facts: Facts, step: Leave, error: VerifyMeError | None, alert: Alert) -> Turn:
        """The question is finished last, so that a crash before that repeats the rest."""
        posted, state = facts.posted, facts.state
        turn = self._saved(posted, _progress(facts.form, state, step), error)
        if step.alerts:
            is_last_call = (
                not state.in_arbitration and 0 < state.final_at - facts.now < posted.timeout_seconds / 4
            )
            cause = f"question {posted.id} {step.stage} {state.position}{' last call' * is_last_call}"
            alert(
                cause, alert_text(self.work.report(posted.id), posted.arbitrator, is_last_call=is_last_call)
            )
        if error is None and step.stage is not Stage.WAITING:
            held = facts.research[-1].record_hash if step.stage is Stage.HELD else None
            self.holds.close_ended(posted.id, turn.progress, held, facts.bonds)
        if step.stage in (Stage.WON, Stage.LOST, Stage.CLOSED):
            self.work.finish(posted.id, self.contract.node.block_number())
        elif facts.bonds and not state.is_final(facts.now):
            self.work.save_returned(posted.id, None)  # A reorganisation may have undone its end.
        return turn

    def _saved(self, posted: Posted, progress: Progress, error: VerifyMeError | None = None) -> Turn:
        return Turn(progress, self.work.save_progress(posted.id, progress), error)


def _interrupted(facts: Facts, error: VerifyMeError) -> Leave:
    """A person must hear of it while they can still act, if a wrong answer stands or our bond is outbid."""
    standing, ours = facts.state.answer, facts.research[-1].answer if facts.research else None
    is_wrong = standing is not None and ours is not None and not facts.form.agree(ours, standing)
    if (is_wrong or facts.is_outbid) and not facts.state.is_final(facts.now):
        return Leave(Stage.DISPUTED, _words(error), alerts=True)
    return Leave(Stage.WAITING, _words(error))


def _progress(form: Form, state: QuestionState, step: Leave) -> Progress:
    standing = None if state.answer is None else form.words(state.answer)
    final_at = None if state.in_arbitration else state.final_at or None
    return Progress(step.stage, step.why, form.question.text, standing, state.bond_wei, final_at)


def _words(error: VerifyMeError) -> str:
    return one_line(redact(str(error)), 500)
