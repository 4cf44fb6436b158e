"""`verifyme --help` beside `python -c pass`.

Both are started in turn, 41 times each after one run that fills the bytecode cache, in the same
environment. The figure is the ratio of the median wall-clock times.
"""

import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.commands import VERIFYME, metered
from benchmarks.figures import Figure


def measure(runs: int = 41) -> Iterator[Figure]:
    _, *pairs = (
        (metered(VERIFYME, "--help"), metered(sys.executable, "-c", "pass")) for _ in range(runs + 1)
    )
    if not all("Commands:" in helped.output for helped, _ in pairs):
        raise RuntimeError("The help lists no commands.")
    ours, bare = (median(run.seconds for run in column) for column in zip(*pairs, strict=True))
    basis = f"{ours * 1000:.0f} ms against {bare * 1000:.0f} ms"
    yield Figure("`verifyme --help`, times `python -c pass`", ours / bare, "at most", 15, basis)
