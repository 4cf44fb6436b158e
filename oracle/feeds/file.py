"""A feed in two JSON Lines files: posts are read from one, and replies added to the other."""

import datetime
import hashlib
import json
import os
import threading
from pathlib import Path

from oracle.core.errors import InputError, NewerFormatError
from oracle.core.nesting import load_object
from oracle.feeds.base import Account, Comment, Feed, Listing
from oracle.feeds.posts import add_to_listing, parse_post
from oracle.files import decode_text, explained_write_errors, read_bytes, write_durably

NAME_PREFIX = "file:"
REPLIES_FORMAT = 1
MAX_FEED_BYTES = 256 * 2**20
MAX_FEED_LINES = 2_000_000


class FileFeed(Feed):
    def __init__(self, path: Path, replies: Path, agent_name: str | None = None) -> None:
        self.name = self.source = NAME_PREFIX + path.name
        self._path = path
        self._replies = replies
        self._appending = threading.Lock()
        self._agent_name = agent_name

    def account(self) -> Account:
        return Account(self._agent_name)

    def list_posts(self, since: datetime.datetime | None) -> Listing:
        """Every post, as a line added today may carry any date."""
        listing, fix = Listing(), "Move the old posts out."
        text = decode_text(read_bytes(self._path, max_bytes=MAX_FEED_BYTES, fix=fix), str(self._path))
        if text.count("\n") > MAX_FEED_LINES:
            raise InputError(f"{self._path} is over the limit of {MAX_FEED_LINES:,} lines. {fix}")
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                try:
                    _add_line(listing, line)
                except ValueError as error:
                    listing.problems.append(f"Line {number} of {self._path.name} was left out: {error}.")
        return listing

    def reply(self, post_id: str, text: str, parent_id: str | None = None) -> Comment:
        comment = Comment(_comment_id(post_id, text))
        row = {
            "format": REPLIES_FORMAT,
            "id": comment.id,
            "post_id": post_id,
            "parent_id": parent_id,
            "content": text,
            "created_at": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        }
        if not self._replies.exists():
            write_durably(self._replies, b"")
        with self._appending, explained_write_errors(self._replies), self._replies.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            # A crash or an editor may have left the last line open.
            opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(opening + json.dumps(row, ensure_ascii=False).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        return comment

    def find_reply(self, post_id: str, text: str) -> Comment | None:
        wanted = _comment_id(post_id, text)
        for line in read_bytes(self._replies, max_bytes=None).split(b"\n") if self._replies.exists() else ():
            try:
                row = json.loads(line)
                if row["format"] > REPLIES_FORMAT:
                    raise NewerFormatError(str(self._replies), row["format"], REPLIES_FORMAT)
                if row["id"] == wanted:
                    return Comment(wanted)
            except (ValueError, KeyError, TypeError):
                continue  # Half a line is no reply.
        return None


def _add_line(listing: Listing, line: str) -> None:
    if not (fields := load_object(line)):
        raise ValueError('it is not a JSON object such as {"id": "1", "content": "…"}')
    if not fields.keys() & {"content", "text", "title"}:
        raise ValueError("it has no content, text or title")
    add_to_listing(listing, parse_post(fields), fields)


def _comment_id(post_id: str, text: str) -> str:
    return hashlib.sha256(json.dumps([post_id, text]).encode()).hexdigest()[:16]
