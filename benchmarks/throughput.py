"""Claims a second through the durable worker, beside the plain design in baseline.py.

Both use the same services and the same Anvil, with 2 s blocks. The worker is one `verifyme run --once` with
default settings, timed from its start to its exit. The baseline's clock starts after its imports and
a first claim.
"""

import resource
import time
from collections.abc import Iterator

from benchmarks.baseline import Baseline
from benchmarks.figures import Figure
from benchmarks.services import Services, progress


def measure(claims: int = 1000, baseline_claims: int = 30) -> Iterator[Figure]:
    with Services(block_seconds=2) as services:
        # The worker goes first, as it would also answer the posts of the baseline.
        rate, costs = _time_worker(services, claims)
        plain_rate = _time_baseline(services, baseline_claims)
    basis = f"{rate:.1f} against {plain_rate:.3f} a second; {costs}"
    yield Figure("Claims a second, over the plain design", rate / plain_rate, "at least", 80, basis)
    with Services(block_seconds=2, postgres=True) as services:
        rate, costs = _time_worker(services, claims)
    yield Figure("The same on Postgres", rate / plain_rate, "at least", 40, f"{rate:.1f} a second; {costs}")


def _time_worker(services: Services, claims: int) -> tuple[float, str]:
    progress(f"the worker takes {claims:,} claims")
    posts, nonce = services.post_claims(claims), services.anvil.nonce()
    started, used = time.monotonic(), _processor_seconds()
    with services.worker("--once") as worker:
        worker.wait()
    seconds, used = time.monotonic() - started, _processor_seconds() - used
    services.ensure_done(posts)
    transactions = services.anvil.nonce() - nonce
    costs = f"{seconds:.0f} s, {transactions} transactions, {used / claims * 1000:.0f} ms of CPU a claim"
    progress(costs)
    return claims / seconds, costs


def _time_baseline(services: Services, claims: int) -> float:
    progress(f"the baseline takes {claims} claims")
    with Baseline(services) as baseline:
        baseline.answer(services.post_claims(1))
        posts, started = services.post_claims(claims), time.monotonic()
        baseline.answer(posts)
        seconds = time.monotonic() - started
    services.ensure_done(posts)
    return claims / seconds


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
