"""Bluesky's sessions, limits and odd records. tests/worker has the whole job."""

import datetime
import json
import stat
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.core.claim import Claim
from oracle.core.errors import ConfigError, NewerFormatError
from oracle.core.post import Post
from oracle.feeds.base import RateLimitedError, SuspendedError
from oracle.feeds.bluesky import Bluesky
from oracle.feeds.bluesky_api import BlueskyApi
from oracle.feeds.bluesky_posts import parse_view
from oracle.feeds.lengths import graphemes
from oracle.feeds.rich_text import with_facets
from oracle.feeds.short_text import ShortReplyWriter
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts
from oracle.redaction import redact
from tests import samples
from tests.fakes.bluesky import FakeBluesky, failure
from tests.fakes.bluesky_users import User
from tests.fakes.moltbook import stamp
from tests.feeds.test_text import settled
from tests.worker.world import intercept

WRITER = ShortReplyWriter(page_url="https://checks.example/verdicts/{}".format)
URI = "at://did:plc:ann/app.bsky.feed.post/3kabcdefghijk"


@pytest.fixture
def fake():
    with FakeBluesky() as server:
        yield server


@pytest.fixture
def bot(fake):
    return User(fake, "bot")


@pytest.fixture
def connect(fake, bot, ledger, home):
    """Each call stands for a new run."""

    def connected(password=bot.app_password(), url=fake.url):  # noqa: B008
        holds = TimesAndCounts(ledger)
        api = BlueskyApi(url, bot.handle, password, home / "session.json", timeout_seconds=5, holds=holds)
        return Bluesky(stack.enter_context(closing(api)), bot.handle)

    with ExitStack() as stack:
        yield connected


def test_a_session_is_kept_renewed_once_for_all_and_only_then_replaced(fake, connect, home):
    def counts():
        return len(fake.calls("createSession")), len(fake.calls("refreshSession"))

    feeds = connect(), connect()
    for expired, expected in (((), (1, 0)), (["access"], (1, 1)), (["access", "refresh"], (2, 2))):
        fake.expire(*expired)
        for feed in feeds:
            feed.list_posts(None)
        assert counts() == expected
    path = home / "session.json"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "eyJ" not in redact(path.read_text())

    path.write_text(json.dumps({"format": 2}))
    with pytest.raises(NewerFormatError):
        connect().account()


def test_a_session_is_never_sent_to_another_server(connect):
    connect().account()
    with FakeBluesky() as other, pytest.raises(ConfigError):
        connect(url=other.url).list_posts(None)
    assert [request.headers["Authorization"] for request in other.requests] == [None]


def test_a_wrong_password_spends_one_login_however_many_runs_try_it(fake, connect):
    for _ in range(3):
        with pytest.raises(ConfigError, match="did not accept BLUESKY_APP_PASSWORD"):
            connect("wrong").account()
    assert len(fake.calls("createSession")) == 1
    assert connect().account().name


def test_a_spent_limit_holds_for_later_runs_and_leaves_the_other_limits_free(fake, bot, connect):
    mention = User(fake, "ann").post("@bot hello", tags=bot)
    fake.limits["writes"] = 2
    connect().reply(mention["uri"], "The label and this are two writes.")
    with pytest.raises(RateLimitedError) as raised:
        connect().reply(mention["uri"], "One too many.")
    assert raised.value.until.timestamp() == pytest.approx(time.time() + 300, abs=30)
    assert (len(connect().list_posts(None).posts), fake.refused) == (1, [])


def test_a_limit_that_others_spent_is_met_once(fake, connect):
    fake.limits["reads"] = 0
    for _ in range(2):
        with pytest.raises(RateLimitedError, match="used up until"):
            connect().list_posts(None)
    assert len(fake.refused) == 1


def test_a_suspension_and_a_wrong_address_are_named(fake, bot, connect):
    with pytest.raises(ConfigError, match=r"feed\.base_url"):
        connect(url=f"{fake.url}/elsewhere").account()
    fake.suspended.add(bot.did)
    with pytest.raises(SuspendedError):
        connect().account()


