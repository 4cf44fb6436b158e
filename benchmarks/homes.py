"""State folders that `check --file` has filled with verdicts. Each size is made once in a process."""

import atexit
import csv
import json
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import openpyxl

from benchmarks.commands import VERIFYME, Run, metered
from oracle.chain.reader import ChainReader
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.wiring.chain import read_chain
from tests.fakes.models import FakePanel


def claim(number: int) -> str:
    return f"Bridge {number} is {100 + number} metres long."


def evidence(number: int) -> str:
    return (
        f"Surveyors found that bridge {number} is {100 + number} metres long. It was built after the flood."
    )


@dataclass(frozen=True)
class Home:
    folder: Path

    def run(self, panel: FakePanel, *arguments: str) -> Run:
        """The command, with default settings but for the judges' addresses."""
        (self.folder / "verifyme.toml").write_text(panel.toml)
        return metered(VERIFYME, *arguments, cwd=self.folder, env=panel.env | self._env)

    def ensure_settled(self, panel: FakePanel, claims: list[str]) -> None:
        """Each claim was put once to each judge, and the chain has one round of it."""
        if any(Counter(asked.claim for asked in fake.asked) != Counter(claims) for fake in panel.fakes):
            raise RuntimeError("A judge was not asked each claim exactly once.")
        with closing(read_chain(Settings(), Environment(self._env))) as chain:
            for text in claims:
                if not isinstance(chain, ChainReader) or chain.latest_round(Claim(text).query_hash) != 1:
                    raise RuntimeError(f"“{text}” does not stand in round 1 on the chain.")

    @property
    def _env(self) -> dict[str, str]:
        return {"VERIFYME_HOME": str(self.folder / "home")}


@cache
def filled(count: int) -> tuple[Home, Run]:
    """A new home with this many verdicts, and the run that made them."""
    print(f"Checking a file of {count:,} claims", file=sys.stderr)
    home, claims = Home(Path(tempfile.mkdtemp(prefix="verifyme-bench-"))), list(map(claim, range(count)))
    atexit.register(shutil.rmtree, home.folder)
    with (home.folder / "claims.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("claim", "evidence"), *((claim(n), evidence(n)) for n in range(count))])
    with FakePanel() as panel:
        run = home.run(panel, "check", "--file", "claims.csv", "--out", "results.xlsx", "--json")
        home.ensure_settled(panel, claims)
    printed = [(row["claim"], row["answer"]) for row in map(json.loads, run.output.splitlines())]
    with closing(openpyxl.load_workbook(home.folder / "results.xlsx", read_only=True)) as book:
        written = [(row[0], row[2]) for row in book.worksheets[0].iter_rows(min_row=2, values_only=True)]
    if not printed == written == [(text, "TRUE") for text in claims]:
        raise RuntimeError("The results are not one TRUE for each claim, in the file's order.")
    return home, Run(run.seconds, run.peak_mib, "")
