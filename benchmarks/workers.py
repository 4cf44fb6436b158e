"""Claims a second of four workers on one Postgres, over one worker's, when judges are what limits each.

A worker may have two requests open at each judge. All share one wallet, and Anvil has 2 s blocks. The clock
runs from when the posts appear, with every worker up, to the last reply.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.figures import Figure
from benchmarks.services import Services, progress
from oracle.ledger import Ledger
from oracle.ledger.runs import Runs

OPEN_CALLS = 2


def measure(claims_each: int = 100) -> Iterator[Figure]:
    one, four = _rate(1, claims_each), _rate(4, 4 * claims_each)
    basis = f"{four:.2f} against {one:.2f} a second"
    yield Figure("Four workers on Postgres, over one", four / one, "at least", 3.5, basis)


def _rate(count: int, claims: int) -> float:
    progress(f"{count} at work on {claims} claims")
    with Services(block_seconds=2, postgres=True) as services:
        with ExitStack() as running:
            workers = [
                running.enter_context(services.worker(open_calls=OPEN_CALLS, every="1s"))
                for _ in range(count)
            ]
            ledger = Ledger(services.folder / "home", services.ledger_url)
            running.callback(ledger.close)
            services.wait_for(lambda: _workers_seen(ledger) == count, workers[0])
            posts, started = services.post_claims(claims), time.monotonic()
            while (answered := len(services.moltbook.comments)) < claims:
                services.wait_for(lambda: len(services.moltbook.comments) > answered, workers[0])
            seconds = time.monotonic() - started
        services.ensure_done(posts)
    return claims / seconds


def _workers_seen(ledger: Ledger) -> int:
    time.sleep(0.5)
    return len({run.worker for run in Runs(ledger).latest(100)})
