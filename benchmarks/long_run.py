"""The memory and open files of one long-lived worker after 5,000 runs, beside those after 500.

Runs follow each other at once, searches and judges are instant, and every tenth run finds a new claim.
Each run ends with a report on Telegram, which counts it. Both figures come from /proc, so this needs Linux.
"""

import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.services import Services, progress

_RUNS_A_CLAIM = 10


def measure(early: int = 500, late: int = 5000) -> Iterator[Figure]:
    posts, taken = {}, []
    with Services(instant=True) as services:
        reports = services.telegram.messages
        with services.worker(every="1ms") as worker:
            for runs in range(_RUNS_A_CLAIM, late + 1, _RUNS_A_CLAIM):
                [post_id] = posted = services.post_claims(1)
                posts |= posted
                services.wait_for(lambda: len(reports) >= runs and services.is_answered(post_id), worker)  # noqa: B023
                if runs in (early, late):
                    taken.append((len(reports), *_memory_and_files(worker.pid)))
                if runs % 500 == 0:
                    progress(f"{len(reports):,} runs, {len(posts)} claims")
        services.ensure_done(posts)
    (first, first_mib, first_files), (last, last_mib, last_files) = taken
    when = f"after {last:,} runs with {len(posts)} claims, and after {first:,}"
    basis = f"{last_mib:.0f} against {first_mib:.0f} MiB, {when}"
    yield Figure("The worker's memory, late over early", last_mib / first_mib, "at most", 1.1, basis)
    basis = f"{last_files} against {first_files}"
    yield Figure("The worker's open files, late over early", last_files / first_files, "at most", 1.1, basis)


def _memory_and_files(pid: int) -> tuple[float, int]:
    """The worker goes on meanwhile, so the files are the median of a few looks."""
    process, counts = Path("/proc", str(pid)), []
    for _ in range(15):
        counts.append(len(list((process / "fd").iterdir())))
        time.sleep(0.003)
    [resident_kib] = re.findall(r"VmRSS:\s+(\d+)", (process / "status").read_text())
    return int(resident_kib) / 1024, statistics.median_low(counts)
