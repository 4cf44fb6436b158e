"""From a feed's listing to the queue, and the order in which posts are taken."""

import datetime
import logging
from collections import Counter
from collections.abc import Iterable, Mapping

from oracle.core.post import Post
from oracle.feeds.base import Feed, Listing
from oracle.ledger import Ledger
from oracle.ledger.database import Connection
from oracle.ledger.queue import Queue, forget_skipped, post_key
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, set_time
from oracle.worker import manners

log = logging.getLogger(__name__)

# A post is listed only once it has passed its challenge, so it can turn up behind newer ones.
OVERLAP = datetime.timedelta(hours=1)
_TOO_OLD = "longer ago than feed.max_age."


def poll(feed: Feed, ledger: Ledger, max_age: datetime.timedelta | None, *, looks_back: bool) -> Listing:
    """Queue the posts that are new to us, and if it `looks_back`, late ones."""
    queue, times, read_up_to = Queue(ledger), TimesAndCounts(ledger), _read_up_to(feed)
    with ledger.lock("feed"):
        started, newest = now(), times.time(read_up_to)
        bounds = [
            *([newest - OVERLAP * looks_back] if newest else []),
            *([started - max_age] if max_age else []),
        ]
        listed, listing = screened(feed, max(bounds, default=None), max_age)
        known = queue.states([post_key(feed.name, post.id) for post, _ in listed])
        fresh = [(post, skip) for post, skip in listed if post_key(feed.name, post.id) not in known]
        # At once, so that the author's earlier posts in the queue go unanswered too.
        for post, skip in fresh:
            if skip in manners.HEEDED.values():
                manners.heed(ledger, feed, post)
        if fresh:
            queue.add_posts(feed.name, fresh)
        latest = max((post.created_at for post, _ in listed if post.created_at), default=None)
        if latest and latest != newest and not listing.cut_short:
            times.hold(read_up_to, min(latest, started))
    log.info("polled", extra={"feed": feed.source, "listed": len(listed), "new": len(fresh)})
    return listing


def list_again(connection: Connection, feed: Feed, max_age: datetime.timedelta | None) -> None:
    """After a wrong clock: forget how far we read, and the fresh posts that were taken for too old."""
    set_time(connection, _read_up_to(feed), None)
    if max_age:
        forget_skipped(connection, feed.name, _TOO_OLD, posted_after=now() - max_age)


def _read_up_to(feed: Feed) -> str:
    return f"{feed.source} read up to"


def screened(
    feed: Feed, since: datetime.datetime | None, max_age: datetime.timedelta | None
) -> tuple[list[tuple[Post, str | None]], Listing]:
    """The feed's posts, each with the reason to skip it or None, and the listing."""
    account, listing = feed.account(), feed.list_posts(since)

    def why_skipped(post: Post) -> str | None:
        if account.wrote(post):
            return "It is our own post."
        if wish := manners.wish_of(feed, post):
            return manners.HEEDED[wish]
        return listing.closed.get(post.id) or why_too_old(post, max_age)

    return [(post, why_skipped(post)) for post in listing.posts], listing


def why_too_old(post: Post, max_age: datetime.timedelta | None) -> str | None:
    if max_age and post.created_at and now() - post.created_at > max_age:
        return f"It was posted on {post.created_at:%Y-%m-%d %H:%M} UTC, {_TOO_OLD}"
    return None


def in_turns(posts: Iterable[Post], last_served: Mapping[str | None, datetime.datetime]) -> list[Post]:
    """Oldest first, one post of each author at a time.

    An author who was just served goes to the back: their post counts as made at that moment.
    """
    present, seen = now(), Counter[str | None]()
    placed = []
    for post in sorted(posts, key=lambda post: post.created_at or present):
        made = post.created_at or present
        placed.append(((seen[post.author], max(made, last_served.get(post.author, made))), post))
        seen[post.author] += 1
    return [post for _, post in sorted(placed, key=lambda entry: entry[0])]
