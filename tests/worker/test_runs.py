"""What a run does with posts, through the real command."""

import json
from pathlib import Path

import pytest

from oracle.core.claim import Claim
from oracle.evidence.queries import queries_for
from oracle.ledger.queue import Queue
from oracle.web.submissions import Submissions
from tests.fakes.anvil import ADDRESSES, KEYS
from tests.fakes.models import Status, vote
from tests.fakes.moltbook import failure
from tests.fakes.rpc import hang
from tests.support import json_lines
from tests.worker.launcher import wait_until
from tests.worker.world import intercept, new_claim


def test_a_run_answers_each_kind_of_post_and_the_next_run_does_nothing(world):
    moltbook, claim = world.moltbook, new_claim()
    skipped = {
        moltbook.post(new_claim(), moltbook.name): "our own",
        moltbook.post(new_claim(), seconds_ago=90_000): "max_age",
        moltbook.post(new_claim(), is_locked=True): "locked",
        moltbook.post(new_claim(), is_deleted=True): "deleted",
    }
    opinion = moltbook.post("I think Saturn is the most beautiful planet by far.")
    addressed = moltbook.post(f"@{moltbook.name} I think Jupiter is the most beautiful planet by far.")
    long = moltbook.post("Hello everyone! " * 40 + claim)
    items = world.run()

    assert all(why in items[post]["why"] and not moltbook.replies(post) for post, why in skipped.items())
    assert (items[opinion]["state"], moltbook.replies(opinion)) == ("no_claim", [])
    assert "Jupiter" in moltbook.replies(addressed)[0]
    world.assert_each_once({long: claim})
    assert "3/3 agreed" in moltbook.replies(long)[0]
    assert items[long]["settlement"]["tx_hash"] in moltbook.replies(long)[0]
    assert [asked.claim for asked in world.judges[0].asked] == [claim]
    assert items["run"]["cost"]["tokens"] == 3000
    assert "3,000 tokens" in world.telegram.messages[0]

    assert list(world.run()) == ["run"]
    assert "Nothing new" in world.telegram.messages[1]
    world.sections["telegram"] = "report_idle_runs = false"
    world.run()
    assert (len(world.telegram.messages), len(moltbook.comments)) == (2, 2)


def test_each_run_takes_one_claim_oldest_first_and_authors_take_turns(world):
    del world.feed["max_claims_per_run"]
    world.moltbook.post("Which river should I read about next?", "flooder", seconds_ago=950)
    flood = [world.moltbook.post(new_claim(), "flooder", seconds_ago=900 - at) for at in range(3)]
    quiet = world.moltbook.post(new_claim(), "quiet", seconds_ago=10)
    flood_first = world.moltbook.post(new_claim(), "flooder", seconds_ago=990)
    settled = [[post for post, item in world.run().items() if item.get("settlement")] for _ in range(3)]
    assert settled == [[flood_first], [quiet], [flood[0]]]


def test_verdicts_that_are_ready_together_share_a_transaction_and_a_claim_is_judged_once(world):
    def together(asked):
        wait_until(lambda: len(world.judges[0].asked) >= 2)
        return vote()(asked)

    world.judges[0].script = together
    posts, transactions = world.post_claims(8), world.anvil.nonce()
    claim = next(iter(posts.values()))
    posts[world.moltbook.post(claim, "echo")] = claim
    world.run()
    world.assert_each_once(posts)
    assert world.anvil.nonce() - transactions < 8
    assert len(world.judges[0].asked) == 8
    assert world.moltbook.refused == []


def test_a_claim_in_flight_or_settled_costs_no_second_search_judge_call_or_transaction(world, ledger):
    def cost():
        return (
            len(world.search.requests),
            [len(judge.requests) for judge in world.judges],
            world.anvil.nonce(),
        )

    def once_all_are_in_hand(asked):
        wait_until(lambda: all(Queue(ledger).get(key).workflow_id for key in keys))
        return vote()(asked)

    # With the cache, a second search would go unseen.
    world.sections["evidence"] += "cache_lifetime = 0"
    world.judges[0].script = once_all_are_in_hand
    claim, submissions, nonce = new_claim(), Submissions(ledger, 10, 10), world.anvil.nonce()
    for _ in ("in flight", "settled"):
        posts = {world.moltbook.post(claim, author): claim for author in ("ann", "bob")}
        keys = [f"api/{submissions.submit(claim)}" for _ in range(2)] + [f"moltbook/{post}" for post in posts]
        items = world.run()
        assert [item["settlement"]["round"] for name, item in items.items() if name != "run"] == [1] * 4
        world.assert_each_once(posts)
        assert cost() == (len(queries_for(Claim(claim))), [1, 1, 1], nonce + 1)


def test_an_outage_spends_no_attempt_and_alerts_once(world):
    world.sections["worker"] = "max_attempts = 1"
    for judge in world.judges[:2]:
        judge.script = Status(503, retry_after=0)
    posts = world.post_claims(1)
    for _ in range(2):
        assert world.run(code=75)["run"]["status"] == "error"
    assert [world.rounds(claim) for claim in posts.values()] == [0]
    assert sum("alert: The judge" in message for message in world.telegram.messages) == 2
    world.judges[0].script = vote()
    world.run()
    world.assert_each_once(posts)


def test_a_node_that_is_down_from_the_start_is_reported_and_loses_no_post(world):
    world.sections["chain"], handle = 'rpc_timeout = "0.2s"', world.rpc.handle
    world.rpc.handle = lambda request: failure(503, "Down")
    posts = world.post_claims(1)
    assert "RPC server" in world.run(code=75)["run"]["errors"][0]
    assert any("VerifyMe run: error" in message for message in world.telegram.messages)
    world.sections["chain"], world.rpc.handle = "", handle
    world.run()
    world.assert_each_once(posts)


