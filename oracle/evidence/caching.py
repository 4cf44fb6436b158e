"""Answering a repeated query, or a page read again, from a store. Failures are never stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from oracle.core.evidence import Passage
from oracle.core.ports import SearchProvider
from oracle.evidence.researcher import SearchSource
from oracle.net.background import clock_stopped


class PassageStore(Protocol):
    def get(self, key: str) -> Sequence[Passage] | None: ...

    def put(self, key: str, passages: Sequence[Passage]) -> None: ...


class CachedSearch:
    """`address` tells this service from another of its kind. `fresh` asks anew, and keeps the new answer."""

    def __init__(self, provider: SearchProvider, address: str, store: PassageStore, *, fresh: bool) -> None:
        self.name, self.host = provider.name, provider.host
        self._provider, self._address, self._store, self._fresh = provider, address, store, fresh

    def search(self, query: str) -> Sequence[Passage]:
        return self.answer(f"{self.name} {self._address} {query}", lambda: self._provider.search(query))

    def answer(self, key: str, ask: Callable[[], Sequence[Passage]]) -> Sequence[Passage]:
        with clock_stopped():
            passages = None if self._fresh else self._store.get(key)
        if passages is None:
            passages = ask()
            # Finding nothing is the answer most likely to change, as when the news has just broken.
            if passages:
                with clock_stopped():
                    self._store.put(key, passages)
        return passages


def cached(source: SearchSource, address: str, store: PassageStore, *, fresh: bool) -> SearchSource:
    search = CachedSearch(source.provider, address, store, fresh=fresh)
    if (read := source.read) is None:
        return replace(source, provider=search)
    kind = "page" if source.matches_meaning else address
    return replace(
        source, provider=search, read=lambda url: search.answer(f"{kind} {url}", lambda: [read(url)])[0]
    )
