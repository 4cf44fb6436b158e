"""Has a release finish some ordinary work."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from tests.agents.scripts import FAIL, PASS, edit, write_transcript
from tests.fakes.models import FakePanel, vote
from tests.fakes.search import FakeSearxng, Hit
from tests.released.dumps import texts_of
from tests.samples import CLAIM, SENTENCE

BELIEF = "A barge can reach the Black Sea from Vienna."
POST = {"id": "post-1", "author": "ada", "created_at": "2026-03-01T12:00:00Z", "content": CLAIM.text}
CONFIG = """
[extract]
method = "local"

[evidence]
fetch_pages = false

[feed]
provider = "file"
path = "posts.jsonl"
every = "30m"

[trust]
tools = { shell = 600 }
"""


def use_the_product(python, home):
    """A post that is settled and answered, a second round, a belief that rests on it, and an agent's work."""
    hit = Hit(SENTENCE, url="https://example.org/danube")
    with (
        FakePanel(vote("TRUE", 90), vote("TRUE", 80), vote("FALSE", 60)) as panel,
        FakeSearxng([hit]) as search,
    ):
        Path("verifyme.toml").write_text(f"format = 1\n\n{panel.toml}{search.toml()}{CONFIG}")
        Path("posts.jsonl").write_text(json.dumps(POST) + "\n")
        script = [FAIL, "All tests pass.", edit("cart.py"), PASS, "All 5 tests pass."]
        write_transcript(Path("session.jsonl"), script, "/src/shop")
        for command in (
            ("run", "--once"),
            ("check", CLAIM.text, "--again"),
            ("belief", "add", BELIEF, "--context", "rivers", "--source", "A chart", "--source", "A pilot"),
            ("belief", "depends", BELIEF, "--on", CLAIM.text, "--inference", "deductive"),
            ("work", "check", "session.jsonl"),
            ("trust", "score"),
        ):
            env = {**os.environ, **panel.env, "VERIFYME_HOME": str(home)}
            subprocess.run([python, "-m", "oracle", *command], env=env, check=True, stdout=subprocess.DEVNULL)

    with closing(sqlite3.connect(home / "ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE runs SET worker = 'host'")
    with closing(sqlite3.connect(home / "chain" / "chain.db")) as chain:
        [(deployment,)] = chain.execute("SELECT value FROM facts WHERE name = 'deployment'")
    given = {name: Path(name).read_text("utf-8") for name in ("verifyme.toml", "posts.jsonl")}
    return texts_of(home) | given | {"deployments/1337.json": deployment}
