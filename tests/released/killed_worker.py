"""Has a release's worker killed with a post at each stage of its work."""

import json
import time
from pathlib import Path

from tests.fakes.models import HANG, vote
from tests.released.dumps import POSTGRES_DUMP, dump_postgres, texts_of
from tests.released.services import Services

STAGES = (
    "answered",  # An earlier run finished it.
    "settled-1",  # One of these two has a reply in the feed that the ledger does not know to have arrived.
    "settled-2",  # The other's reply is stored and not sent.
    "signed",  # Its transaction is in the journal, and the kill comes before or after it is mined.
    "judged",  # Its vote is open, and in no transaction.
    "asked",  # The judges have not answered.
    "queued",  # No workflow has started.
)
CLAIMS = {stage: f"The Orava Bridge is {101 + at} metres long." for at, stage in enumerate(STAGES)}


def worker_config(postgres_url):
    feed = '[feed]\nprovider = "file"\npath = "posts.jsonl"\nmax_claims_per_run = 5\n'
    return feed + (f'[ledger]\nurl = "{postgres_url}"\n' if postgres_url else "")


def write_posts(stages):
    posts = (
        {"id": stage, "author": "ada", "created_at": f"2026-03-01T12:0{at}:00Z", "content": CLAIMS[stage]}
        for at, stage in enumerate(stages)
    )
    Path("posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))


def wait_until(condition):
    """Also leaves the worker time to store what follows from it."""
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "The worker never came this far."
        time.sleep(0.05)
    time.sleep(2)


def kill_a_worker(python, home, side, postgres_url=None):
    def has_records(count):
        return len(list(home.glob("records/*/*.json"))) == count

    def in_turn(asked):
        if asked.claim == CLAIMS["signed"]:
            wait_until(Path("stall-next-transaction").exists)
        if asked.claim == CLAIMS["judged"]:
            wait_until(Path("stalled").exists)
        return HANG if asked.claim == CLAIMS["asked"] else vote()

    with Services(home) as services:
        services.write_config(worker_config(postgres_url) + "[panel]\ntimeout_seconds = 200\n")
        services.script(in_turn)
        write_posts(STAGES[:1])
        assert services.start_release(python, "run", "--once").wait() == 0

        write_posts(STAGES)
        worker = services.start_release(python, "run", "--once", stall=side)
        wait_until(lambda: has_records(3) and (home / "replies.jsonl").read_text().count("\n") == 2)
        Path("stall-next-transaction").touch()
        wait_until(lambda: has_records(5))
        worker.kill()
        worker.wait()
    texts = texts_of(home) | {"stopped-at.txt": f"{time.time():.0f}\n"}
    return texts | ({POSTGRES_DUMP: dump_postgres(postgres_url)} if postgres_url else {})
