"""The platform's rules on comments, through the real command."""

import signal
import threading

import pytest

from tests.fakes.models import vote
from tests.fakes.moltbook import failure, puzzle, stamp
from tests.worker.launcher import wait_until
from tests.worker.world import intercept, is_comment


def test_the_cooldown_and_the_daily_limit_hold_across_restarts(world):
    world.moltbook.cooldown_seconds, world.moltbook.per_day = 2, 3
    world.feed |= {"comment_interval": "2s", "comments_per_day": 3}
    for count in (2, 2, 0):
        world.post_claims(count)
        world.run()
    assert sum("alert: Replies wait: 3 were sent" in message for message in world.telegram.messages) == 1
    assert (len(world.moltbook.comments), world.moltbook.refused) == (3, [])
    assert world.status()["replies"]["queued"] == 1
    world.moltbook.per_day = world.feed["comments_per_day"] = 4
    assert world.run()["run"]["summary"] == "1 delayed reply sent"
    assert "1 delayed reply sent" in world.telegram.messages[-1]


def test_no_interval_lifts_the_daily_limit_too_unless_one_is_given(world):
    world.moltbook.age_seconds = 60
    posts = world.post_claims(21)
    world.run()
    world.assert_each_once(posts)
    world.feed["comments_per_day"] = 21
    [held] = world.post_claims(1)
    assert world.run()[held]["reply"]["state"] == "queued"


@pytest.mark.parametrize("trouble", ["kill", "challenges"])
def test_replies_that_go_side_by_side_are_sent_once_and_keep_clear_of_a_suspension(world, trouble):
    moltbook, together = world.moltbook, threading.Barrier(4, timeout=60)

    def once_all_are_stored(handle, request):
        wait_until(lambda: world.processes[-1].err.count(" settled item") == len(posts))
        return handle(request)

    def side_by_side(handle, request):
        if trouble == "challenges":
            moltbook.set_challenge = lambda chance: (puzzle(chance)[0], "never right")
        together.wait()
        response = handle(request)
        together.wait()
        if trouble == "kill":
            world.processes[-1].signal(signal.SIGKILL)
        return response

    posts = world.post_claims(19)
    intercept(moltbook, is_comment, once_all_are_stored)
    intercept(moltbook, lambda request: is_comment(request) and len(moltbook.comments) == 12, side_by_side, 4)
    world.start("run", "--once").wait()
    world.run()
    assert not together.broken
    assert moltbook.refused == []
    if trouble == "kill":
        world.assert_each_once(posts)
    else:
        assert [comment["verification_status"] for comment in moltbook.comments[11:]] == ["verified"] + [
            "failed"
        ] * 5


def test_a_rate_limit_that_we_did_not_know_of_is_waited_out(world):
    world.moltbook.cooldown_seconds = 1
    posts = world.post_claims(2)
    world.run()
    world.assert_each_once(posts)
    assert len(world.moltbook.refused) <= 1


def test_failing_challenges_stop_replies_well_before_a_suspension_until_the_operator_resumes(world):
    world.moltbook.set_challenge = lambda chance: ("A riddle with no numbers", "1.00")
    posts = world.post_claims(7)
    assert "5 verification challenges failed" in world.run()["run"]["alerts"][0]
    world.run()
    assert len(world.moltbook.comments) == 5
    assert [world.rounds(claim) for claim in posts.values()] == [1] * 7
    world.moltbook.set_challenge = puzzle
    world.command("retry", "--replies")
    world.run()
    world.assert_each_once(posts)


def test_a_judge_reads_an_unclear_challenge_and_a_failed_one_is_reported_as_such(world):
    world.moltbook.set_challenge = lambda chance: ("It has thirty newtons, and drag takes off four.", "26.00")
    [failed] = world.post_claims(1)
    reply = world.run()[failed]["reply"]
    assert (reply["state"], "failed its verification challenge" in reply["why"]) == ("hidden", True)
    assert "challenge" in world.telegram.messages[-1]

    world.judges[0].script = {"first": 30, "operation": "-", "second": 4}
    passed = world.moltbook.post(f"@{world.moltbook.name} what is your favourite lake?")
    assert world.run()[passed]["reply"]["state"] == "sent"


def test_a_suspension_pauses_replies_and_not_settlement(world):
    world.moltbook.suspended_until = stamp(-3600)
    posts = {}
    for _ in range(2):
        posts |= world.post_claims(1)
        world.run()
    assert [world.rounds(claim) for claim in posts.values()] == [1, 1]
    assert len(world.moltbook.refused) == 1
    assert sum("alert: Moltbook has suspended" in message for message in world.telegram.messages) == 1
    world.moltbook.suspended_until = None
    world.command("retry", "--replies")
    world.run()
    world.assert_each_once(posts)


def test_a_reply_that_is_always_refused_is_parked_and_blocks_no_other(world):
    world.sections["worker"] = "max_attempts = 1\nconcurrency = 1"
    bad, good = world.post_claims(1, seconds_ago=60), world.post_claims(1)
    [name] = bad
    intercept(
        world.moltbook, lambda asked: is_comment(asked) and name in asked.path, lambda *_: failure(400, "No")
    )
    world.run(code=75)
    world.assert_each_once(good)
    assert world.status()["parked"] == [
        {"key": f"moltbook/{name}", "reason": "Moltbook refused with 400: No."}
    ]
    world.command("retry", "--all")
    world.run()
    world.assert_each_once(bad)


def test_a_later_round_that_changes_the_verdict_is_posted_under_the_reply(world, tmp_path):
    [(post, claim)] = world.post_claims(1).items()
    world.run()
    world.command("check", claim, "--again")
    world.moltbook.comments[0]["is_spam"] = True
    assert "hidden as spam" in world.run()["run"]["alerts"][0]
    assert len(world.moltbook.comments) == 1

    for judge in world.judges:
        judge.script = vote("FALSE")
    assert world.start("check", claim, "--again", VERIFYME_HOME=str(tmp_path / "elsewhere")).wait().code == 0
    assert world.run()[post]["state"] == "corrected"
    assert list(world.run()) == ["run"]
    first, correction = world.moltbook.comments
    assert correction["parent_id"] == first["id"]
    assert correction["content"].startswith("VerifyMe verdict: FALSE")
    assert "my earlier reply said TRUE" in correction["content"]


def test_explanations_are_never_alike_are_capped_and_can_be_kept_for_those_who_ask(world):
    moltbook = world.moltbook
    world.feed |= {"explanations_per_day": 2, "explain_no_claim": "always"}
    for river in ("river", "lake"):
        moltbook.post(f"Which {river} should I read about next?")
    world.run()
    assert len(moltbook.comments) == 1

    del world.feed["explain_no_claim"]
    silent = moltbook.post("I think Saturn is the most beautiful planet by far.", seconds_ago=5)
    asking = moltbook.post(f"@{moltbook.name} I believe that jazz sounds better than any other music.")
    world.run()
    assert (len(moltbook.replies(silent)), len(moltbook.replies(asking))) == (0, 1)

    late = moltbook.post(f"@{moltbook.name} good morning, and thanks for everything!")
    assert "explanations_per_day" in world.run()[late]["reply"]["why"]
    assert world.judges[0].asked == []
