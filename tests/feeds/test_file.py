from pathlib import Path

import pytest

from oracle.core.errors import NewerFormatError
from oracle.feeds.file import FileFeed
from tests.support import SHARED_DATA, shared_rows

POSTS, REPLIES = Path("posts.jsonl"), Path("out/replies.jsonl")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_line_is_named_and_stops_no_other(encoding):
    lines = ['{"id": 1, "text": "Één"}', "", "oops", '{"content": "no id"}', '{"id": "2", "content": null}']
    POSTS.write_bytes("\r\n".join(lines).encode(encoding))
    listing = FileFeed(POSTS, REPLIES).list_posts(None)
    assert [(post.id, post.content) for post in listing.posts] == [("1", "Één"), ("2", "")]
    assert [problem.split(" of ")[0] for problem in listing.problems] == ["Line 3", "Line 4"]


def test_real_posts_are_all_read():
    rows = shared_rows("moltbook_feed.jsonl")
    listing = FileFeed(SHARED_DATA / "moltbook_feed.jsonl", REPLIES).list_posts(None)
    assert [(post.id, post.author) for post in listing.posts] == [
        (row["id"], row["author"]["name"]) for row in rows
    ]


def test_a_reply_is_found_again_even_after_half_a_line():
    feed = FileFeed(POSTS, REPLIES)
    assert feed.find_reply("1", "First") is None
    first = feed.reply("1", "First")
    REPLIES.write_bytes(REPLIES.read_bytes() + b'{"format": 1, "id')
    second = feed.reply("2", "Second")
    assert [feed.find_reply("1", "First"), feed.find_reply("2", "Second")] == [first, second]
    assert feed.find_reply("2", "First") is None


def test_replies_of_a_newer_format_are_refused():
    Path("replies.jsonl").write_text('{"format": 2}\n')
    with pytest.raises(NewerFormatError):
        FileFeed(POSTS, Path("replies.jsonl")).find_reply("1", "First")
