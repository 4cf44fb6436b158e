"""Saves what a release writes and offers: `python -m tests.released.make [--python PYTHON] [PART…]`.

Run it once for each release. PYTHON has that release installed, and is this one unless given.
It replaces the named parts of that version's folder, by default all, and leaves the rest alone.
"""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from tests.fakes.postgres import postgres_server
from tests.released.decisions import leave_decisions
from tests.released.dumps import CHAIN_KEY, save
from tests.released.finished import use_the_product
from tests.released.interface import save_interface
from tests.released.journals import calibrate, interrupt_files, start_a_turn
from tests.released.killed_worker import kill_a_worker
from tests.support import ROOT


def kill_on_postgres(python, home, side):
    with postgres_server() as new_database:
        return kill_a_worker(python, home, side, new_database())


PARTS = {
    "finished": use_the_product,
    "unfinished-files": interrupt_files,
    "decisions": leave_decisions,
    "hooks": start_a_turn,
    "calibration": calibrate,
    "interface": save_interface,
    **{
        f"killed-{side}-transaction-{database}": partial(kill, side=side)
        for database, kill in (("sqlite", kill_a_worker), ("postgres", kill_on_postgres))
        for side in ("before", "after")
    },
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, type=os.path.abspath)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"There is no part {unknown.pop()}. Choose from {', '.join(PARTS)}.")
    for name in [name for name in os.environ if name.startswith("VERIFYME_")]:
        del os.environ[name]
    for part in asked.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            version = subprocess.check_output([asked.python, "-m", "oracle", "--version"], text=True).split()[
                -1
            ]
            texts = PARTS[part](asked.python, Path(folder, "home").resolve())
        private = (folder, str(ROOT), asked.python, f"{socket.gethostname()}-", CHAIN_KEY)
        save(texts, Path(__file__).resolve().parent / f"v{version}" / part, private)


if __name__ == "__main__":
    main()
