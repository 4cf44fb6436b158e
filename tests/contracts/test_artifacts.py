import json
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, missing_tool


@pytest.fixture
def check():
    if not (ROOT / ".tools" / "bin" / "forge").exists():
        missing_tool("forge")
    command = [sys.executable, ROOT / "scripts" / "build_artifacts.py", "--check"]
    return lambda *options: subprocess.run([*command, *options], capture_output=True, text=True, check=False)


def test_the_shipped_artifacts_match_the_source(check):
    result = check()
    assert result.returncode == 0, result.stderr


def test_a_stale_artifact_fails_the_check_and_is_left_alone(check, tmp_path):
    folder = shutil.copytree(ROOT / "oracle" / "chain" / "artifacts", tmp_path / "artifacts")
    stale = json.dumps({"abi": [], "bytecode": "0x00"})
    (folder / "Committee.json").write_text(stale)
    result = check("--folder", folder)
    assert result.returncode == 1
    assert "Stale artifacts: Committee.json." in result.stderr
    assert (folder / "Committee.json").read_text() == stale
