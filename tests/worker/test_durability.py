"""Real worker processes, killed, frozen and let down by every service.

CI runs a sample. For a kill at every write, and for a long run among failing services:

    WORKER_TEST_STRIDE=1 pytest tests/worker -k any_write
    WORKER_TEST_POSTS=500 pytest tests/worker -k tenth -s --timeout 1500
"""

import itertools
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from oracle.ledger.queue import items
from oracle.worker.processing import PARKED_AFTER_INTERRUPTIONS
from tests.fakes.models import Status, vote
from tests.fakes.server import Response
from tests.worker.launcher import wait_until
from tests.worker.world import intercept, is_comment, make_unreliable

KILLED = -signal.SIGKILL


def test_a_kill_before_any_write_loses_and_doubles_nothing(world):
    """Every fifth write; with WORKER_TEST_STRIDE=1, every one."""
    world.post_claims(1)
    world.run()
    for write in itertools.count(1, int(os.environ.get("WORKER_TEST_STRIDE", 5))):
        posts, transactions = world.post_claims(1), world.anvil.nonce()
        first = world.start("run", "--once", die_at=write).wait()
        if first.code == KILLED:
            world.run()
        world.assert_each_once(posts)
        assert world.anvil.nonce() == transactions + 1
        if first.code != KILLED:
            break
    print(f"the first run to survive had fewer than {write} writes")
    assert first.code == 0
    assert write > 20
    assert world.moltbook.refused == []


@pytest.mark.parametrize("effect", ["transaction", "comment", "challenge", "report"])
def test_a_kill_between_an_effect_and_its_answer_loses_and_doubles_nothing(world, effect):
    server, wanted = {
        "transaction": (world.rpc, lambda request: request.json["method"] == "eth_sendRawTransaction"),
        "comment": (world.moltbook, is_comment),
        "challenge": (world.moltbook, lambda request: request.path.endswith("/verify")),
        "report": (world.telegram, lambda request: True),
    }[effect]

    def then_kill(handle, request):
        handle(request)
        world.processes[-1].signal(signal.SIGKILL)

    intercept(server, wanted, then_kill)
    posts, question = world.post_claims(2), world.moltbook.post("@verifier which river should I read about?")
    assert world.start("run", "--once").wait().code == KILLED
    world.run()
    world.assert_each_once(posts)
    assert len(world.moltbook.replies(question)) == 1


def test_an_interrupted_workflow_is_resumed_after_its_finished_steps(world, home):
    intercept(world.judges[0], lambda request: True, lambda *_: world.processes[-1].signal(signal.SIGKILL))
    posts = world.post_claims(1)
    assert world.start("run", "--once").wait().code == KILLED
    assert [run["status"] for run in world.status()["runs"]] == ["interrupted"]
    world.run()
    world.assert_each_once(posts)
    with closing(sqlite3.connect(home / "workflows.db")) as workflows:
        assert workflows.execute("SELECT status FROM workflow_status").fetchall() == [("SUCCESS",)]
    assert [run["status"] for run in world.status()["runs"]] == ["ok", "interrupted"]


def test_a_tenth_of_all_calls_going_wrong_loses_and_doubles_nothing(world):
    """The long version: WORKER_TEST_POSTS=500."""
    count = int(os.environ.get("WORKER_TEST_POSTS", 24))
    world.feed |= {"timeout_seconds": 1, "every": "2s"}
    world.sections |= {"panel": "timeout_seconds = 4", "chain": 'rpc_timeout = "1s"'}
    world.sections["telegram"] = "timeout_seconds = 1"
    world.sections["evidence"] += "timeout_seconds = 2\ndaily_searches = 100_000"
    world.sections["worker"] = "concurrency = 16"
    posts = world.post_claims(count)
    calls = make_unreliable(world.services, 0.1, seed=3)
    worker = world.start("run")

    def is_done():
        assert worker.is_running(), worker.err
        told = "".join(world.telegram.messages)
        return len(world.moltbook.comments) >= count and all(claim in told for claim in posts.values())

    wait_until(is_done, 240 + 2 * count)
    worker.signal(signal.SIGTERM)
    assert worker.wait().code == 0
    world.assert_each_once(posts)
    print(f"{count} posts, calls: {dict(calls)}")
    assert min(calls["fails"], calls["hangs"], calls["lost"]) > count / 5
    assert world.moltbook.refused == []
    assert "unexpected error" not in worker.err


