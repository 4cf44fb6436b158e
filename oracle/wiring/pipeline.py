"""The main job, with all its parts."""

from collections.abc import Sequence
from functools import partial

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.consensus import Rules
from oracle.core.ports import Chain, Panel, SearchProvider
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
    panel: Panel | None = None,
    providers: Sequence[SearchProvider] | None = None,
) -> Pipeline:
    """`fresh` passes over cached search results. `panel` and `providers` stand in for the config's."""
    development = chain is None or chain.is_development
    researcher = partial(build_researcher, settings, env, offline=offline, ledger=ledger, providers=providers)
    return Pipeline(
        researcher(fresh=fresh),
        panel or build_panel(settings, env, offline=offline, development_chain=development),
        Verdicts(ledger),
        chain,
        build_rules(settings),
        settings.panel.settle_outages,
        uncached=researcher(fresh=True) if chain else None,
    )
