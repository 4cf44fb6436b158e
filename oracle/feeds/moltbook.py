"""Submolts on Moltbook, as a feed."""

import datetime
import functools
import itertools
import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.core.post import Post
from oracle.core.text import storable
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
from oracle.feeds.challenge import ChallengeSolver
from oracle.feeds.moltbook_api import Json, MoltbookApi
from oracle.feeds.posts import add_to_listing, author_of, parse_moment, parse_post, why_closed
from oracle.net import TransientError

log = logging.getLogger(__name__)

_PAGE_SIZE = 25
_MOST_PAGES = 400
_FIRST_DAY = datetime.timedelta(days=1)


class Moltbook(Feed):
    name = "moltbook"
    reads_each_thread = True

    def __init__(
        self, api: MoltbookApi, submolts: str | Sequence[str], solver: ChallengeSolver | None = None
    ) -> None:
        self._api = api
        self._solver = solver or ChallengeSolver()
        names = [submolts] if isinstance(submolts, str) else submolts
        self._submolts = [name.removeprefix("m/") for name in names]
        self.source = f"moltbook m/{', m/'.join(self._submolts)}"

    def account(self) -> Account:
        name = storable(str(self._agent["name"]))
        created = parse_moment(self._agent.get("created_at") or self._agent.get("createdAt"))
        if created and datetime.datetime.now(datetime.UTC) - created < _FIRST_DAY:
            return Account(name, datetime.timedelta(seconds=60), 20)
        return Account(name, datetime.timedelta(seconds=20), 50)

    def is_claimed(self) -> bool:
        return self._api.get("/agents/status").get("status") != "pending_claim"

    def list_posts(self, since: datetime.datetime | None) -> Listing:
        parts = [self._list(submolt, since) for submolt in self._submolts]
        return Listing(
            [post for part in parts for post in part.posts],
            {post_id: why for part in parts for post_id, why in part.closed.items()},
            [problem for part in parts for problem in part.problems],
            next((part.cut_short for part in parts if part.cut_short), None),
        )

    def _list(self, submolt: str, since: datetime.datetime | None) -> Listing:
        listing = Listing()
        try:
            for page in self._pages("/posts", "posts", submolt=submolt, sort="new", limit=_PAGE_SIZE):
                for fields in page:
                    try:
                        add_to_listing(listing, self._post(fields), fields)
                    except ValueError as error:
                        listing.problems.append(f"A post on Moltbook was left out: {error}.")
                oldest = listing.posts[-1].created_at if listing.posts else None
                if since and oldest and oldest < since:
                    break
            else:
                if len(listing.posts) >= _PAGE_SIZE * _MOST_PAGES:
                    listing.problems.append(f"Only the newest {len(listing.posts):,} posts were listed.")
        except PostClosedError:
            raise ConfigError(
                f"Moltbook has no submolt {submolt}. Check feed.submolt and feed.base_url."
            ) from None
        except (OutageError, RefusedError) as error:
            if not listing.posts or isinstance(error, SuspendedError):
                raise
            why = f"Only the newest {len(listing.posts):,} posts were listed; the rest wait for the next run."
            listing = replace(listing, cut_short=f"{why} {error}")
        # Pages run from the newest, and posts of the same moment should keep their order.
        listing.posts.reverse()
        return listing

    def read(self, post: Post) -> Post:
        fields = _part(self._api.get(_path(post.id)), "post")
        if reason := why_closed(fields):
            raise PostClosedError(reason)
        whole = self._post(fields | {"id": post.id})
        return replace(
            whole, author=whole.author or post.author, created_at=whole.created_at or post.created_at
        )

    def reply(self, post_id: str, text: str, parent_id: str | None = None) -> Comment:
        body = {"content": text} | ({"parent_id": parent_id} if parent_id else {})
        answer = self._api.call("POST", f"{_path(post_id)}/comments", json=body)
        fields = _part(answer, "comment")
        comment = _comment(fields)
        challenge = fields.get("verification") or answer.get("verification")
        if not isinstance(challenge, dict):
            return comment
        return replace(comment, failed_challenge=not self._passes(challenge, post_id, text))

    def find_reply(self, post_id: str, text: str) -> Comment | None:
        us = self.account().name
        for page in self._pages(f"{_path(post_id)}/comments", "comments", sort="new", limit=100):
            for fields in _thread(page):
                if str(fields.get("content")).strip() == text.strip() and author_of(fields) in (us, None):
                    return _comment(fields)
        return None

    def answers(self, ours: Mapping[str, str], since: datetime.datetime | None) -> list[Answer]:
        found = []
        for post_id in dict.fromkeys(ours.values()):
            path, url = f"{_path(post_id)}/comments", _address(post_id)
            with suppress(PostClosedError):
                for page in itertools.islice(self._pages(path, "comments", sort="new", limit=100), 3):
                    for fields in _thread(page):
                        if (parent := str(fields.get("parent_id"))) in ours and not why_closed(fields):
                            with suppress(ValueError):
                                found.append(Answer(parse_post(fields, url), parent))
        return found

    def hidden_replies(self) -> Collection[str]:
        recent = itertools.islice(self._pages("/agents/me/comments", "comments"), 3)
        try:
            comments = [fields for page in recent for fields in page]
        except PostClosedError:
            log.debug("Moltbook does not list our own comments, so hidden ones go unnoticed")
            return ()
        return {str(fields.get("id")) for fields in comments if fields.get("is_spam") is True}

    @functools.cached_property
    def _agent(self) -> Json:
        try:
            agent = _part(self._api.get("/agents/me"), "agent")
        except PostClosedError:
            raise ConfigError(
                "There is no Moltbook API at feed.base_url. It should end in /api/v1."
            ) from None
        if not agent.get("name"):
            raise TransientError("Moltbook did not give our agent's name.")
        return agent

    def _post(self, fields: Json) -> Post:
        post = parse_post(fields, _address(str(fields.get("id"))))
        # The name has been missing from every post during an incident, while the id was there.
        if fields.get("author_id") and fields["author_id"] == self._agent.get("id"):
            return replace(post, author=self.account().name)
        return post

    def _pages(self, path: str, key: str, **query: str | int) -> Iterator[list[Json]]:
        cursor = None
        for _ in range(_MOST_PAGES):
            answer = self._api.get(path, cursor=cursor, **query)
            if not isinstance(page := answer.get(key), list):
                raise TransientError(f"Moltbook answered without the {key}.")
            yield [fields for fields in page if isinstance(fields, dict)]
            if not answer.get("has_more") or answer.get("next_cursor") in (None, "", cursor):
                return
            cursor = answer["next_cursor"]

    def _passes(self, challenge: Json, post_id: str, text: str) -> bool:
        puzzle = str(challenge.get("challenge_text") or challenge.get("challenge"))
        if (answer := self._solver.solve(puzzle)) is None:
            log.warning("could not read a challenge", extra={"challenge": puzzle})
            return False
        body = {
            "verification_code": challenge.get("verification_code") or challenge.get("code"),
            "answer": answer,
        }
        tried = {"challenge": puzzle, "answer": answer}
        try:
            passed = self._api.insist("POST", "/verify", json=body).get("success") is True
        except VerifyMeError as error:
            log.warning("a challenge was not confirmed", extra=tried | {"reason": str(error)})
        else:
            if not passed:
                log.warning("a challenge failed", extra=tried)
            return passed
        # The answer may have counted, with only Moltbook's word of it lost.
        try:
            return (found := self.find_reply(post_id, text)) is not None and not found.failed_challenge
        except VerifyMeError:
            return False


def register_agent(api: MoltbookApi, name: str, description: str) -> tuple[str, str]:
    """Give the new agent's key, and the address where its owner claims it."""
    answer = api.call("POST", "/agents/register", json={"name": name, "description": description})
    agent = _part(answer, "agent")
    if not isinstance(agent.get("api_key"), str):
        raise RefusedError("Moltbook answered without a key. Register the agent on its site.")
    return agent["api_key"], str(agent.get("claim_url"))


def _address(post_id: str) -> str:
    return f"https://www.moltbook.com/post/{quote(storable(post_id))}"


def _path(post_id: str) -> str:
    return f"/posts/{quote(post_id, safe='')}"


def _part(answer: Json, key: str) -> Json:
    if not isinstance(part := answer.get(key), dict):
        raise TransientError(f"Moltbook answered without the {key}.")
    return part


def _comment(fields: Json) -> Comment:
    return Comment(
        storable(str(fields.get("id"))), fields.get("verification_status") in ("pending", "failed")
    )


def _thread(comments: object) -> Iterator[Json]:
    for fields in comments if isinstance(comments, list) else ():
        if isinstance(fields, dict):
            yield fields
            yield from _thread(fields.get("replies"))
