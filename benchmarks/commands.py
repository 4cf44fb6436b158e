"""Runs the real command in a child process, and takes its time and its peak memory."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

VERIFYME = Path(sysconfig.get_path("scripts")) / "verifyme"
# `make bench` installs it.
FIRST_RELEASE = Path(__file__).parents[1] / ".tools/first-release/bin/verifyme"

# A child's peak memory starts at its parent's, so a small process stands between the two.
_METER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    output: str


def metered(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """It must end well. Python caches bytecode, as it does for any installed program."""
    skipped = ("VERIFYME_", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(skipped)}
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    done = subprocess.run(meter, cwd=cwd, env={**inherited, **(env or {})}, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} ended with {done.returncode}:\n{done.stderr[-2000:]}")
    seconds, peak = map(float, done.stderr.split()[-2:])
    return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)
