"""What the worker needs from a feed."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from oracle.core.errors import OutageError, VerifyMeError
from oracle.core.post import Post


@dataclass(frozen=True, slots=True)
class Account:
    """Who we are on the feed, and how often it lets us comment."""

    name: str | None = None
    comment_interval: datetime.timedelta = datetime.timedelta(0)
    comments_per_day: int | None = None

    def wrote(self, post: Post) -> bool:
        return bool(self.name and post.author and self.name.casefold() == post.author.casefold())


@dataclass(frozen=True, slots=True)
class Listing:
    """`closed` says, by id, why a post takes no reply. `problems` are entries that could not be read.

    `cut_short` says why some pages are missing. They are asked for again at the next run.
    """

    posts: list[Post] = field(default_factory=list)
    closed: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    cut_short: str | None = None


@dataclass(frozen=True, slots=True)
class Comment:
    """A reply that the feed has. A challenge that we never saw or answered is a failed one."""

    id: str
    failed_challenge: bool = False


@dataclass(frozen=True, slots=True)
class Answer:
    """What someone wrote under one of our comments."""

    post: Post
    comment_id: str


class PostClosedError(VerifyMeError):
    """The post takes no reply: it is deleted or locked, or its author wants none."""


class RefusedError(VerifyMeError):
    """The feed is up, and turned this very request down."""


class RateLimitedError(OutageError):
    """The request was not carried out, and may be made again at `until`."""

    def __init__(self, message: str, until: datetime.datetime) -> None:
        super().__init__(message)
        self.until = until


class SuspendedError(RateLimitedError):
    """The account may not write before `until`."""


class Holds(Protocol):
    """Times before which something may not be done, shared by all workers."""

    def held_until(self, name: str) -> datetime.datetime | None: ...

    def hold(self, name: str, until: datetime.datetime) -> None: ...


class Feed(Protocol):
    name: str
    """Sets this feed's posts and limits apart in the ledger."""
    source: str
    """What is listed, such as one submolt."""
    lists_mentions: bool = False
    """Whether it lists only posts that tag us. Each then asks for a check, and vouches for nothing."""
    reads_each_thread: bool = False
    """Whether `answers` costs a call for each of our comments."""

    def account(self) -> Account: ...

    def list_posts(self, since: datetime.datetime | None) -> Listing:
        """At least the posts made since then. Their text may be cut."""

    def read(self, post: Post) -> Post:
        """The whole post as it is now, or `PostClosedError`."""
        return post

    def post_above(self, post: Post) -> Post | None:
        """The post that a mention quotes or answers."""
        return None

    def author_id(self, post: Post) -> str | None:
        """What tells the author from all others, even after a change of name where the feed allows that."""
        return post.author and post.author.casefold()

    def reply(self, post_id: str, text: str, parent_id: str | None = None) -> Comment:
        """Try once. After a `TransientError` the reply may be there or not: ask `find_reply`."""

    def find_reply(self, post_id: str, text: str) -> Comment | None: ...

    def answers(self, ours: Mapping[str, str], since: datetime.datetime | None) -> list[Answer]:
        """At least the answers made since then. `ours` gives the post's id for each of our comments' ids."""
        return []

    def hidden_replies(self) -> Collection[str]:
        """The ids of our recent comments that the feed hides as spam."""
        return ()
