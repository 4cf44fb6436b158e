"""The CRE workflow in examples/, in the test runtime of Chainlink's SDK."""

import json
import shutil
import subprocess

import pytest

from tests.peers.install import conda_programs, npm_packages
from tests.support import ROOT

EXAMPLE = ROOT / "examples" / "cre"


@pytest.fixture
def workflow(tmp_path):
    manifest = json.loads((EXAMPLE / "package.json").read_bytes())
    pins = manifest["dependencies"] | manifest["devDependencies"]
    packages = npm_packages("cre", *(f"{name}@{version}" for name, version in pins.items()))
    folder = shutil.copytree(EXAMPLE, tmp_path / "cre", ignore=shutil.ignore_patterns("node_modules"))
    (folder / "node_modules").symlink_to(packages / "node_modules")
    return folder


def output_of(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_workflow_passes_its_tests_and_the_shared_vectors(workflow):
    output = output_of(workflow, conda_programs("bun", "bun=1.3.11") / "bun", "test")
    cases = json.loads((EXAMPLE / "vectors.json").read_bytes())["cases"]
    assert [case["name"] for case in cases if f"(pass) {case['name']}" not in output] == []


def test_the_workflow_fits_the_sdks_types(workflow):
    assert output_of(workflow, "node_modules/.bin/tsc") == ""
