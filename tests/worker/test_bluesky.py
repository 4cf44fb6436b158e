"""The worker on Bluesky, through the real command. tests/peers runs these against Bluesky's own servers."""

import signal

import pytest

from oracle.core.claim import Claim
from tests.fakes.bluesky import FakeBluesky
from tests.fakes.bluesky_users import User, facets_of, ref
from tests.fakes.models import vote
from tests.support import json_lines
from tests.worker.world import intercept, lose_answer, new_claim

SITE = "https://checks.example"


@pytest.fixture
def bluesky():
    with FakeBluesky() as fake:
        yield fake
    assert fake.refused == []


@pytest.fixture
def bot(world, bluesky):
    account = User(bluesky, "bot")
    world.feed, world.sections["worker"] = None, f'public_url = "{SITE}"'
    world.secrets["BLUESKY_APP_PASSWORD"] = account.app_password()
    world.more_feeds = (
        f'[[feed]]\nprovider = "bluesky"\nhandle = "{account.handle}"\nbase_url = "{bluesky.url}"\n'
        'comment_interval = "0s"\nmax_claims_per_run = 100\n'
    )
    return account


def is_reply(request):
    return request.path.endswith("putRecord") and request.json["collection"] == "app.bsky.feed.post"


def test_a_mention_is_answered_once_through_a_kill_and_a_lost_answer_and_is_corrected(world, bluesky, bot):
    ann, ben = User(bluesky, "ann"), User(bluesky, "ben")
    bot.write("app.bsky.actor.profile", {"displayName": "Checker"}, rkey="self")
    claim = new_claim().replace("Orava", "Žilina")
    root = ann.post("Some notes from the road")
    mention = ben.post("🇸🇰 👨‍👩‍👧 é @bot is this true?", tags=bot, under=ann.post(claim, under=root))
    late = []

    def kill_and_deliver_late(handle, request):
        world.processes[-1].signal(signal.SIGKILL)
        late.append(request)

    def after_the_late_one(handle, request):
        assert handle(late[0]).status == 200
        return handle(request)

    # The killed run's request arrives just after the next run has looked for it in vain.
    intercept(bluesky, is_reply, kill_and_deliver_late)
    assert world.start("run", "--once").wait().code == -signal.SIGKILL
    intercept(bluesky, is_reply, after_the_late_one)
    assert world.run()[mention["uri"]]["reply"]["state"] == "sent"
    [reply] = bot.records()
    assert reply["value"]["reply"] == {"root": ref(root), "parent": ref(mention)}
    assert reply["value"]["text"].startswith(
        f"VerifyMe verdict: TRUE (confidence 90%, 3/3 agreed)\n“{claim}”"
    )
    query_hash = Claim(claim).query_hash
    page = {f"checks.example/verdicts/{query_hash[:4]}...": f"{SITE}/verdicts/{query_hash}"}
    assert page.items() <= facets_of(reply).items()
    assert ("reply", reply["uri"]) in ben.notifications()

    for judge in world.judges:
        judge.script = vote("FALSE")
    world.command("check", claim, "--again")
    intercept(bluesky, is_reply, lose_answer)
    assert world.run()[mention["uri"]]["state"] == "corrected"
    assert list(world.run()) == ["run"]
    _, correction = bot.records()
    assert correction["value"]["reply"] == {"root": ref(root), "parent": ref(reply)}
    assert correction["value"]["text"].startswith("VerifyMe verdict: FALSE")
    assert (page | {f"@{ben.handle}": ben.did}).items() <= facets_of(correction).items()
    assert ("mention", correction["uri"]) in ben.notifications()

    [profile] = bot.records("app.bsky.actor.profile")
    assert (profile["value"]["displayName"], profile["value"]["labels"]["values"]) == (
        "Checker",
        [{"val": "bot"}],
    )
    assert sum(request.path.endswith("createSession") for request in bluesky.requests) == 1
    assert world.rounds(claim) == 2


