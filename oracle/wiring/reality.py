"""The watcher of reality.eth's questions, from `[reality]`."""

from collections.abc import Callable

from oracle.chain.networks import wei_of
from oracle.chain.reality import RealityContract
from oracle.chain.sender import Sender
from oracle.config.environment import Environment
from oracle.config.reality import RealitySettings
from oracle.config.settings import Settings
from oracle.core.ports import Panel
from oracle.ledger import Ledger
from oracle.ledger.reality_logs import RealityLogs
from oracle.ledger.reality_work import RealityWork
from oracle.markets.reality.bonding import Bonder
from oracle.markets.reality.collecting import Collector
from oracle.markets.reality.following import Follower
from oracle.markets.reality.holding import BondHolds
from oracle.markets.reality.policy import BondPolicy
from oracle.markets.reality.tending import Tender
from oracle.markets.reality.watching import QuestionWatcher
from oracle.wiring.questions import build_resolver


def build_question_watcher(
    settings: Settings,
    env: Environment,
    ledger: Ledger,
    sender: Sender,
    panel: Panel,
    ensure_budget: Callable[[], None],
) -> QuestionWatcher | None:
    if (reality := settings.reality) is None:
        return None
    contract = RealityContract(sender.wallet.node, reality.address)
    contract.ensure_served()
    logs, work = RealityLogs(ledger, contract.scope), RealityWork(ledger, contract.scope)
    follower = Follower(contract, logs, reality.from_block)
    tender = Tender(
        contract,
        follower,
        work,
        build_resolver(settings, env, ledger, panel=panel),
        Bonder(contract, sender, follower, logs, work),
        Collector(contract, sender, follower, logs),
        BondHolds(ledger, contract.scope, settings.approval.policy),
        bond_policy(reality),
        ensure_budget,
    )
    return QuestionWatcher(tender, logs)


def bond_policy(reality: RealitySettings) -> BondPolicy:
    return BondPolicy(
        reality.mode,
        frozenset(reality.arbitrators),
        None if reality.askers is None else frozenset(reality.askers),
        reality.min_timeout.total_seconds(),
        reality.max_timeout.total_seconds(),
        reality.min_confidence,
        wei_of(reality.max_bond_eth or 0),
        wei_of(reality.max_at_risk_eth or 0),
        reality.max_daily_research,
    )
