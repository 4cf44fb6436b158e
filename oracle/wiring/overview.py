"""The operator's overview, from the settings. It reads only the ledger, as the web server has no key."""

from oracle.config.settings import Settings
from oracle.config.worker import DEFAULT_EVERY
from oracle.feeds.moltbook import Moltbook
from oracle.ledger import Ledger
from oracle.ledger.spend import Spend
from oracle.wiring.judges import build_pricing
from oracle.worker.decisions import pending_section
from oracle.worker.health import WorkerHealth
from oracle.worker.limits import Limits
from oracle.worker.overview import Overview
from oracle.worker.questions import questions_section


def build_overview(settings: Settings, ledger: Ledger) -> Overview:
    return Overview(
        ledger,
        WorkerHealth(ledger, min((feed.every for feed in settings.feed), default=DEFAULT_EVERY)),
        build_pricing(settings),
        daily_caps(settings),
        _replies_paused(settings, ledger),
        [pending_section(ledger, settings.approval.policy), questions_section(ledger)],
    )


def daily_caps(settings: Settings) -> dict[Spend, int]:
    """Those that are set."""
    fees_eth = settings.chain.max_daily_fees_eth
    caps = {
        Spend.TOKENS: settings.worker.daily_tokens,
        Spend.SEARCHES: settings.evidence.daily_searches,
        Spend.FEES_GWEI: None if fees_eth is None else round(fees_eth * 10**9),
    }
    return {kind: cap for kind, cap in caps.items() if cap is not None}


def _replies_paused(settings: Settings, ledger: Ledger) -> str | None:
    return Limits(ledger, Moltbook.name).why_paused(settings.moltbook.max_failed_challenges)
