"""Whom we answer: who has addressed us, and who has asked to be left alone."""

import re

from oracle.core.post import Post
from oracle.feeds.base import Feed
from oracle.feeds.wishes import Wish, wish_in
from oracle.ledger import Ledger
from oracle.ledger.opt_outs import OptOuts
from oracle.ledger.schema import now
from oracle.worker.context import ServedFeed

OPTED_OUT = "Its author has asked not to be answered."
HEEDED = {
    Wish.STOP: "Its author asks not to be answered.",
    Wish.START: "Its author asks to be answered again.",
}


def is_addressed(feed: Feed, post: Post) -> bool:
    return feed.lists_mentions or bool(_address(feed).search(post.text))


def why_unasked(choice: str, setting: str, feed: Feed, post: Post) -> str | None:
    """Why a comment that gives no verdict is left out, where the operator's `setting` is `choice`."""
    if choice == "never":
        return f"feed.{setting} is never."
    if choice == "when_addressed" and not is_addressed(feed, post):
        return "The post does not address us."
    return None


def wish_of(feed: Feed, post: Post, *, answers_us: bool = False) -> Wish | None:
    if not (answers_us or is_addressed(feed, post)):
        return None
    return wish_in(_address(feed).sub(" ", post.text))


def heed(ledger: Ledger, feed: Feed, post: Post) -> bool:
    """Note a wish to be left alone or answered again, in a post that speaks to us. False if it has none."""
    if (wish := wish_of(feed, post, answers_us=True)) and (author := feed.author_id(post)):
        at = min(post.created_at or now(), now())
        OptOuts(ledger).note(feed.name, author, at, is_out=wish is Wish.STOP)
    return bool(wish)


def is_ignored(served: ServedFeed, post: Post) -> bool:
    names = {served.feed.author_id(post), (post.author or "").casefold()}
    return not names.isdisjoint(served.policy.ignore_authors)


def why_unwelcome(ledger: Ledger, served: ServedFeed, post: Post) -> str | None:
    if not (author := served.feed.author_id(post)):
        return None
    if is_ignored(served, post):
        return "Its author is in feed.ignore_authors."
    return OPTED_OUT if OptOuts(ledger).is_out(served.name, author) else None


def _address(feed: Feed) -> re.Pattern[str]:
    names = (feed.account().name, "!verify", "verifyme")
    return re.compile(
        rf"@?(?<!\w)(?:{'|'.join(re.escape(name) for name in names if name)})(?!\w)", re.IGNORECASE
    )
