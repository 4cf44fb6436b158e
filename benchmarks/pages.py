"""What the explorer's pages cost as the ledger grows: `python -m benchmarks.pages [--postgres]`.

Exits 1 if any page costs over twice as much at the larger size.
"""

import argparse
import asyncio
import datetime
import itertools
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

import httpx
import sqlalchemy as sa

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.ledger import Ledger
from oracle.ledger.listing import catch_up, listing
from oracle.ledger.verdicts import records, settlements
from oracle.web.app import build_app
from oracle.web.wiring import build_site
from tests import samples
from tests.fakes.postgres import postgres_server
from tests.web.support import settlement_of

REQUESTS = 60
# Words are as unevenly common as in prose: the nth is drawn in proportion to 1/n.
WORDS = [f"w{rank}x" for rank in range(1, 50_001)]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def verdict_rows(number, chance):
    """A fifth of the verdicts are private, and thirty hold the word "needle" at either size."""
    text, quote = (" ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=count)) for count in (9, 18))
    claim = Claim(f"{text} {number}{' needle' * (number < 900 and number % 30 == 1)}.")
    passage = Passage(
        f"{quote}.", f"https://site{number % 500}.org/{number}" if number % 5 else "file:///notes"
    )
    [answer] = chance.choices(("TRUE", "FALSE", "UNVERIFIABLE"), (6, 3, 1))
    at = samples.NOON + datetime.timedelta(minutes=number)
    record = samples.record((answer,) * 3, claim, [passage], at, quote)
    settled = asdict(settlement_of(record, chain_id=1))
    shared = {"record_hash": record.record_hash, "query_hash": claim.query_hash, "claim": claim.text}
    shared |= settled["verdict"]
    own = {"is_public": passage.is_public, "judged_at": at, "data": record.data}
    return shared | own, shared | settled | {"scope": "1:0x"}


def fill(ledgers):
    """Each smaller ledger holds the first verdicts of the largest."""
    chance = random.Random(1)
    for start in range(0, max(ledgers), 1000):
        rows = list(zip(*(verdict_rows(start + n, chance) for n in range(1000)), strict=True))
        for ledger in (ledger for size, ledger in ledgers.items() if start < size):
            with ledger.write() as connection:
                for table, values in zip((records, settlements), rows, strict=True):
                    connection.execute(table.insert(), list(values))
            if ledger.is_postgres and start in (0, 9000, max(ledgers) - 1000):
                catch_up(ledger)
                # As autovacuum would, given a minute.
                with ledger.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                    connection.exec_driver_sql("VACUUM ANALYZE")


def addresses(ledger):
    catch_up(ledger)
    with ledger.read() as connection:
        public = (
            sa.select(listing.c.id, listing.c.query_hash).where(listing.c.is_public).order_by(listing.c.id)
        )
        rows = connection.execute(public).all()
    return {
        "List": ["/"],
        "List, halfway down": [f"/?before={rows[len(rows) // 2].id}"],
        "List, filtered by verdict and date": ["/?answer=UNVERIFIABLE&until=2026-03-05"],
        "Search, a word in most verdicts": ["/?q=w1x"],
        "Search, a word in 2%": ["/?q=w100x"],
        "Search, a word in 0.4%": ["/?q=w600x"],
        "Search, a word in 30 old verdicts": ["/?q=needle"],
        "Search, a common and a rare word": ["/?q=needle+w1x"],
        "Search, three words and a filter": ["/?q=w1x+w5x+w20x&answer=FALSE"],
        "Search, words that seldom meet": ["/?q=w300x+w400x+w1x"],
        "Search, no match": ["/?q=absent"],
        "Feed": ["/feed.atom"],
        "Verdict": [f"/verdicts/{row.query_hash}" for row in random.Random(2).sample(rows, REQUESTS)],
    }


def cpu_clock(ledger):
    """Seconds of CPU in this process and, on Linux, in the Postgres backend that serves it."""
    if not ledger.is_postgres:
        return time.process_time
    ledger.close()
    with ledger.read() as connection:
        backend = Path(f"/proc/{connection.scalar(sa.func.pg_backend_pid())}/schedstat")
    return lambda: time.process_time() + int(backend.read_text().split()[0]) / 1e9


async def compare(ledgers):
    """The sizes take turns, so that a busy machine slows both alike."""
    sites = []
    for ledger in ledgers.values():
        app = build_app(build_site(Settings(), Environment({"VERIFYME_HOME": str(ledger.home)}), ledger))
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
        sites.append((client, addresses(ledger), cpu_clock(ledger)))
    print(f"| Page | {' | '.join(f'ms at {size:,}' for size in ledgers)} | Ratio |\n|---|--:|--:|--:|")
    worst = 0
    for name in sites[0][1]:
        costs = [[] for _ in sites]
        for turn in range(REQUESTS):
            for spent, (client, pages, clock) in zip(costs, sites, strict=True):
                started = clock()
                (await client.get(pages[name][turn % len(pages[name])])).raise_for_status()
                spent.append(clock() - started)
        small, large = (1000 * statistics.median(spent) for spent in costs)
        worst = max(worst, large / small)
        print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.2f} |", flush=True)
    return worst


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a scratch Postgres server")
    options = parser.parse_args()
    with ExitStack() as resources:
        folder = Path(resources.enter_context(tempfile.TemporaryDirectory()))
        new_url = resources.enter_context(postgres_server()) if options.postgres else lambda: None
        ledgers = {
            size: resources.enter_context(closing(Ledger(folder / str(size), new_url())))
            for size in (10_000, 100_000)
        }
        fill(ledgers)
        return asyncio.run(compare(ledgers)) > 2


if __name__ == "__main__":
    sys.exit(main())
