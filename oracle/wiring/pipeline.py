"""The main job, with all its parts."""

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.consensus import Rules
from oracle.core.ports import Chain
from oracle.ledger import Ledger
from oracle.ledger.verdicts import Verdicts
from oracle.pipeline import Pipeline
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel


def build_rules(settings: Settings) -> Rules:
    return Rules(settings.panel.require_quotes, settings.evidence.min_origins)


def build_pipeline(
    settings: Settings,
    env: Environment,
    ledger: Ledger,
    chain: Chain | None,
    *,
    offline: bool = False,
    fresh: bool = False,
) -> Pipeline:
    """`fresh` passes over cached search results."""
    development = chain is None or chain.is_development
    return Pipeline(
        build_researcher(settings, env, offline=offline, ledger=ledger, fresh=fresh),
        build_panel(settings, env, offline=offline, development_chain=development),
        Verdicts(ledger),
        chain,
        build_rules(settings),
        settings.panel.settle_outages,
    )
