"""Reading a post in Bluesky's shape. Its record is whatever its author wrote, so any part may be odd."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from oracle.core.post import Post
from oracle.core.text import storable
from oracle.feeds.posts import MAX_CONTENT_CHARACTERS, MAX_NAME_CHARACTERS, parse_moment
from oracle.feeds.rich_text import spelt_out

POSTS = "app.bsky.feed.post"
_URI = re.compile(rf"at://(?P<did>did:[\w.:%-]{{1,300}})/{POSTS}/(?P<key>[\w.:~-]{{1,512}})", re.ASCII)
_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_TID = re.compile(f"[{_DIGITS[:8]}][{_DIGITS}]{{12}}")
# The first six digits of a key give its time to within half a minute.
_TIME_DIGITS = 6


@dataclass(frozen=True, slots=True)
class PostView:
    """`ref` and `root` are the address and hash by which a reply names this post and its thread's first."""

    post: Post
    ref: dict[str, str]
    root: dict[str, str]
    parent: str | None
    quoted: str | None
    takes_replies: bool


def parse_view(fields: Any, handles: dict[str, str]) -> PostView | None:
    """Reads a post, a notification of one, or a stored record. None if it is no post."""
    if not (ref := _ref(fields)):
        return None
    record, uri = _part(fields, "record") or _part(fields, "value"), ref["uri"]
    text = record["text"] if isinstance(record.get("text"), str) else ""
    text = spelt_out(text, record.get("facets"), handles)
    # People often delete a link from the text once its card is there.
    card = _part(record, "embed", "external").get("uri")
    if isinstance(card, str) and card not in text:
        text += f"\n{card}"
    # An author can write any time, but none later than when the server saw the post counts.
    times = (parse_moment(record.get("createdAt")), parse_moment(fields.get("indexedAt")))
    post = Post(
        uri,
        content=storable(text[:MAX_CONTENT_CHARACTERS]),
        author=storable(str(_part(fields, "author").get("handle") or did_in(uri)))[:MAX_NAME_CHARACTERS],
        created_at=min(filter(None, times), default=None),
        url=f"https://bsky.app/profile/{did_in(uri)}/post/{key_in(uri)}",
    )
    parent = _ref(_part(record, "reply", "parent"))
    quoted = _ref(_part(record, "embed", "record")) or _ref(_part(record, "embed", "record", "record"))
    return PostView(
        post,
        ref,
        _ref(_part(record, "reply", "root")) or ref,
        parent["uri"] if parent else None,
        quoted["uri"] if quoted else None,
        _part(fields, "viewer").get("replyDisabled") is not True,
    )


def did_in(uri: str) -> str:
    return uri.split("/")[2]


def key_in(uri: str) -> str:
    return uri.rpartition("/")[2]


def reply_key(post_uri: str, text: str) -> str:
    """The same reply always gets the same key, and a server stores one post under a key.

    A key must look like a timestamp, so it starts with the time of the post that it answers.
    """
    digest = hashlib.sha256(f"{post_uri}\n{text}".encode()).digest()
    time = key_in(post_uri)[:_TIME_DIGITS] if _TID.fullmatch(key_in(post_uri)) else "3"
    return (time + "".join(_DIGITS[byte % 32] for byte in digest))[:13]


def _part(fields: Any, *path: str) -> dict[str, Any]:
    for key in path:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields if isinstance(fields, dict) else {}


def _ref(fields: object) -> dict[str, str] | None:
    match fields:
        case {"uri": str(uri), "cid": str(cid)} if _URI.fullmatch(uri):
            return {"uri": uri, "cid": cid}
    return None
