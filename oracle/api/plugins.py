"""What a user's own judge, search or feed must offer, and how each is fitted to the inner Protocols."""

import datetime
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol, runtime_checkable

from oracle.core.claim import Claim
from oracle.core.errors import ConfigError, OutageError
from oracle.core.evidence import Passage
from oracle.core.post import Post
from oracle.core.reply import Opinion, Prompt, Reply
from oracle.core.text import one_line, storable
from oracle.feeds import base
from oracle.feeds.base import Account, Comment, Listing
from oracle.redaction import redact


@runtime_checkable
class Judge(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def host(self) -> str | None:
        """Who receives the text; None if it stays in this process."""

    def judge(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt) -> Opinion | str:
        """Give an opinion, or a model's raw reply to `prompt`. Raise `OutageError` when down."""


@runtime_checkable
class Search(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def host(self) -> str | None:
        """Who receives the query; None if it stays in this process."""

    def search(self, query: str) -> Iterable[Passage]:
        """Give passages, the best first. Raise `OutageError` when down."""


@runtime_checkable
class Feed(Protocol):
    @property
    def name(self) -> str:
        """Sets this feed's posts apart in the ledger. A new name makes every post new."""

    def posts(self) -> Iterable[Post]:
        """The recent posts. Those given before are known by their ids, and passed over."""

    def reply(self, post_id: str, text: str) -> None: ...

    def has_reply(self, post_id: str, text: str) -> bool:
        """Asked after a crash or a failed `reply`, so that no post gets the same reply twice."""


def ensure_fits(plugin: object, protocol: type) -> None:
    if lacking := [name for name in vars(protocol) if name[0] != "_" and not hasattr(plugin, name)]:
        kind = type(plugin).__name__
        raise ConfigError(f"This {kind} is no {protocol.__name__}. Give it {' and '.join(lacking)}.")


@contextmanager
def _as_outage(name: str) -> Iterator[None]:
    """A refused connection or a timeout says nothing about the claim."""
    try:
        yield
    except OSError as error:
        raise OutageError(f"{name} is out of reach: {one_line(redact(str(error)), 200)}") from error


class PluggedJudge:
    provider = "custom"

    def __init__(self, judge: Judge) -> None:
        self.name, self.host = judge.name, judge.host
        self._judge = judge

    def ask(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
        started, reply = time.monotonic(), Reply(self.name, self.provider, self.name)
        try:
            with _as_outage(self.name):
                said = self._judge.judge(claim, passages, prompt)
        except OutageError as error:
            reply = replace(reply, error=one_line(redact(str(error)), 300), down=True)
        else:
            # An opinion goes the way of any reply, so that the rules and the audit apply to it.
            reply = replace(reply, text=redact(said if isinstance(said, str) else said.to_json()))
        return replace(reply, milliseconds=round((time.monotonic() - started) * 1000))


class PluggedSearch:
    def __init__(self, search: Search) -> None:
        self.name, self.host = search.name, search.host
        self._search = search

    def search(self, query: str) -> Sequence[Passage]:
        with _as_outage(self.name):
            return list(self._search.search(query))


class PluggedFeed(base.Feed):
    def __init__(self, feed: Feed) -> None:
        self.name = self.source = f"custom:{feed.name}"
        self._feed = feed

    def account(self) -> Account:
        return Account()

    def list_posts(self, since: datetime.datetime | None) -> Listing:
        with _as_outage(self._feed.name):
            return Listing([_storable(post) for post in self._feed.posts()])

    def reply(self, post_id: str, text: str, parent_id: str | None = None) -> Comment:
        with _as_outage(self._feed.name):
            self._feed.reply(post_id, text)
        return Comment(post_id)

    def find_reply(self, post_id: str, text: str) -> Comment | None:
        with _as_outage(self._feed.name):
            return Comment(post_id) if self._feed.has_reply(post_id, text) else None


def _storable(post: Post) -> Post:
    """A time with no zone is taken as local, as Python takes it."""
    return Post(
        storable(str(post.id)),
        storable(post.title),
        storable(post.content),
        post.author and storable(post.author),
        post.created_at and post.created_at.astimezone(datetime.UTC),
        post.url and storable(post.url),
    )
