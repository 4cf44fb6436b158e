"""From a feed's listing to the queue, and the order in which posts are taken."""

import datetime
import logging
from collections import Counter
from collections.abc import Iterable, Mapping

from oracle.core.post import Post
from oracle.feeds.base import Feed
from oracle.ledger import Ledger
from oracle.ledger.queue import Queue, post_key
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts

log = logging.getLogger(__name__)

# A post is listed only once it has passed its challenge, so it can turn up behind newer ones.
OVERLAP = datetime.timedelta(hours=1)


def poll(feed: Feed, ledger: Ledger, max_age: datetime.timedelta | None, *, looks_back: bool) -> list[str]:
    """Queue the posts that are new to us, and if it `looks_back`, late ones. Gives what could not be read."""
    queue, times, read_up_to = Queue(ledger), TimesAndCounts(ledger), f"{feed.source} read up to"
    with ledger.lock("feed"):
        started, newest = now(), times.time(read_up_to)
        bounds = [
            *([newest - OVERLAP * looks_back] if newest else []),
            *([started - max_age] if max_age else []),
        ]
        listed, problems = screened(feed, max(bounds, default=None), max_age)
        known = queue.states([post_key(feed.name, post.id) for post, _ in listed])
        fresh = [(post, skip) for post, skip in listed if post_key(feed.name, post.id) not in known]
        if fresh:
            queue.add_posts(feed.name, fresh)
            if latest := max((post.created_at for post, _ in listed if post.created_at), default=None):
                times.hold(read_up_to, min(latest, started))
    log.info("polled", extra={"feed": feed.source, "listed": len(listed), "new": len(fresh)})
    return problems


def screened(
    feed: Feed, since: datetime.datetime | None, max_age: datetime.timedelta | None
) -> tuple[list[tuple[Post, str | None]], list[str]]:
    """The feed's posts, each with the reason to skip it or None, and what could not be read."""
    account, listing = feed.account(), feed.list_posts(since)
    return [
        (
            post,
            "It is our own post."
            if account.wrote(post)
            else listing.closed.get(post.id) or why_too_old(post, max_age),
        )
        for post in listing.posts
    ], listing.problems


def why_too_old(post: Post, max_age: datetime.timedelta | None) -> str | None:
    if max_age and post.created_at and now() - post.created_at > max_age:
        return f"It was posted on {post.created_at:%Y-%m-%d %H:%M} UTC, longer ago than feed.max_age."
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
