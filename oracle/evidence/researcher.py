"""From a claim to its evidence: search, read the best pages, rank."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.evidence import Evidence, Passage, Search
from oracle.core.ports import SearchProvider
from oracle.core.post import Post
from oracle.core.question import Terms
from oracle.core.record import Record
from oracle.core.text import one_line
from oracle.evidence.admission import Domains, is_echo
from oracle.evidence.pieces import cut
from oracle.evidence.queries import queries_for, second_queries
from oracle.evidence.ranking import page_of
from oracle.evidence.second_look import joined, new_passages
from oracle.evidence.selection import Budget, best_found, best_given
from oracle.net.background import BackgroundCall
from oracle.redaction import redact

log = logging.getLogger(__name__)

Found = TypeVar("Found")

NAMED_SOURCE = "named source"

ReadPage = Callable[[str], Passage]


@dataclass(frozen=True, slots=True)
class SearchSource:
    """A provider, and how to get the whole page behind one of its results, if that is wanted."""

    provider: SearchProvider
    read: ReadPage | None = None
    matches_meaning: bool = False
    """Whether it can find a page that says the same in other words, as web engines do."""


@dataclass(slots=True)
class _Hit:
    """One result, with the votes of all the searches that returned it."""

    passage: Passage
    source: SearchSource
    votes: float = 0


@dataclass(frozen=True, slots=True)
class SearchResearcher:
    """Holds no state of its own, so threads may share it."""

    sources: Sequence[SearchSource]
    budget: Budget = Budget()  # noqa: RUF009
    domains: Domains = Domains()  # noqa: RUF009
    max_pages: int = 5
    timeout_seconds: float = 15
    second_look_queries: int = 2
    read_named: ReadPage | None = None
    """Reads a page that a question names. None where nothing may be fetched."""

    @property
    def providers(self) -> Sequence[SearchProvider]:
        return [source.provider for source in self.sources]

    def select(self, claim: Claim, given: Sequence[Passage]) -> Evidence:
        return Evidence(tuple(best_given(claim, given, self.budget)))

    def gather(self, claim: Claim, exclude: Collection[Post] = ()) -> Evidence:
        terms = claim.question.terms if claim.question else Terms()
        if terms.binding:
            return self._from_named(claim, terms.binding, self.budget, needs_all=True)
        if not (terms.sources and self.read_named):
            return self._from_search(claim, exclude)
        # The named pages come first, but leave room for what may dispute them.
        half = replace(
            self.budget, characters=self.budget.characters // 2, passages=(self.budget.passages + 1) // 2
        )
        named = self._from_named(claim, terms.sources, half, needs_all=False)
        room = self.budget.characters - sum(len(passage.text) for passage in named.passages)
        rest = replace(
            self.budget, characters=room, passages=max(1, self.budget.passages - len(named.passages))
        )
        found = replace(self, budget=rest)._from_search(claim, exclude)
        seen = {passage.text for passage in named.passages}
        others = (passage for passage in found.passages if passage.text not in seen)
        return Evidence((*named.passages, *others), named.searches + found.searches)

    def _from_named(self, claim: Claim, urls: Sequence[str], budget: Budget, *, needs_all: bool) -> Evidence:
        read = self.read_named or _refuse_offline
        pages = _in_parallel([partial(read, url) for url in urls], self.timeout_seconds)
        searches = tuple(
            Search(NAMED_SOURCE, url, 1)
            if isinstance(page, Passage)
            else Search(NAMED_SOURCE, url, error=one_line(redact(str(page))))
            for url, page in zip(urls, pages, strict=True)
        )
        if needs_all and (failed := tuple(search for search in searches if search.error)):
            return Evidence((), failed)
        whole = [page for page in pages if isinstance(page, Passage)]
        return Evidence(tuple(best_given(claim, whole, budget)), searches)

    def _from_search(self, claim: Claim, exclude: Collection[Post]) -> Evidence:
        searches, hits = self._search(
            [(source, query) for source in self.sources for query in queries_for(claim)]
        )
        hits = self._admitted(hits, claim, exclude)
        passages = best_found(claim, [hit.passage for hit in hits], self.budget, self.domains)
        if not passages:
            # Our ranking sees only words. An engine's first result may hold the answer in other ones.
            passages = next((cut(hit.passage)[:1] for hit in hits if hit.source.matches_meaning), [])
        return Evidence(tuple(passages), tuple(searches))

    def look_again(self, first: Record, exclude: Collection[Post] = ()) -> Evidence:
        claim, seen = first.claim, first.evidence.passages
        if claim.question and claim.question.terms.binding:
            return first.evidence
        named, by_rule = (queries[: self.second_look_queries] for queries in second_queries(first))
        # A judge that has read the user's files may put their words in a query.
        for_the_web = named if all(passage.is_public for passage in seen) else []
        asked = [
            (source, query)
            for source in self.sources
            for query in (for_the_web if source.provider.host else named) or by_rule
        ]
        searches, hits = self._search(asked)
        results = [hit.passage for hit in self._admitted(hits, claim, exclude)]
        new = list(new_passages(claim, named, results, seen, self.budget, self.domains))
        quoted = {seen[quote.passage] for ballot in first.ballots for quote in ballot.quotes}
        return replace(
            first.evidence,
            passages=joined(seen, quoted, new, self.budget),
            searches=(*first.evidence.searches, *(replace(search, look=2) for search in searches)),
        )

    def _admitted(self, hits: list[_Hit], claim: Claim, exclude: Collection[Post]) -> list[_Hit]:
        def admits(passage: Passage) -> bool:
            return self.domains.weight(passage.url) > 0 and not is_echo(passage, claim, exclude)

        hits = self._read_pages([hit for hit in hits if admits(hit.passage)])
        return [hit for hit in hits if hit.passage.text.strip() and admits(hit.passage)]

    def _search(self, asked: Sequence[tuple[SearchSource, str]]) -> tuple[list[Search], list[_Hit]]:
        searches = []
        hits: dict[tuple[str, str], _Hit] = {}
        for (source, query), outcome in zip(asked, self._ask(asked), strict=True):
            if isinstance(outcome, OutageError):
                searches.append(Search(source.provider.name, query, error=one_line(redact(str(outcome)))))
                continue
            searches.append(Search(source.provider.name, query, len(outcome)))
            for rank, passage in enumerate(outcome):
                hit = hits.setdefault((page_of(passage), passage.text), _Hit(passage, source))
                hit.votes += self.domains.weight(passage.url) / (rank + 2)
        return searches, sorted(hits.values(), key=lambda hit: -hit.votes)

    def _ask(self, asked: Sequence[tuple[SearchSource, str]]) -> list[Sequence[Passage] | OutageError]:
        remote = [partial(source.provider.search, query) for source, query in asked if source.provider.host]
        answers = iter(_in_parallel(remote, self.timeout_seconds))
        # A folder gets no deadline: its first search reads every file.
        return [
            next(answers) if source.provider.host else _or_outage(partial(source.provider.search, query))
            for source, query in asked
        ]

    def _read_pages(self, hits: list[_Hit]) -> list[_Hit]:
        """Put the best results' pages in place of their snippets. A page that fails keeps its snippets."""
        reads: dict[str, Callable[[], Passage]] = {}
        for hit in hits:
            if hit.source.read and hit.passage.url and len(reads) < self.max_pages:
                reads.setdefault(page_of(hit.passage), partial(hit.source.read, hit.passage.url))
        pages = dict(zip(reads, _in_parallel(list(reads.values()), self.timeout_seconds), strict=True))
        read: dict[tuple[str, str], _Hit] = {}
        for hit in hits:
            address, passage = page_of(hit.passage), hit.passage
            page = pages.get(address) if hit.source.read else None
            if isinstance(page, Passage):
                passage = replace(
                    page, title=page.title or passage.title, published=passage.published or page.published
                )
            elif page is not None:
                log.debug("Kept the snippet of %s: %s", address, page)
            read.setdefault((address, passage.text), replace(hit, passage=passage))
        return list(read.values())


def _refuse_offline(url: str) -> Passage:
    raise OutageError("No page is fetched offline. Give a copy of it as evidence.")


def _in_parallel(calls: Sequence[Callable[[], Found]], seconds: float) -> list[Found | OutageError]:
    started = [BackgroundCall(call, seconds, grace_seconds=1) for call in calls]
    late = OutageError(f"No answer came in {seconds:g} seconds. Try again later.")
    return [_or_outage(call.result) if call.ends_in_time() else late for call in started]


def _or_outage(call: Callable[[], Found]) -> Found | OutageError:
    try:
        return call()
    except OutageError as error:
        return error