def test_a_post_that_always_fails_is_parked_blocks_no_other_and_can_be_retried(world):
    world.feed["max_claims_per_run"], world.sections["worker"] = 1, "max_attempts = 2"
    bad, good = world.post_claims(1, seconds_ago=60), world.post_claims(1)
    [name] = bad
    intercept(
        world.moltbook, lambda request: request.path.endswith(name), lambda *_: failure(400, "Odd post"), 2
    )
    world.run(code=75)
    world.assert_each_once(good)
    assert world.run(code=75)[name]["state"] == "parked"
    assert list(world.run()) == ["run"]
    assert f"{name}: Moltbook refused with 400: Odd post." in world.command("status").out
    assert "Nothing is parked under" in world.command("retry", "unknown", code=2).err
    world.command("retry", name)
    world.run()
    world.assert_each_once(bad)


def test_a_spent_token_cap_or_an_empty_wallet_keeps_the_claim_and_asks_no_judge(world):
    world.sections["worker"] = "daily_tokens = 0"
    posts = world.post_claims(1)
    assert "worker.daily_tokens" in world.run(code=75)["run"]["errors"][0]
    del world.sections["worker"]
    balance = world.anvil.rpc("eth_getBalance", ADDRESSES[0], "latest")
    world.anvil.rpc("anvil_setBalance", ADDRESSES[0], "0x0")
    try:
        assert "Low balance" in world.run(code=75)["run"]["alerts"][0]
        assert world.run(code=75)["run"]["alerts"] == []
    finally:
        world.anvil.rpc("anvil_setBalance", ADDRESSES[0], balance)
    assert world.judges[0].asked == []
    world.run()
    world.assert_each_once(posts)


def test_a_chain_call_that_times_out_is_made_again_within_the_run(world):
    world.sections["chain"] = 'rpc_timeout = "2s"'
    world.rpc.on("eth_estimateGas", hang)
    posts = world.post_claims(1)
    assert [item["reused"] for item in world.run().values() if "reused" in item] == [False]
    world.assert_each_once(posts)
    assert len(world.judges[0].asked) == 1


def test_a_post_that_waits_for_a_quorum_spends_no_attempt_and_is_answered_with_the_tally(world, tmp_path):
    world.deployment, world.sections["worker"] = tmp_path / "two.json", "max_attempts = 1"
    world.command("deploy", "--operator", ADDRESSES[0], "--operator", ADDRESSES[1])
    posts = world.post_claims(1)
    [(name, claim)] = posts.items()
    assert world.run(code=75)[name]["state"] == "pending"
    assert list(world.run(code=75)) == ["run"]
    other = world.start("check", claim, VERIFYME_PRIVATE_KEY=KEYS[1], VERIFYME_HOME=str(tmp_path / "other"))
    assert other.wait().code == 0, other.err
    world.run()
    world.assert_each_once(posts)
    assert "Committee: 2 operators" in world.moltbook.replies(name)[0]
    assert len(world.judges[0].asked) == 2


def test_telegram_being_down_fails_nothing_and_loses_nothing(world):
    posts, world.telegram.down = world.post_claims(1), True
    world.run()
    world.telegram.down = False
    world.run()
    world.assert_each_once(posts)


def test_a_dry_run_publishes_nothing_and_marks_nothing_as_handled(world):
    posts, transactions = world.post_claims(1), world.anvil.nonce()
    assert "VerifyMe verdict: TRUE" in world.command("run", "--dry-run").out
    assert (world.moltbook.comments, world.telegram.messages, world.anvil.nonce()) == ([], [], transactions)
    world.run()
    world.assert_each_once(posts)


def test_with_no_feed_a_running_worker_settles_a_submitted_claim(world, ledger):
    world.feed, claim = None, new_claim()
    world.sections["worker"] = 'log_format = "json"'
    worker = world.start("run")
    wait_until(lambda: "run finished" in worker.err)
    assert Queue(ledger).submit("ticket-1", Claim(claim))
    assert not Queue(ledger).submit("ticket-1", Claim(claim))
    wait_until(lambda: Queue(ledger).get("ticket-1").state == "settled" and "ticket-1" in worker.err)
    assert world.rounds(claim) == 1
    assert json_lines(worker.err)[-1].items() >= {"event": "settled", "item": "ticket-1"}.items()


def test_a_file_feed_gets_each_reply_once_and_the_console_shows_every_post(world):
    claim = new_claim()
    rows = [{"id": 1, "text": claim}, {"id": 2, "text": "[red]Hi\x1b[2J", "author": "Me"}]
    Path("posts.jsonl").write_text("\n".join([*map(json.dumps, rows), "oops"]))
    world.feed = {"provider": "file", "path": "posts.jsonl", "replies": "replies.jsonl", "agent_name": "me"}
    shown = world.command("run", "--once").out
    world.run()
    [reply] = json_lines(Path("replies.jsonl").read_text())
    assert (reply["post_id"], claim in reply["content"]) == ("1", True)
    for part in ("Verdict   TRUE", "Skipped   It is our own post.", "[red]Hi", "Line 3 of posts.jsonl"):
        assert part in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("variable", ["MOLTBOOK_API_KEY", "TELEGRAM_BOT_TOKEN"])
def test_a_missing_secret_is_named_in_one_line(world, variable):
    del world.secrets[variable]
    [line] = world.command("run", "--once", code=2).err.splitlines()
    assert variable in line
