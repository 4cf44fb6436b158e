"""`check` and `show` with 10,000 verdicts in the ledger and on the embedded chain, beside 100.

`check --file` fills both state folders. Then each in turn, five times, runs `check` on a new claim with
given evidence and loopback judges that answer at once, and `show` on an old one. The figures are
ratios of the medians of the whole process's wall-clock time and peak resident size.
"""

import json
from collections.abc import Iterator
from statistics import median

from benchmarks.commands import Run
from benchmarks.figures import Figure
from benchmarks.homes import Home, claim, evidence, filled
from tests.fakes.models import FakePanel


def measure(few: int = 100, many: int = 10_000, runs: int = 5) -> Iterator[Figure]:
    homes = {count: filled(count)[0] for count in (few, many)}
    timed: dict[tuple[str, int], list[Run]] = {}
    for turn in range(runs):
        for count, home in homes.items():
            for command, run in _check_and_show(home, new=count + turn, old=count * turn // runs).items():
                timed.setdefault((command, count), []).append(run)
    for command in ("check", "show"):
        name = f"`{command}` with {many:,} verdicts, times that with {few:,}"
        small, large = (median(run.seconds for run in timed[command, count]) for count in homes)
        yield Figure(f"{name}: time", large / small, "at most", 1.3, f"{large:.2f} s against {small:.2f} s")
        small, large = (median(run.peak_mib for run in timed[command, count]) for count in homes)
        basis = f"{large:.0f} MiB against {small:.0f} MiB"
        yield Figure(f"{name}: memory", large / small, "at most", 1.3, basis)


def _check_and_show(home: Home, *, new: int, old: int) -> dict[str, Run]:
    (home.folder / "evidence.txt").write_text(evidence(new))
    with FakePanel() as panel:
        runs = {
            "check": home.run(panel, "check", claim(new), "--evidence", "evidence.txt", "--json"),
            "show": home.run(panel, "show", claim(old), "--json"),
        }
        home.ensure_settled(panel, [claim(new)])
    for command, run in runs.items():
        verdict = json.loads(run.output)
        if (verdict["answer"], len(verdict["ballots"]), verdict["settlement"]["round"]) != ("TRUE", 3, 1):
            raise RuntimeError(f"`{command}` did not give a settled TRUE with its ballots: {run.output}")
    return runs
