from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from oracle.core.claim import Claim
from oracle.ledger import Ledger
from oracle.ledger.search_cache import SearchCache, search_cache
from oracle.ledger.spend import Spend, spent_today
from tests.evidence.support import DANUBE, FACT, researcher, texts
from tests.fakes.search import FakeBrave, FakeWikipedia, Hit
from tests.fakes.server import Response

CORRECTION = "The Danube flows through nine countries."


@pytest.fixture
def ledger(home):
    opened = Ledger(home)
    yield opened
    opened.close()


@pytest.fixture
def brave():
    with FakeBrave([Hit(FACT)]) as fake:
        yield fake


def age(ledger, hours):
    with ledger.write() as connection:
        moment = connection.execute(search_cache.select()).first().stored_at
        connection.execute(search_cache.update().values(stored_at=moment - timedelta(hours=hours)))


def test_a_repeated_search_is_neither_sent_nor_counted(ledger, brave):
    first = researcher(brave, ledger=ledger).gather(DANUBE)
    assert researcher(brave, ledger=ledger).gather(DANUBE) == first
    assert len(brave.requests) == spent_today(ledger, Spend.SEARCHES) == len(first.searches)


def test_an_article_is_read_once(ledger):
    with FakeWikipedia([Hit(f"A river.\n== Course ==\n{FACT}", title="Danube")]) as wikipedia:
        for _ in range(2):
            assert FACT in texts(researcher(wikipedia, ledger=ledger, fetch_pages=True).gather(DANUBE))[0]
    assert sum("titles" in request.query for request in wikipedia.requests) == 1


def test_fresh_passes_over_the_cache_and_renews_it(ledger, brave):
    researcher(brave, ledger=ledger).gather(DANUBE)
    brave.hits = [Hit(CORRECTION)]
    assert texts(researcher(brave, ledger=ledger, fresh=True).gather(DANUBE)) == [CORRECTION]
    brave.down = True
    assert texts(researcher(brave, ledger=ledger).gather(DANUBE)) == [CORRECTION]


def test_old_entries_are_not_used_and_are_pruned(ledger, brave):
    cache = SearchCache(ledger, timedelta(hours=6))
    asked = researcher(brave, ledger=ledger).gather(DANUBE).searches
    assert cache.prune() == 0
    age(ledger, hours=7)
    brave.hits = []
    assert texts(researcher(brave, ledger=ledger).gather(DANUBE)) == []
    assert cache.prune() == len(asked)


def test_a_lifetime_of_nothing_stores_nothing(ledger, brave):
    assert texts(researcher(brave, ledger=ledger, cache_lifetime="0s").gather(DANUBE)) == [FACT]
    with ledger.read() as connection:
        assert connection.execute(search_cache.select()).all() == []


def test_a_failure_is_not_cached(ledger, brave):
    brave.script = [Response("no", 400)] * 3
    assert researcher(brave, ledger=ledger).gather(DANUBE).every_search_failed
    assert texts(researcher(brave, ledger=ledger).gather(DANUBE)) == [FACT]


def test_the_daily_cap_holds_across_threads_and_a_spent_one_is_an_outage(ledger, brave):
    asking = researcher(brave, ledger=ledger, daily_searches=5)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(asking.gather, [Claim(f"The river{n} has ten bridges.") for n in range(4)]))
    assert len(brave.requests) == spent_today(ledger, Spend.SEARCHES) == 5
    evidence = asking.gather(DANUBE)
    assert evidence.every_search_failed
    assert "evidence.daily_searches" in evidence.searches[0].error
