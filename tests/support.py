"""What tests of every area share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
VERIFYME = [sys.executable, "-m", "oracle"]


def missing_tool(what):
    """Skip on a developer's machine; fail in CI, where every tool must be there."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def shared_rows(name):
    """The rows of an evaluation set, which is not part of the repository."""
    path = SHARED_DATA / name
    if not path.exists():
        pytest.skip(f"the data set {name} is not beside the checkout")
    return json_lines(path.read_text())


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def run_verifyme(*arguments, env=None, **options):
    """Run the real command in a new process. The `verifyme` fixture is quicker."""
    return subprocess.run(
        [*VERIFYME, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        check=False,
        **options,
    )
