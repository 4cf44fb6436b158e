"""One whole `check` with hosted judges that answer at once, beside the same in release 0.1.0.

Each release has a state folder of its own, with an embedded chain that a first check has made. They take
turns at new claims. The figure is the ratio of the median wall-clock times, from start to exit.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.commands import FIRST_RELEASE, VERIFYME, metered
from benchmarks.figures import Figure
from benchmarks.homes import claim, evidence
from tests.fakes.models import FakePanel


def measure(runs: int = 9) -> Iterator[Figure]:
    with FakePanel() as panel, tempfile.TemporaryDirectory(prefix="verifyme-bench-") as folder:
        commands = {Path(folder, "now"): VERIFYME, Path(folder, "released"): FIRST_RELEASE}
        _, *pairs = ([_check(*one, panel, number) for one in commands.items()] for number in range(runs + 1))
    ours, released = map(median, zip(*pairs, strict=True))
    basis = f"{ours:.2f} s against {released:.2f} s"
    yield Figure("One whole `check`, over release 0.1.0", ours / released, "at most", 0.6, basis)


def _check(folder: Path, command: Path, panel: FakePanel, number: int) -> float:
    folder.mkdir(exist_ok=True)
    (folder / "verifyme.toml").write_text(panel.toml)
    (folder / "evidence.txt").write_text(evidence(number))
    env = panel.env | {"VERIFYME_HOME": str(folder / "home")}
    run = metered(
        command, "check", claim(number), "--evidence", "evidence.txt", "--json", cwd=folder, env=env
    )
    verdict = json.loads(run.output)
    if (verdict["answer"], len(verdict["ballots"]), verdict["settlement"]["round"]) != ("TRUE", 3, 1):
        raise RuntimeError(f"`check` did not give a settled TRUE with its ballots: {run.output}")
    return run.seconds
