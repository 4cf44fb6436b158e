"""The posts on Bluesky that tag our account, as a feed."""

import datetime
from collections.abc import Iterator, Mapping

from oracle.core.errors import OutageError
from oracle.core.post import Post
from oracle.feeds.base import (
    Account,
    Answer,
    Comment,
    Feed,
    Listing,
    PostClosedError,
    RefusedError,
    SuspendedError,
)
from oracle.feeds.bluesky_api import BlueskyApi, Json, NamedError
from oracle.feeds.bluesky_posts import POSTS, PostView, did_in, key_in, parse_view, reply_key
from oracle.feeds.lengths import BLUESKY, why_too_long
from oracle.feeds.posts import parse_moment
from oracle.feeds.rich_text import as_shown, with_facets
from oracle.net import TransientError

_PROFILES = "app.bsky.actor.profile"
_PAGE_SIZE = 100
_MOST_PAGES = 100
# Bluesky allows an account about 1,600 new posts an hour.
_COMMENT_INTERVAL = datetime.timedelta(seconds=3)
_COMMENTS_PER_DAY = 1000
_GONE = "is deleted, or there is a block between its author and us."


class Bluesky(Feed):
    name = BLUESKY
    lists_mentions = True

    def __init__(self, api: BlueskyApi, handle: str) -> None:
        self._api = api
        self._is_labelled = False
        self.source = f"bluesky @{handle}"

    def account(self) -> Account:
        return Account(self._api.session.handle, _COMMENT_INTERVAL, _COMMENTS_PER_DAY)

    def author_id(self, post: Post) -> str:
        return did_in(post.id).casefold()

    def list_posts(self, since: datetime.datetime | None) -> Listing:
        posts, cut_short = [], None
        try:
            for view in self._notifications(["mention"], since):
                posts.append(view.post)
        except (OutageError, RefusedError) as error:
            if not posts or isinstance(error, SuspendedError):
                raise
            cut_short = f"Only the newest {len(posts):,} mentions were listed; the rest wait. {error}"
        return Listing(posts[::-1], cut_short=cut_short)

    def answers(self, ours: Mapping[str, str], since: datetime.datetime | None) -> list[Answer]:
        # A reply that also tags us is listed only as a mention.
        views = self._notifications(["mention", "reply"], since)
        return [Answer(view.post, view.parent) for view in views if view.parent and view.parent in ours]

    def read(self, post: Post) -> Post:
        return self._open_mention(post.id)[0].post

    def post_above(self, post: Post) -> Post | None:
        above = self._open_mention(post.id)[1]
        return above.post if above else None

    def reply(self, post_id: str, text: str, parent_id: str | None = None) -> Comment:
        if problem := why_too_long(self.name, text):
            raise RefusedError(problem)
        parent = self._open_reply(parent_id, post_id) if parent_id else self._open_mention(post_id)[0]
        self._label_as_bot()
        shown, facets = with_facets(text, self._did_of)
        record = {
            "text": shown,
            "facets": facets,
            "langs": ["en"],
            "reply": {"root": parent.root, "parent": parent.ref},
            "createdAt": datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        }
        key = reply_key(post_id, text)
        try:
            self._put(POSTS, key, record, replaces=None)
        except NamedError as error:
            # An earlier try has arrived after all.
            if error.name == "InvalidSwap" and (found := self.find_reply(post_id, text)):
                return found
            raise
        return Comment(f"at://{self._api.session.did}/{POSTS}/{key}")

    def find_reply(self, post_id: str, text: str) -> Comment | None:
        stored = self._stored(POSTS, reply_key(post_id, text))
        return Comment(stored["uri"]) if stored and stored["value"].get("text") == as_shown(text) else None

    def is_labelled_as_bot(self) -> bool:
        return {"val": "bot"} in _labels(self._stored(_PROFILES, "self"))

    def _label_as_bot(self) -> None:
        if self._is_labelled:
            return
        stored = self._stored(_PROFILES, "self")
        if {"val": "bot"} not in (values := _labels(stored)):
            labels = {"$type": "com.atproto.label.defs#selfLabels", "values": [*values, {"val": "bot"}]}
            profile = (stored["value"] if stored else {}) | {"labels": labels}
            self._put(_PROFILES, "self", profile, replaces=stored["cid"] if stored else None)
        self._is_labelled = True

    def _notifications(self, reasons: list[str], since: datetime.datetime | None) -> Iterator[PostView]:
        """Newest first. Whether one counts as read says nothing, as opening the app marks them all."""
        cursor = None
        for _ in range(_MOST_PAGES):
            answer = self._api.get(
                "app.bsky.notification.listNotifications", reasons=reasons, limit=_PAGE_SIZE, cursor=cursor
            )
            entries = _listed(answer, "notifications")
            yield from self._parsed([entry for entry in entries if entry.get("reason") in reasons])
            # Blocks and mutes can empty a page. The cursor of Bluesky's own server is a time.
            reached = parse_moment(entries[-1].get("indexedAt") if entries else answer.get("cursor"))
            if answer.get("cursor") in (None, "", cursor) or (since and reached and reached < since):
                return
            cursor = str(answer["cursor"])

    def _open_mention(self, uri: str) -> tuple[PostView, PostView | None]:
        """The mention and the post that it points at, or `PostClosedError` if we may not answer it."""
        if not (mention := self._view(uri)):
            raise PostClosedError(f"The post {_GONE}")
        self._ensure_open(mention, uri)
        if not (pointed_at := mention.quoted or mention.parent):
            return mention, None
        if not (above := self._view(pointed_at)):
            raise PostClosedError(f"The post that it points at {_GONE}")
        return mention, above

    def _open_reply(self, uri: str, mention_uri: str) -> PostView:
        """Our own reply, which needs its correction even if the mention is gone."""
        # The account's server has a post before the rest of the network does.
        if not (ours := self._view(uri) or parse_view(self._stored(POSTS, key_in(uri)), {})):
            raise PostClosedError("Our earlier reply is deleted.")
        self._ensure_open(ours, mention_uri)
        return ours

    def _ensure_open(self, parent: PostView, mention_uri: str) -> None:
        """A server accepts a reply past a block or a closed thread, and only hides it."""
        if not parent.takes_replies:
            raise PostClosedError("The thread is closed to our replies.")
        # A post that could be read has no block on it.
        if others := {did_in(parent.root["uri"]), did_in(mention_uri)} - {did_in(parent.post.id)}:
            answer = self._api.get("app.bsky.actor.getProfiles", actors=sorted(others))
            viewers = (profile.get("viewer") or {} for profile in _listed(answer, "profiles"))
            if any(viewer.get("blockedBy") or viewer.get("blocking") for viewer in viewers):
                raise PostClosedError("There is a block between us and the asker, or the thread's author.")

    def _view(self, uri: str) -> PostView | None:
        views = self._parsed(_listed(self._api.get("app.bsky.feed.getPosts", uris=[uri]), "posts"))
        return next(views, None)

    def _parsed(self, entries: list[Json]) -> Iterator[PostView]:
        us = self._api.session
        return filter(None, (parse_view(entry, {us.did: us.handle}) for entry in entries))

    def _did_of(self, handle: str) -> str | None:
        try:
            return self._api.get("com.atproto.identity.resolveHandle", handle=handle).get("did")
        except NamedError:
            return None

    def _stored(self, collection: str, key: str) -> Json | None:
        where = {"repo": self._api.session.did, "collection": collection, "rkey": key}
        try:
            stored = self._api.get("com.atproto.repo.getRecord", **where)
        except NamedError as error:
            if error.name == "RecordNotFound":
                return None
            raise
        match stored:
            case {"uri": str(), "cid": str(), "value": dict()}:
                return stored
        raise TransientError("Bluesky answered without the record.")

    def _put(self, collection: str, key: str, record: Json, *, replaces: str | None) -> None:
        """Refused with InvalidSwap unless the key holds the record with the hash `replaces`, or none."""
        where = {"repo": self._api.session.did, "collection": collection, "rkey": key}
        body = {**where, "record": {"$type": collection, **record}, "swapRecord": replaces}
        self._api.post("com.atproto.repo.putRecord", body)


def _listed(answer: Json, key: str) -> list[Json]:
    if not isinstance(entries := answer.get(key), list):
        raise TransientError(f"Bluesky answered without the {key}.")
    return [entry for entry in entries if isinstance(entry, dict)]


def _labels(profile: Json | None) -> list[Json]:
    match profile:
        case {"value": {"labels": {"values": list(values)}}}:
            return [{"val": value["val"]} for value in values if isinstance(value, dict) and "val" in value]
    return []
