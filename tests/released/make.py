"""Saves a small state folder that this code made: `python -m tests.released.make`.

Run it once for each release. It replaces the folder of this version, and leaves the others alone.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from oracle import __version__
from oracle.config.settings import Settings, _keys
from tests.agents.scripts import FAIL, PASS, edit, write_transcript
from tests.fakes.models import FakePanel, vote
from tests.fakes.search import FakeSearxng, Hit
from tests.released.dumps import dump
from tests.samples import CLAIM, SENTENCE
from tests.support import run_verifyme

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


def use_the_product(home):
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
            if (ran := run_verifyme(*command, env={**panel.env, "VERIFYME_HOME": str(home)})).returncode:
                sys.exit(f"verifyme {command[0]} failed: {ran.stdout}{ran.stderr}")


def save(home, saved):
    with closing(sqlite3.connect(home / "chain" / "chain.db")) as chain, chain:
        facts = dict(chain.execute("SELECT name, value FROM facts"))
        chain.execute("DELETE FROM facts WHERE name = 'key'")
        # The deploying transaction's bytes, here and in the ledger, are most of the size, and are not read.
        chain.execute("UPDATE blocks SET tx = x'' WHERE length(tx) > 10000")
    with closing(sqlite3.connect(home / "ledger.db")) as ledger, ledger:
        ledger.execute("DELETE FROM transactions WHERE length(raw) > 10000")
        ledger.execute("UPDATE runs SET worker = 'host'")
    files = {
        "ledger.sql": dump(home / "ledger.db"),
        "chain/chain.sql": dump(home / "chain" / "chain.db"),
        "deployments/1337.json": facts["deployment"],
        "replies.jsonl": (home / "replies.jsonl").read_text("utf-8"),
        "settings.txt": "".join(f"{key}\n" for key in _keys(Settings)),
        **{name: Path(name).read_text("utf-8") for name in ("verifyme.toml", "posts.jsonl")},
        **{path.relative_to(home): path.read_text("utf-8") for path in home.glob("records/**/*.json")},
    }
    for private in (facts["key"].removeprefix("0x"), str(home.parent), home.parent.as_posix().encode().hex()):
        if any(private.lower() in text.lower() for text in files.values()):
            sys.exit("The state holds its key or this machine's paths, so it was not saved.")
    shutil.rmtree(saved, ignore_errors=True)
    for name, text in files.items():
        (saved / name).parent.mkdir(parents=True, exist_ok=True)
        (saved / name).write_bytes(text.encode())
    print(f"Saved {sum(map(len, files.values())):,} characters in {saved}.")


def main():
    for name in [name for name in os.environ if name.startswith("VERIFYME_")]:
        del os.environ[name]
    saved = Path(__file__).resolve().parent / f"v{__version__}"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        home = Path(folder, "home").resolve()
        use_the_product(home)
        save(home, saved)


if __name__ == "__main__":
    main()
