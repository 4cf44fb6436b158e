"""One claim in a running worker, from its post to its reply, beside the slowest search and judge.

The worker reads the feed every 50 ms, and Anvil mines at once. After one claim to warm it, claims are posted
one at a time, at uneven moments. The figure is the median time until Moltbook has the comment.
"""

import random
import statistics
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.figures import Figure
from benchmarks.services import JUDGE_SECONDS, SEARCH_SECONDS, Services, progress


def measure(claims: int = 15) -> Iterator[Figure]:
    chance, posts, seconds = random.Random(1), {}, []
    with Services() as services:
        with services.worker(every="50ms") as worker:
            services.wait_for(lambda: services.telegram.messages, worker)
            for _ in range(1 + claims):
                time.sleep(chance.uniform(0.5, 1))
                posted_at = time.time()
                [post_id] = posted = services.post_claims(1)
                services.wait_for(partial(services.is_answered, post_id), worker)
                seconds.append(services.moltbook.comments[-1]["at"] - posted_at)
                posts |= posted
                progress(f"post to reply: {seconds[-1]:.2f} s")
        services.ensure_done(posts)
    first, *later = seconds
    median, floor = statistics.median(later), SEARCH_SECONDS + max(JUDGE_SECONDS)
    basis = f"{median:.2f} s against {floor:.2f} s; slowest {max(later):.2f} s, first {first:.2f} s"
    yield Figure("Post to reply, over slowest search + slowest judge", median / floor, "at most", 1.07, basis)
