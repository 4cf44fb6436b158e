"""Has a release store what people and markets add: held work, a ruling and a question."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from tests.fakes.models import FakePanel, vote
from tests.fakes.search import FakeSearxng, Hit
from tests.released.dumps import texts_of
from tests.released.finished import CONFIG, POST
from tests.samples import SENTENCE

RULED, NOTE = "The Danube is a canal.", "It is a river."
QUESTION = "Does the Danube pass through ten countries?"


def leave_decisions(python, home):
    hit = Hit(SENTENCE, url="https://example.org/danube")
    with FakePanel(vote(), vote(), vote()) as panel, FakeSearxng([hit]) as search:
        Path("verifyme.toml").write_text(
            f"{panel.toml}{search.toml()}{CONFIG}\n[approval]\nhold = 'replies'\n"
        )
        Path("posts.jsonl").write_text(json.dumps(POST) + "\n")

        def run(*command):
            env = {**os.environ, **panel.env, "VERIFYME_HOME": str(home)}
            subprocess.run([python, "-m", "oracle", *command], env=env, check=True, stdout=subprocess.DEVNULL)

        run("run", "--once")
        run("check", RULED)
        run("correct", RULED, "--answer", "FALSE", "--note", NOTE)
        for judge in panel.fakes:
            judge.script = vote("Yes")
        run("resolve", QUESTION)
    with closing(sqlite3.connect(home / "ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE runs SET worker = 'host'")
    return texts_of(home) | {name: Path(name).read_text("utf-8") for name in ("verifyme.toml", "posts.jsonl")}