def test_three_workers_share_a_queue_though_one_is_killed_and_one_frozen(world, postgres_url, tmp_path):
    world.feed["every"] = "2s"
    world.sections |= {"ledger": f'url = "{postgres_url}"\nlease = "3s"', "worker": "concurrency = 4"}
    posts = world.post_claims(100)
    workers = [world.start("run", VERIFYME_HOME=str(tmp_path / f"machine-{number}")) for number in range(3)]
    killed, frozen, survivor = workers

    def is_at_work(worker):
        return worker.err.count(" checking ") > worker.err.count(" settled item") > 0

    wait_until(lambda: len(world.moltbook.comments) >= 10 and is_at_work(killed))
    killed.signal(signal.SIGKILL)
    wait_until(lambda: is_at_work(frozen))
    frozen.signal(signal.SIGSTOP)
    wait_until(lambda: survivor.err.count("taking over") + frozen.err.count("taking over") >= 2)
    frozen.signal(signal.SIGCONT)
    wait_until(lambda: "joining again" in frozen.err and len(world.moltbook.comments) >= 100)
    wait_until(lambda: all(claim in "".join(world.telegram.messages) for claim in posts.values()))

    survivor.signal(signal.SIGTERM)
    assert survivor.wait().code == 0
    late = world.post_claims(1)
    wait_until(lambda: len(world.moltbook.comments) > 100)
    frozen.signal(signal.SIGTERM)
    assert frozen.wait().code == 0
    world.assert_each_once(posts | late)
    assert world.status()["queue"]["settled"] == 101


def test_runs_do_not_overlap_and_sigterm_lets_the_claim_in_hand_finish(world):
    def slowly(asked):
        wait_until(lambda: "stopping" in worker.err)
        return vote()(asked)

    world.judges[0].script = slowly
    world.sections["panel"] = "timeout_seconds = 200"
    posts = world.post_claims(1)
    worker = world.start("run")
    wait_until(lambda: world.judges[0].asked)
    assert "runs do not overlap" in world.command("run", "--once", code=75).err
    assert [run["status"] for run in world.status()["runs"]] == ["running"]
    worker.signal(signal.SIGTERM)
    assert worker.wait().code == 0
    assert [world.rounds(claim) for claim in posts.values()] == [1]
    world.run()
    world.assert_each_once(posts)
    assert len(world.judges[0].asked) == 1


def test_no_secret_reaches_the_output_or_the_state_folder_at_debug_level(world, home):
    rpc_key = "f3a9c1d27be04c55a1b2c3d4e5f60718"
    world.rpc.url += f"/v3/{rpc_key}"
    secrets = [value.removeprefix("0x") for value in (*world.secrets.values(), rpc_key)]

    def echo(handle, request):
        said = f"{request.path} {dict(request.headers)}"
        return Response({"error": said, "message": said, "description": said}, 500, {"Retry-After": 0})

    world.judges[0].script = Status(401, f"Incorrect API key provided: {world.judges[0].key}")
    posts = world.post_claims(2)
    failing = [(service, lambda request: True) for service in (world.moltbook, world.search, world.rpc)]
    for service, wanted in [*failing, (world.moltbook, is_comment)]:
        intercept(service, wanted, echo, 10**6)
        intercept(world.telegram, lambda request: True, echo, 3)
        assert world.start("run", "--once", "--verbose").wait().code == 75
        del service.handle, world.telegram.handle
    world.command("run", "--once", "--verbose")
    world.assert_each_once(posts)
    world.start("doctor").wait()
    world.command("status")

    written = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    written |= {process.pid: (process.out + process.err).encode() for process in world.processes}
    written["sent"] = repr([world.telegram.messages, world.moltbook.comments]).encode()
    assert sum(b"[redacted]" in data for data in written.values()) >= 2
    assert [place for place, data in written.items() for secret in secrets if secret.encode() in data] == []


def test_a_post_that_keeps_killing_the_worker_is_parked_and_blocks_no_other(world, ledger):
    [(name, claim)] = world.post_claims(1).items()
    intercept(
        world.judges[0],
        lambda request: claim.encode() in request.body,
        lambda *_: world.processes[-1].signal(signal.SIGKILL),
        times=10**6,
    )
    assert world.start("run", "--once").wait().code == KILLED
    with ledger.write() as connection:
        connection.execute(items.update().values(interruptions=PARKED_AFTER_INTERRUPTIONS - 2))
    assert world.start("run", "--once").wait().code == KILLED
    others = world.post_claims(1)
    assert world.run(code=75)[name]["state"] == "parked"
    world.assert_each_once(others)
