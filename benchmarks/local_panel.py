"""The local panel on the first 100 claims of AVeriTeC, beside release 0.1.0 and beside float32.

The float32 panel is today's, with the same checkpoints in `transformers`, so only the runtime differs.
The three take turns at each claim, which spreads any other load evenly. Loading the models is not timed.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import fmean

from benchmarks.commands import FIRST_RELEASE
from benchmarks.figures import Figure
from benchmarks.float32 import TORCH_PYTHON
from tests.support import ROOT, SHARED_DATA

DRIVER = Path(__file__).with_name("timed_checks.py")
WARM_UP = json.dumps({"claim": "The lamp is lit.", "evidence": [{"text": "The lamp is burning."}]})


def measure(claims: int = 100) -> Iterator[Figure]:
    source = SHARED_DATA / "averitec.jsonl"
    if not source.is_file() or not TORCH_PYTHON.is_file():
        sys.exit(f"The local panel's benchmark needs {source}, and torch, which `make bench` installs.")
    rows = source.read_text("utf-8").splitlines()[:claims]
    commands = (
        [sys.executable, DRIVER],
        [FIRST_RELEASE.with_name("python"), DRIVER],
        [sys.executable, "-m", "benchmarks.float32", DRIVER],
    )
    with ExitStack() as stack:
        panels = [stack.enter_context(_panel(command)) for command in commands]
        _, *turns = ([_check(panel, row) for panel in panels] for row in itertools.chain([WARM_UP], rows))
    ours, released, exact = zip(*turns, strict=True)
    if any({one["answer"] for one in checks} == {"UNVERIFIABLE"} for checks in (ours, released, exact)):
        sys.exit("A panel decided no claim.")
    now, before, plain = (fmean(one["seconds"] for one in checks) for checks in (ours, released, exact))
    cpu_now, cpu_before = (fmean(one["cpu"] for one in checks) for checks in (ours, released))
    times = f"{now:.2f} s against {before:.2f} s; of CPU, {cpu_now:.2f} s against {cpu_before:.2f} s"
    yield Figure("Local panel: time a claim, over release 0.1.0", now / before, "at most", 0.85, times)
    same = sum(one["answer"] == other["answer"] for one, other in zip(ours, exact, strict=True))
    basis = f"{same} of {len(rows)}; float32 takes {plain:.2f} s a claim"
    yield Figure("Local panel: % of verdicts as in float32", 100 * same / len(rows), "at least", 95, basis)
    yield Figure("Local panel: peak memory in GB", ours[-1]["peak_gb"], "at most", 3, "the whole process")


@contextmanager
def _panel(command: list[str | Path]) -> Iterator[subprocess.Popen[str]]:
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"VERIFYME_HOME": home}
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=ROOT, env=env, stdin=pipe, stdout=pipe, text=True) as process:
            yield process


def _check(panel: subprocess.Popen[str], row: str) -> dict:
    print(row, file=panel.stdin, flush=True)
    return json.loads(panel.stdout.readline() or sys.exit("A panel stopped."))
