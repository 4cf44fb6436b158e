"""The worker's time for many posts when 30% of all outside calls go wrong, over its time when none does.

A call that goes wrong fails, is never answered, or is carried out with its answer lost, each as often.
Both runs have the same short timeouts. For another count of posts: python -m benchmarks.flaky 200
"""

import os
import sys
import time
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.services import Services, progress
from tests.fakes.rpc import RpcProxy
from tests.worker.world import make_unreliable

FAILING = 0.3
_TIMEOUTS = {"feed": 1, "telegram": 1, "chain": 1, "evidence": 2, "panel": 6}


def measure(posts: int = 2000) -> Iterator[Figure]:
    smooth, _ = _time_worker(posts, 0)
    flaky, costs = _time_worker(posts, FAILING)
    basis = f"{flaky:.0f} s against {smooth:.0f} s for {posts:,} posts; {costs}"
    yield Figure("Time with 30% of calls going wrong, over none", flaky / smooth, "at most", 5, basis)


def _time_worker(count: int, rate: float) -> tuple[float, str]:
    with Services(block_seconds=2) as services, RpcProxy(services.anvil.url) as node:
        posts = services.post_claims(count)
        outside = [services.moltbook, services.telegram, services.search, *services.panel.fakes, node]
        calls, started = make_unreliable(outside, rate, seed=1), time.monotonic()
        with services.worker(rpc_url=node.url, timeouts=_TIMEOUTS, every="2s") as worker:
            while (answered := len(services.moltbook.comments)) < count:
                services.wait_for(lambda: len(services.moltbook.comments) > answered, worker)
            seconds = time.monotonic() - started
        services.ensure_answered_once(posts)
        unshown = sum(comment["verification_status"] != "verified" for comment in services.moltbook.comments)
    costs = f"{calls.total() - calls['works']:,} of {calls.total():,} calls, {unshown} challenges lost"
    progress(f"{rate:.0%} going wrong: {seconds:.0f} s, {costs}, load {os.getloadavg()[0]:.1f}")
    return seconds, costs


if __name__ == "__main__":
    for figure in measure(*map(int, sys.argv[1:])):
        print(f"{figure.name}: {figure.value:.2f} ({figure.basis})")
        sys.exit(not figure.holds)