def test_each_way_of_tagging_is_answered_and_no_other_post(world, bluesky, bot):
    ann, ben = User(bluesky, "ann"), User(bluesky, "ben")
    own, last, quoted, spelt, untagged = (new_claim() for _ in range(5))
    mentions = {
        own: ann.post(f"✅ @bot {own}", tags=bot),
        last: ann.post(f"{last} https://example.org/a/long/address/of/a/page @bot", tags=bot),
        quoted: ben.post("@bot", tags=bot, quoting=ann.post(quoted)),
        spelt: ben.post(f"@bot verify: {spelt}", tags=bot, under=ann.post(untagged)),
    }
    question = ben.post("@bot what is your favourite river?", tags=bot)
    ann.post(f"@{bot.handle} {untagged}")
    world.feed = {"comment_interval": "0s"}
    on_moltbook = world.post_claims(1)
    world.run()
    world.assert_each_once(on_moltbook)
    for claim, mention in mentions.items():
        [reply] = bot.replies_to(mention)
        assert f"“{claim}”" in reply["value"]["text"]
    [explanation] = bot.replies_to(question)
    assert explanation["value"]["text"].startswith("VerifyMe verdict: none.")

    ben.post("@bot thanks!", tags=bot, under=reply)
    ben.post(new_claim(), under=reply)
    ann.post("Please stop replying to me.", under=bot.replies_to(mentions[own])[0])
    ann.post(f"@bot {untagged}", tags=bot)
    ben.post("@bot is this true?", tags=bot, under=ann.post(untagged))
    world.run()
    assert (len(bot.records()), world.rounds(untagged)) == (5, 0)


def test_blocks_deleted_posts_and_closed_threads_get_no_reply_even_once_it_is_written(world, bluesky, bot):
    ann, ben, cat, dan = (User(bluesky, name) for name in ("ann", "ben", "cat", "dan"))

    def asked_under(post):
        return ben.post("@bot is this true?", tags=bot, under=post)

    early = dan.post(early_claim := new_claim())
    asked_under(early)
    dan.block(bot)
    gone, closed, deleted = (
        ann.post(new_claim()),
        ann.post(new_claim()),
        ben.post(f"@bot {new_claim()}", tags=bot),
    )
    in_blockers_thread = ann.post(new_claim(), under=cat.post("A thread on bridges"))
    mentions = [*map(asked_under, (gone, closed, in_blockers_thread)), deleted]
    world.sections["approval"] = 'hold = "replies"'
    world.run()
    held = json_lines(world.command("pending", "list", "--json").out)
    assert (len(held), world.rounds(early_claim)) == (4, 0)

    ann.delete(gone)
    ann.close_thread(closed)
    cat.block(bot)
    ben.delete(deleted)
    for entry in held:
        world.command("pending", "approve", entry["id"])
    world.run()
    assert bot.records() == []
    assert world.status()["replies"]["withheld"] == len(mentions)


def test_an_edited_reply_has_its_links_and_mentions_right_after_emoji(world, bluesky, bot):
    ann = User(bluesky, "ann")
    ann.post(f"@bot {new_claim()}", tags=bot)
    world.sections["approval"] = 'hold = "replies"'
    world.run()
    [entry] = json_lines(world.command("pending", "list", "--json").out)
    assert (
        "301 characters" in world.command("pending", "approve", entry["id"], "--reply", "é" * 301, code=2).err
    )
    text = f"✅ 👨‍👩‍👧 Right, @{ann.handle}! 🇸🇰 See https://example.org/Váh_(river), not @nobody.test."
    world.command("pending", "approve", entry["id"], "--reply", text)
    world.run()
    [reply] = bot.records()
    assert facets_of(reply) == {
        f"@{ann.handle}": ann.did,
        "example.org/Váh_(river)": "https://example.org/Váh_(river)",
    }
    assert ann.notifications() == [("mention", reply["uri"])]


def test_doctor_logs_in_and_names_a_wrong_password(world, bluesky, bot):
    def finding(code):
        return next(
            line
            for line in json_lines(world.command("doctor", "--json", code=code).out)
            if "feed" in line.values()
        )

    password, world.secrets["BLUESKY_APP_PASSWORD"] = world.secrets["BLUESKY_APP_PASSWORD"], "not-the-one"
    assert "did not accept BLUESKY_APP_PASSWORD" in finding(2)["detail"]
    world.secrets["BLUESKY_APP_PASSWORD"] = password
    assert (finding(0)["status"], bot.records("app.bsky.actor.profile")) == ("ok", [])
