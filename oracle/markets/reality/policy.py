"""The choice of what to do next about a question. It reads nothing and sends nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from oracle.core.reality import (
    TOO_SOON_ANSWER,
    Bond,
    Posted,
    QuestionState,
    Research,
    Stage,
    exact_ether,
    in_utc,
)
from oracle.core.resolution import ResolutionStatus
from oracle.markets.reality.templates import Form

_FIRST_RETRY_SECONDS = 600
_LONGEST_RETRY_SECONDS = 7 * 86400
_FRESH_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class BondPolicy:
    """The operator's choices, as in `[reality]`. With no `askers`, anyone's questions are served."""

    mode: Literal["watch", "challenge", "answer"]
    arbitrators: frozenset[str]
    askers: frozenset[str] | None
    min_timeout_seconds: float
    max_timeout_seconds: float
    min_confidence: int
    max_bond_wei: int
    max_at_risk_wei: int
    max_daily_research: int


@dataclass(frozen=True, slots=True)
class Facts:
    """`research` has the oldest first, and `bonds` are those that count as ours, the smallest first.

    `is_held` means that the latest research was put to a person, so that it must not change under them.
    """

    posted: Posted
    form: Form
    state: QuestionState
    now: int
    research: Sequence[Research] = ()
    bonds: Sequence[Bond] = ()
    at_risk_wei: int = 0
    is_held: bool = False

    @property
    def is_outbid(self) -> bool:
        return bool(self.bonds) and self.bonds[-1].answer != self.state.answer


@dataclass(frozen=True, slots=True)
class AskPanel:
    pass


@dataclass(frozen=True, slots=True)
class Stake:
    research: Research
    answer: int
    wei: int


@dataclass(frozen=True, slots=True)
class Leave:
    stage: Stage
    why: str
    alerts: bool = False


def next_step(facts: Facts, policy: BondPolicy) -> AskPanel | Stake | Leave:
    """For a question that is not final."""
    state, latest = facts.state, facts.research[-1] if facts.research else None
    if state.in_arbitration:
        why = "An arbitrator has it, and we stand back until the ruling."
        return Leave(Stage.ARBITRATION, why, alerts=bool(facts.bonds))
    if facts.now < facts.posted.opens_at:
        return Leave(Stage.NOT_OPEN, f"It opens at {in_utc(facts.posted.opens_at)}.")
    if facts.bonds and not facts.is_outbid:
        return Leave(Stage.BONDED, "Our answer stands.")
    if latest is None:
        return AskPanel()
    if _agrees(facts, latest):
        if facts.is_outbid:
            why = "We were outbid, and the panel now agrees with the standing answer, so our bond is forfeit."
            return Leave(Stage.AGREED, why, alerts=True)
        return Leave(Stage.AGREED, "The standing answer is ours too.")
    if latest.position != state.position or _is_retry_due(facts, latest, policy):
        return AskPanel()
    if latest.answer is None:
        why = latest.doubt or "The panel has no answer."
        if facts.is_outbid:
            return Leave(Stage.DISPUTED, f"We were outbid. {why}", alerts=True)
        return Leave(Stage.UNDECIDED, why)
    if state.answer is None and latest.answer == TOO_SOON_ANSWER:
        return Leave(Stage.UNDECIDED, "It is too early to answer, and nobody has.")
    return _stake_or_leave(facts, latest, latest.answer, policy)


def _agrees(facts: Facts, latest: Research) -> bool:
    if (standing := facts.state.answer) is None:
        return False
    # A question that was answered too soon stays so, even if its outcome is known before it is final.
    if standing == TOO_SOON_ANSWER and any(
        found.was_answered and found.answer == TOO_SOON_ANSWER for found in facts.research
    ):
        return True
    return latest.answer is not None and facts.form.agree(latest.answer, standing)


def _is_retry_due(facts: Facts, latest: Research, policy: BondPolicy) -> bool:
    """Evidence comes with time, so an open result is researched again, ever less often."""
    is_answered = facts.state.answer is not None
    is_open = latest.status in (ResolutionStatus.UNRESOLVED, ResolutionStatus.TOO_EARLY)
    if facts.is_held or not (is_answered or policy.mode == "answer"):
        return False
    tries = sum(found.position == latest.position for found in facts.research)
    longest = facts.posted.timeout_seconds // 4 if is_answered else _LONGEST_RETRY_SECONDS
    pause = max(_FIRST_RETRY_SECONDS, min(_FIRST_RETRY_SECONDS << (tries - 1), longest))
    return bool(is_open or _unsure(latest, policy)) and facts.now >= latest.at + pause


def _stake_or_leave(
    facts: Facts, latest: Research, answer: int, policy: BondPolicy
) -> AskPanel | Stake | Leave:
    is_answered, wei = facts.state.answer is not None, facts.state.least_bond_wei
    if not is_answered and policy.mode != "answer":
        return Leave(Stage.UNANSWERED, f'Nobody has answered, and "{policy.mode}" mode does not go first.')
    refusal = _refusal(facts, latest, answer, policy)
    if why := refusal or _over_cap(wei, facts.at_risk_wei, policy):
        if is_answered:
            return Leave(Stage.DISPUTED, why, alerts=True)
        return Leave(Stage.UNANSWERED, why) if refusal else Leave(Stage.OVER_CAP, why, alerts=True)
    is_stale = facts.now - latest.at > _FRESH_SECONDS and not facts.is_held
    if is_stale or any(bond.record_hash == latest.record_hash for bond in facts.bonds):
        return AskPanel()
    return Stake(latest, answer, wei)


def _unsure(research: Research, policy: BondPolicy) -> str | None:
    if not research.is_unanimous:
        return "The panel is not unanimous."
    if research.confidence < policy.min_confidence:
        return f"The panel's confidence is below reality.min_confidence, which is {policy.min_confidence}."
    return None


def _refusal(facts: Facts, latest: Research, answer: int, policy: BondPolicy) -> str | None:
    """Why no bond goes on this answer, whatever the caps."""
    posted, standing = facts.posted, facts.state.answer
    if policy.mode == "watch":
        return 'In "watch" mode we send no bond.'
    if why := _unsure(latest, policy) or latest.doubt:
        return why
    if posted.arbitrator not in policy.arbitrators or posted.asker not in (policy.askers or [posted.asker]):
        return "Its arbitrator or its asker is no longer listed under [reality]."
    if posted.timeout_seconds < policy.min_timeout_seconds:
        return f"Its timeout of {posted.timeout_seconds:,} seconds is below reality.min_timeout."
    if posted.timeout_seconds > policy.max_timeout_seconds:
        return f"Its timeout of {posted.timeout_seconds:,} seconds is above reality.max_timeout."
    if policy.askers is None and latest.rests_on_named_sources:
        return "Our answer rests only on sites that the asker chose, and reality.askers does not list them."
    if any(bond.answer not in (answer, TOO_SOON_ANSWER) for bond in facts.bonds):
        return "The panel has changed its answer since our last bond."
    if standing is not None and facts.form.may_be_rounding(answer, standing):
        return "The two numbers may differ only by rounding, and the question states no precision."
    return None


def _over_cap(wei: int, at_risk_wei: int, policy: BondPolicy) -> str | None:
    if wei > policy.max_bond_wei:
        return f"A bond of {exact_ether(wei)} would pass reality.max_bond_eth."
    if at_risk_wei + wei > policy.max_at_risk_wei:
        return (
            f"A bond of {exact_ether(wei)} would pass reality.max_at_risk_eth, "
            f"as {exact_ether(at_risk_wei)} is at risk or lost."
        )
    return None