def test_listing_pages_past_blocked_authors_as_far_as_asked_and_keeps_what_it_got(fake, bot, connect):
    ann, ben = User(fake, "ann"), User(fake, "ben")
    for hours in (9, 8, 7, 6, 2, 1):
        ann.post(f"@bot {hours}", tags=bot, createdAt=stamp(hours * 3600))
    for _ in range(2):
        ben.post("@bot spam", tags=bot)
    bot.block(ben)
    fake.most_per_page, since = 2, now() - datetime.timedelta(hours=3)
    assert [post.text[-1] for post in connect().list_posts(since).posts] == list("7621")

    intercept(fake, lambda request: request.query.get("cursor") == "4", lambda *_: failure(400, "Bad"))
    listing = connect().list_posts(since)
    assert (len(listing.posts), "the rest wait" in listing.cut_short) == (2, True)


def test_a_post_is_read_with_its_whole_links_and_our_present_handle():
    def facet(start, end, **feature):
        return {"index": {"byteStart": start, "byteEnd": end}, "features": [feature]}

    record = {
        "text": "✅ @old.name a.org/lo... Paris",
        "facets": [
            facet(4, 13, did="did:plc:bot"),
            facet(14, 25, uri="https://a.org/long"),
            facet(26, 31, uri="https://b.org"),
            facet(40, 90, uri="https://past.the/end"),
        ],
        "embed": {"external": {"uri": "https://c.org"}},
        "createdAt": "2999-01-01T00:00:00Z",
    }
    fields = {"uri": URI, "cid": "c", "record": record, "indexedAt": "2026-01-01T00:00:00Z"}
    post = parse_view(fields, {"did:plc:bot": "bot.test"}).post
    assert post.text == "✅ @bot.test https://a.org/long Paris https://b.org\nhttps://c.org"
    assert post.created_at.year == 2026


KEYS = st.sampled_from(
    [
        "text",
        "facets",
        "index",
        "features",
        "byteStart",
        "byteEnd",
        "uri",
        "cid",
        "reply",
        "root",
        "parent",
        "embed",
        "record",
    ]
)
ANYTHING = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.dictionaries(KEYS, ANYTHING))
def test_any_record_can_be_read(record):
    assert parse_view({"uri": URI, "cid": "c", "record": record}, {}).root["uri"] == URI


def test_a_reply_gives_the_claim_its_source_and_its_page():
    text, facets = with_facets(WRITER.verdict(settled(samples.record()), Post(URI)), lambda handle: None)
    assert text.startswith(f"VerifyMe verdict: TRUE (confidence 90%, 2/3 agreed)\n“{samples.CLAIM.text}”\n")
    assert samples.SENTENCE in text
    links = [facet["features"][0]["uri"] for facet in facets]
    assert links == [samples.PASSAGE.url, WRITER.page_url(samples.CLAIM.query_hash)]


PIECES = st.sampled_from(
    ["word ", "👨‍👩‍👧‍👦", "e" + "\u0301" * 40, " @ann.test ", " https://bad.example/x ", "漢字", "*"]
)


@given(st.lists(st.tuples(PIECES, st.integers(1, 30)), min_size=1, max_size=4), st.booleans())
def test_any_claim_gives_a_reply_that_fits_and_links_only_where_we_mean_to(pieces, corrects):
    claim = Claim(("A " + "".join(piece * times for piece, times in pieces))[:500])
    outcome = replace(settled(samples.record()), claim=claim)
    written = WRITER.verdict(outcome, Post(URI, author="ben.test"), corrects="FALSE" if corrects else None)
    for reply in (WRITER.no_claim(claim.text), written):
        text, facets = with_facets(reply, lambda handle: handle)
        assert len(graphemes(text)) <= 300
        assert len(text.encode()) <= 3000
    targets = {value for facet in facets for key, value in facet["features"][0].items() if key != "$type"}
    assert targets - {samples.PASSAGE.url} == {WRITER.page_url(claim.query_hash), *["ben.test"] * corrects}
