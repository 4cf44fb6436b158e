"""`check --file` with 10,000 claims beside 1,000.

One run each, in a new state folder: a CSV with a passage of evidence in each row, `--json` and `--out`
to XLSX, the three providers' SDKs against loopback servers that answer at once, and the embedded chain.
Time is wall-clock and memory the peak resident size, both of the whole process.
"""

from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.homes import filled


def measure(few: int = 1_000, many: int = 10_000) -> Iterator[Figure]:
    (_, small), (_, large) = filled(few), filled(many)
    name = f"`check --file` with {many:,} claims, times that with {few:,}"
    basis = f"{large.seconds:.0f} s against {small.seconds:.1f} s"
    yield Figure(f"{name}: time", large.seconds / small.seconds, "at most", 11, basis)
    basis = f"{large.peak_mib:.0f} MiB against {small.peak_mib:.0f} MiB"
    yield Figure(f"{name}: memory", large.peak_mib / small.peak_mib, "at most", 1.5, basis)
