import datetime
from contextlib import ExitStack, closing

import pytest

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError
from oracle.feeds.base import PostClosedError, RateLimitedError, SuspendedError
from oracle.feeds.moltbook import Moltbook
from oracle.feeds.moltbook_api import MoltbookApi
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts
from oracle.net import TransientError
from oracle.wiring.judges import build_challenge_solver
from tests.fakes.models import FakeOpenAI
from tests.fakes.moltbook import FakeMoltbook, failure
from tests.fakes.server import Response
from tests.worker.world import intercept, is_comment, lose_answer


@pytest.fixture
def fake():
    with FakeMoltbook() as server:
        yield server


@pytest.fixture
def connect(fake, ledger):
    with ExitStack() as clients:

        def connected(key=fake.key, submolt="checks"):
            api = MoltbookApi(fake.base_url, key, timeout_seconds=30, holds=TimesAndCounts(ledger))
            return Moltbook(clients.enter_context(closing(api)), submolt)

        yield connected


def test_listing_pages_back_only_as_far_as_asked(fake, connect):
    ids = [fake.post(f"Post {minutes}", seconds_ago=60 * minutes) for minutes in range(100)]
    listed = connect().list_posts(now() - datetime.timedelta(minutes=30))
    assert [post.id for post in listed.posts] == ids[:50][::-1]


def test_a_post_is_read_whole_and_odd_fields_do_no_harm(fake, connect):
    long = fake.post("x" * 900)
    fake.post(None, title="Only a title")
    fake.posts[fake.post("Ours", fake.name)]["author"] = None
    feed = connect()
    listed = {post.text[:4]: post for post in feed.list_posts(None).posts}
    assert (len(listed["xxxx"].content), len(feed.read(listed["xxxx"]).content)) == (500, 900)
    assert listed["Only"].content == ""
    assert feed.account().wrote(listed["Ours"])
    del fake.posts[long]
    with pytest.raises(PostClosedError, match="deleted"):
        feed.read(listed["xxxx"])


def test_a_new_agent_has_tighter_limits(fake, connect):
    assert connect().account().comments_per_day == 50
    fake.age_seconds = 3600
    account = connect().account()
    assert (account.comment_interval.seconds, account.comments_per_day) == (60, 20)


def test_a_reply_passes_its_challenge_and_sending_it_again_adds_nothing(fake, connect):
    feed, post = connect(), fake.post("A post")
    first = feed.reply(post, "A reply")
    assert not first.failed_challenge
    assert feed.reply(post, "A reply") == feed.find_reply(post, "A reply") == first
    assert [comment["verification_status"] for comment in fake.comments] == ["verified"]
    with pytest.raises(RateLimitedError):
        feed.reply(post, "Another, too soon")


def test_a_challenge_lost_with_the_answer_counts_as_failed(fake, connect):
    feed, post = connect(), fake.post("A post")
    intercept(fake, is_comment, lose_answer)
    with pytest.raises(TransientError):
        feed.reply(post, "A reply")
    assert feed.find_reply(post, "A reply").failed_challenge


def test_a_passed_challenge_whose_confirmation_is_lost_counts_as_passed(fake, connect):
    intercept(fake, lambda request: request.path.endswith("/verify"), lose_answer)
    assert not connect().reply(fake.post("A post"), "A reply").failed_challenge


def test_without_the_undocumented_list_of_our_comments_none_counts_as_hidden(fake, connect):
    intercept(fake, lambda asked: asked.path.endswith("/me/comments"), lambda *_: failure(404, "Not found"))
    assert not connect().hidden_replies()


def test_the_read_limit_holds_for_a_second_client_too(fake, connect):
    fake.per_minute["GET"], fake.window_seconds = 8, 2
    for _ in range(10):
        connect().account()
    assert fake.refused == []


@pytest.mark.parametrize(
    ("response", "error", "words"),
    [
        (failure(401, "Account suspended", hint="Suspension ends in 10 hours."), SuspendedError, "10 hours"),
        (Response("", 307, {"Location": "/elsewhere"}), ConfigError, "feed.base_url"),
        (Response("<html>Sign in</html>"), TransientError, "answered 200"),
        (failure(403, "This post is locked"), PostClosedError, "locked"),
    ],
)
def test_each_refusal_is_told_apart(fake, connect, response, error, words):
    intercept(fake, is_comment, lambda *_: response)
    with pytest.raises(error, match=words):
        connect().reply(fake.post("A post"), "A reply")
    assert len(fake.requests) == 1


def test_a_wrong_key_or_submolt_is_named(connect):
    with pytest.raises(ConfigError, match="MOLTBOOK_API_KEY"):
        connect(key="wrong").account()
    with pytest.raises(ConfigError, match=r"feed\.submolt"):
        connect(submolt="nowhere").list_posts(None)


def test_a_hosted_judge_reads_a_challenge_that_the_rules_are_unsure_of(fake, caplog):
    fake.cooldown_seconds = 0
    fake.set_challenge = lambda chance: ("It has thirty newtons, and drag takes off four.", "26.00")
    with FakeOpenAI({"first": 30, "operation": "-", "second": 4}) as judge, ExitStack() as resources:
        settings = Settings.model_validate({"judges": [{"provider": "openai", "base_url": judge.base_url}]})
        solver = build_challenge_solver(settings, Environment({"OPENAI_API_KEY": judge.key}))
        api = resources.enter_context(closing(MoltbookApi(fake.base_url, fake.key, timeout_seconds=30)))
        assert not Moltbook(api, "checks", solver).reply(fake.post("One"), "A reply").failed_challenge
        assert Moltbook(api, "checks").reply(fake.post("Two"), "Another").failed_challenge
    assert [record.answer for record in caplog.records if hasattr(record, "challenge")] == ["34.00"]
