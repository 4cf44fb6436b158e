"""The main job, with all its parts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.errors import InputError
from oracle.core.evidence import Evidence, Passage
from oracle.core.ports import Chain, Panel, Researcher, SearchProvider
from oracle.core.post import Post
from oracle.core.record import Record
from oracle.ledger import Ledger
from oracle.ledger.spend import Spend, spent_today
from oracle.ledger.verdicts import Verdicts
from oracle.pipeline import Pipeline
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel


@dataclass(frozen=True)
class _GivenOnly:
    """With nowhere to search, an UNVERIFIABLE would say nothing of the claim, yet stay on chain for good."""

    researcher: Researcher
    providers: Sequence[SearchProvider] = ()

    def select(self, claim: Claim, given: Sequence[Passage]) -> Evidence:
        return self.researcher.select(claim, given)

    def look_again(self, first: Record, exclude: Collection[Post] = ()) -> Evidence:
        return first.evidence

    def gather(self, claim: Claim, exclude: Collection[Post] = ()) -> Evidence:
        raise InputError(
            "Offline, there is nothing to search. Give a file or a folder with --evidence PATH, "
            'or add a [[search]] with provider = "folder" to the config.'
        )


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
    usual = researcher(fresh=fresh)
    return Pipeline(
        _GivenOnly(usual) if chain and offline and not usual.providers else usual,
        panel or build_panel(settings, env, offline=offline, development_chain=development),
        Verdicts(ledger),
        chain,
        build_rules(settings),
        settings.panel.settle_outages,
        uncached=researcher(fresh=True) if chain else None,
        tokens_left=lambda: settings.worker.daily_tokens - spent_today(ledger, Spend.TOKENS),
    )
