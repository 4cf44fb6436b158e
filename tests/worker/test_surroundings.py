"""What goes wrong around a worker: the clock, the disk, the feed's file, the chain's history."""

import json
import resource
import signal
from pathlib import Path

import psycopg
import pytest

from tests.fakes.models import Status, vote
from tests.fakes.moltbook import failure
from tests.support import json_lines
from tests.worker.launcher import wait_until
from tests.worker.world import intercept, new_claim


def test_posts_that_always_fail_while_others_pass_are_parked_after_three_attempts(world):
    posts = world.post_claims(3)
    (unjudged, poison), (unread, _), good = posts.items()
    for judge in world.judges:
        judge.script = lambda asked: Status(500, retry_after=0) if asked.claim == poison else vote()(asked)
    broken = failure(500, "Broken")
    broken.headers["Retry-After"] = 0
    intercept(world.moltbook, lambda request: request.path.endswith(unread), lambda *_: broken, 10**6)
    runs = [world.run(code=75) for _ in range(3)]
    for post in (unjudged, unread):
        assert [items[post]["state"] for items in runs] == ["waiting", "waiting", "parked"]
    assert list(world.run()) == ["run"]
    world.assert_each_once(dict([good]))


def test_posts_with_no_author_share_one_turn(world):
    posts = [
        {"id": name, "content": new_claim(), "author": by} for name, by in enumerate([None, None, "ann"])
    ]
    Path("posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    world.feed = {"provider": "file", "path": "posts.jsonl", "max_claims_per_run": 1}
    assert [list(world.run()) for _ in range(2)] == [["0", "run"], ["2", "run"]]


def test_a_renamed_feed_file_keeps_its_queue_and_another_feed_is_told_of_what_waits(world):
    def use(name, claims):
        Path(name).write_text("\n".join(json.dumps({"id": at, "text": c}) for at, c in enumerate(claims)))
        world.feed = {"provider": "file", "path": name, "replies": "replies.jsonl", "max_claims_per_run": 1}
        return " ".join(world.run()["run"]["alerts"])

    claims = [new_claim() for _ in range(4)]
    use("old.jsonl", claims)
    assert "holds the posts of file:old.jsonl" in use("new.jsonl", claims)
    assert use("new.jsonl", []) == ""
    assert "1 post waits for an answer on file:old.jsonl" in use("other.jsonl", [new_claim()])
    assert [row["post_id"] for row in json_lines(Path("replies.jsonl").read_text())] == ["0", "1", "2", "0"]


def test_a_clock_that_was_a_year_ahead_stops_no_reply_and_loses_no_fresh_post(world):
    world.feed |= {"comment_interval": "0.1s", "comments_per_day": 5, "max_age": "366d"}
    answered = world.post_claims(1)
    too_old_then = world.post_claims(1, seconds_ago=3 * 86_400)
    assert "longer ago than" in world.start("run", "--once", DAYS_AHEAD="365").wait().out
    later = world.post_claims(1)
    assert "clock was ahead" in world.run()["run"]["alerts"][0]
    world.assert_each_once(answered | too_old_then | later)


def test_a_full_disk_sends_one_alert_and_no_traceback_and_loses_nothing(world):
    def fill_the_disk(asked):
        # No file can then grow past this, and the databases are larger already.
        resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (30_000, resource.RLIM_INFINITY))
        world.judges[0].script = vote()
        return vote()(asked)

    world.feed["every"], world.judges[0].script = "1s", fill_the_disk
    posts = world.post_claims(1)
    worker = world.start("run")
    wait_until(lambda: worker.err.count("joining again") >= 2 or not worker.is_running())
    assert sum("alert: The worker cannot go on" in text for text in world.telegram.messages) == 1
    assert "disk is full" in "".join(world.telegram.messages)
    resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_until(lambda: all(claim in "".join(world.telegram.messages) for claim in posts.values()))
    wait_until(lambda: world.moltbook.comments)
    worker.signal(signal.SIGTERM)
    assert worker.wait().code == 0
    assert "Traceback" not in worker.err
    world.assert_each_once(posts)


def test_a_default_worker_takes_under_a_tenth_of_a_stock_postgres(world, postgres_url):
    world.sections["ledger"] = f'url = "{postgres_url}"'
    posts, counts = world.post_claims(20), []
    others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
    worker = world.start("run", "--once")
    with psycopg.connect(postgres_url, autocommit=True) as watcher:
        wait_until(lambda: counts.append(watcher.execute(others).fetchone()[0]) or not worker.is_running())
    world.assert_each_once(posts)
    # Three of the 100 are reserved.
    assert 0 < max(counts) <= 9


def test_verdicts_that_a_reorganisation_removed_are_settled_again_by_their_old_transactions(world):
    fork, checked = world.anvil.rpc("evm_snapshot"), new_claim()
    [(post, claim)] = world.post_claims(1).items()
    cited = world.run()[post]["settlement"]["tx_hash"]
    world.command("check", checked)
    world.anvil.rpc("evm_revert", fork)
    world.anvil.mine(5)
    assert "A reorganisation" in world.run()["run"]["alerts"][0]
    world.assert_each_once({post: claim})
    assert world.anvil.rpc("eth_getTransactionReceipt", cited)["status"] == "0x1"
    assert (world.rounds(checked), len(world.judges[0].asked)) == (1, 2)
    assert list(world.run()) == ["run"]


@pytest.mark.parametrize(("answer", "comments"), [("FALSE", 2), ("TRUE", 1)])
def test_a_reply_is_corrected_if_a_reorganisation_changes_its_answer(world, tmp_path, answer, comments):
    fork = world.anvil.rpc("evm_snapshot")
    [(post, claim)] = world.post_claims(1).items()
    world.run()
    world.anvil.rpc("evm_revert", fork)
    world.anvil.mine(2)
    for judge in world.judges:
        judge.script = vote(answer)
    assert world.start("check", claim, VERIFYME_HOME=str(tmp_path / "elsewhere")).wait().code == 0
    items = world.run()
    assert "A reorganisation" in items["run"]["alerts"][0]
    assert (items[post]["answer"], len(world.moltbook.comments)) == (answer, comments)
    assert ("my earlier reply said TRUE" in world.moltbook.comments[-1]["content"]) == (answer == "FALSE")
