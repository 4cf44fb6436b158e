"""The researcher and its search providers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from oracle.config.environment import Environment
from oracle.config.evidence import EvidenceSettings, SearchSettings
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError
from oracle.core.evidence import Passage
from oracle.core.ports import Researcher, SearchProvider
from oracle.evidence.admission import Domains
from oracle.evidence.caching import cached
from oracle.evidence.providers.factcheck import FactCheck
from oracle.evidence.providers.local import FolderProvider
from oracle.evidence.providers.service import SearchService
from oracle.evidence.providers.web import Brave, Searxng, Tavily
from oracle.evidence.providers.wikipedia import Wikipedia
from oracle.evidence.researcher import ReadPage, SearchResearcher, SearchSource
from oracle.evidence.selection import Budget
from oracle.net import USER_AGENT

if TYPE_CHECKING:
    from oracle.evidence.pages import PageReader
    from oracle.ledger import Ledger

_KINDS: tuple[type[SearchService], ...] = (Wikipedia, Brave, Tavily, FactCheck, Searxng)
_SERVICES = {service.name: service for service in _KINDS}


def build_researcher(
    settings: Settings,
    env: Environment,
    *,
    offline: bool = False,
    ledger: "Ledger | None" = None,
    providers: Sequence[SearchProvider] | None = None,
    fresh: bool = False,
) -> Researcher:
    """`providers` replace the configured ones. `ledger` holds the cap, and the cache that `fresh` skips."""
    options = settings.evidence
    domains = _domains(options)
    builder = _Builder(options, env, domains, ledger, fresh)
    if providers is None:
        listed = settings.search or _default_searches(env)
        sources = [builder.source(search) for search in listed if not offline or search.provider == "folder"]
    else:
        sources = [SearchSource(provider) for provider in providers if not offline or provider.host is None]
    budget = Budget(options.max_characters, options.max_passages, options.max_per_origin)
    return SearchResearcher(
        sources,
        budget,
        domains,
        options.max_pages,
        options.timeout_seconds,
        options.second_look_queries,
        None if offline else builder.read_page,
    )


def build_page_reader(settings: Settings, env: Environment) -> ReadPage:
    """For a stranger's address, with the guards that a search result gets."""
    options = settings.evidence
    return _Builder(options, env, _domains(options), None, fresh=True).read_page


def _domains(options: EvidenceSettings) -> Domains:
    return Domains(options.allow_domains, options.block_domains, options.domain_weights)


def _default_searches(env: Environment) -> list[SearchSettings]:
    keyed = [name for name, kind in _SERVICES.items() if kind.key_variable and env.secret(kind.key_variable)]
    return [SearchSettings.model_validate({"provider": name}) for name in ("wikipedia", *keyed)]


@dataclass(frozen=True)
class _Builder:
    options: EvidenceSettings
    env: Environment
    domains: Domains
    ledger: "Ledger | None"
    fresh: bool

    def source(self, search: SearchSettings) -> SearchSource:
        if search.path is not None:
            if not search.path.is_dir():
                raise ConfigError(f"There is no folder {search.path}. Correct its path under [[search]].")
            return SearchSource(FolderProvider(search.path))
        service = self._service(search)
        if isinstance(service, Wikipedia):
            source = SearchSource(service, service.read if self.options.fetch_pages else None)
        elif isinstance(service, FactCheck):
            # The article repeats the claim at length; the result ties it to its rating.
            source = SearchSource(service)
        else:
            source = SearchSource(
                service, self.read_page if self.options.fetch_pages else None, matches_meaning=True
            )
        if self.ledger is None or not self.options.cache_lifetime:
            return source
        from oracle.ledger.search_cache import SearchCache

        store = SearchCache(self.ledger, self.options.cache_lifetime)
        return cached(source, service.base_url, store, fresh=self.fresh)

    def _service(self, search: SearchSettings) -> SearchService:
        kind = _SERVICES[search.provider]
        variable = kind.key_variable and (search.api_key_env or kind.key_variable)
        key = self.env.secret(variable) if variable else ""
        if key is None:
            raise ConfigError(f"The search provider {kind.name} has no key. Set {variable}, or remove it.")
        return kind(
            search.base_url or kind.default_url or "",
            key=key,
            key_variable=variable,
            timeout_seconds=self.options.timeout_seconds,
            # Wikimedia asks for a contact. Strangers' pages do not get it.
            user_agent=f"{USER_AGENT} ({self.options.contact})"
            if self.options.contact and kind is Wikipedia
            else USER_AGENT,
            spend=self._count_search,
        )

    def _count_search(self) -> None:
        if self.ledger is not None:
            from oracle.ledger.search_cache import count_search

            count_search(self.ledger, self.options.daily_searches)

    def read_page(self, url: str) -> Passage:
        return self._page_reader.read(url)

    @cached_property
    def _page_reader(self) -> "PageReader":
        from oracle.evidence.pages import PageReader

        return PageReader(self.options.timeout_seconds, may_visit=lambda to: self.domains.weight(to) > 0)
