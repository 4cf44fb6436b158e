"""`scan` of a text with 2,000 claims beside one with 200, each with sources that grow with it.

One run each, in a new state folder, with the HTML report. The judges are scripted: the three providers'
SDKs talk to loopback servers that answer at once. `answers` measures the memory of the real models.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import Run
from benchmarks.figures import Figure
from benchmarks.homes import Home, claim, evidence
from tests.fakes.models import FakePanel


def measure(few: int = 200, many: int = 2_000) -> Iterator[Figure]:
    small, large = _scan(few), _scan(many)
    name = f"`scan` with {many:,} claims, times that with {few:,}: time"
    basis = f"{large.seconds:.0f} s against {small.seconds:.1f} s, and {large.peak_mib:.0f} MiB at the peak"
    yield Figure(name, large.seconds / small.seconds, "at most", 11, basis)


def _scan(claims: int) -> Run:
    numbers = range(claims // 2)
    with tempfile.TemporaryDirectory() as name, FakePanel() as panel:
        folder = Path(name)
        paragraphs = (f"{claim(number)} It was built after the flood. Is it safe?" for number in numbers)
        (folder / "text.txt").write_text("\n\n".join(paragraphs))
        (folder / "source.txt").write_text("\n\n".join(evidence(number) for number in numbers))
        run = Home(folder).run(
            panel, "scan", "text.txt", "--evidence", "source.txt", "--out", "a.html", "--json"
        )
        if len({asked.claim for asked in panel.anthropic.asked}) != claims:
            raise RuntimeError("The judges were not asked about each claim.")
    return run
