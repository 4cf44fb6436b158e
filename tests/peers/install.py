"""Installs the third-party programs that these checks run against, each once, in a folder under .tools/."""

import fcntl
import shutil
import subprocess
from pathlib import Path

import pytest

PEERS = Path(__file__).resolve().parents[2] / ".tools" / "peers"


def npm_packages(name, *packages, scripts=False):
    """Return a folder whose node_modules holds `packages`, each given as `name@version`.

    Their install scripts run only with `scripts`, which native modules need.
    """
    folder = PEERS / name
    options = ["--no-audit", "--no-fund", "--no-package-lock", "--save-exact", "--loglevel=error"]
    ignore_scripts = f"--ignore-scripts={str(not scripts).lower()}"
    return _install(folder, ["npm", "install", "--prefix", ".", ignore_scripts, *options, *packages])


def conda_programs(name, *packages):
    """Return the folder that holds the programs of conda-forge's `packages`, each given as `name=version`."""
    folder = PEERS / name
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    return (
        _install(folder, ["micromamba", "create", "--prefix", "./env", *options, *packages]) / "env" / "bin"
    )


def _install(folder, command):
    PEERS.mkdir(parents=True, exist_ok=True)
    stamp, wanted = folder / "installed.txt", " ".join(command)
    with (PEERS / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == wanted:
            return folder
        if not shutil.which(command[0]):
            pytest.fail(f"This check installs {folder.name} with {command[0]}. Put that on the PATH.")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            pytest.fail(f"`{wanted}` failed:\n{done.stdout}{done.stderr}")
        stamp.write_text(wanted)
    return folder
