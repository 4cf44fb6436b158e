"""Answering a repeated query, or a page read again, from a store. Failures are never stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from oracle.core.evidence import Passage
from oracle.core.ports import SearchProvider
from oracle.evidence.researcher import SearchSource
from oracle.net.background import clock_stopped


class PassageStore(Protocol):
    def get(self, key: str) -> Sequence[Passage] | None: ...

    def put(self, key: str, passages: Sequence[Passage]) -> None: ...


@dataclass(frozen=True, slots=True)
class Cache:
    store: PassageStore
    fresh: bool = False
    """Ask anew whatever the store holds, and keep the new answer."""

    def around(self, source: SearchSource, address: str) -> SearchSource:
        """`address` tells this service from another of its kind."""
        provider = _CachedProvider(source.provider, self, address)
        if (read := source.read) is None:
            return replace(source, provider=provider)
        kind = "page" if source.matches_meaning else address
        return replace(
            source, provider=provider, read=lambda url: self.answer(f"{kind} {url}", lambda: [read(url)])[0]
        )

    def answer(self, key: str, ask: Callable[[], Sequence[Passage]]) -> Sequence[Passage]:
        with clock_stopped():
            passages = None if self.fresh else self.store.get(key)
        if passages is None:
            passages = ask()
            # Finding nothing is the answer most likely to change, as when the news has just broken.
            if passages:
                with clock_stopped():
                    self.store.put(key, passages)
        return passages


@dataclass(frozen=True, slots=True)
class _CachedProvider:
    provider: SearchProvider
    cache: Cache
    address: str

    @property
    def name(self) -> str:
        return self.provider.name

    @property
    def host(self) -> str | None:
        return self.provider.host

    def search(self, query: str) -> Sequence[Passage]:
        return self.cache.answer(f"{self.name} {self.address} {query}", lambda: self.provider.search(query))
