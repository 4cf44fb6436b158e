"""Reading a post in Moltbook's shape, whose fields may each be null or absent."""

import datetime
from typing import Any

from oracle.core.post import Post
from oracle.core.text import storable
from oracle.feeds.base import Listing

MAX_TITLE_CHARACTERS = 300
MAX_CONTENT_CHARACTERS = 40_000
MAX_NAME_CHARACTERS = 200


def parse_post(fields: dict[str, Any], url: str | None = None) -> Post:
    """Raises `ValueError`, with a phrase that says what is wrong."""
    identifier = fields.get("id")
    if isinstance(identifier, bool) or not isinstance(identifier, str | int) or not str(identifier).strip():
        raise ValueError("it has no id")
    if len(str(identifier)) > MAX_NAME_CHARACTERS:
        raise ValueError(f"its id has over {MAX_NAME_CHARACTERS} characters")
    return Post(
        storable(str(identifier)),
        _text(fields.get("title"), MAX_TITLE_CHARACTERS),
        _text(fields.get("content") or fields.get("text"), MAX_CONTENT_CHARACTERS),
        author_of(fields),
        parse_moment(fields.get("created_at")),
        url,
    )


def add_to_listing(listing: Listing, post: Post, fields: dict[str, Any]) -> None:
    listing.posts.append(post)
    if reason := why_closed(fields):
        listing.closed[post.id] = reason


def why_closed(fields: dict[str, Any]) -> str | None:
    if fields.get("is_deleted") is True:
        return "The post is deleted."
    return "The post is locked." if fields.get("is_locked") is True else None


def author_of(fields: dict[str, Any]) -> str | None:
    author = fields.get("author")
    return _text(author.get("name") if isinstance(author, dict) else author, MAX_NAME_CHARACTERS) or None


def parse_moment(value: object) -> datetime.datetime | None:
    """An ISO 8601 time, taken as UTC if it names no zone."""
    try:
        moment = datetime.datetime.fromisoformat(str(value))
        return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).astimezone(datetime.UTC)
    except (ValueError, OverflowError):
        return None


def _text(value: object, limit: int) -> str:
    return storable(value[:limit]) if isinstance(value, str) else ""
