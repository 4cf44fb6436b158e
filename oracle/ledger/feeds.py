"""The feeds that the queue has posts of."""

from collections import Counter
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from oracle.core.post import Post
from oracle.ledger.database import Ledger
from oracle.ledger.queue import SKIPPED_CHARACTERS, UNDER_WAY, items
from oracle.ledger.replies import UNSENT, replies
from oracle.ledger.times_and_counts import marks, set_count


class FeedNames:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def has_posts(self, feed: str) -> bool:
        return self._ledger.scalar(sa.select(items.c.key).where(items.c.feed == feed).limit(1)) is not None

    def starting_with(self, prefix: str) -> list[str]:
        """The one that was used last comes first."""
        query = sa.select(items.c.feed).where(items.c.feed.startswith(prefix, autoescape=True))
        query = query.group_by(items.c.feed).order_by(sa.func.max(items.c.queued_at).desc())
        return self._ledger.column(query)

    def holds(self, feed: str, posts: Sequence[Post]) -> bool:
        """Whether most of the ids that these posts share with the feed have the same text there."""
        opening = sa.func.substr(items.c.content, 1, SKIPPED_CHARACTERS)
        rows = self._ledger.rows(sa.select(items.c.post_id, items.c.title, opening).filter_by(feed=feed))
        stored = {post_id: (title, text) for post_id, title, text in rows}
        shared = [post for post in posts if post.id in stored]
        same = sum(stored[post.id] == (post.title, post.content[:SKIPPED_CHARACTERS]) for post in shared)
        return 2 * same > len(shared)

    def continue_as(self, new: str, earlier: str) -> None:
        with self._ledger.write() as connection:
            set_count(connection, _continues(new) + earlier, 1)

    def continued_by(self, new: str) -> str | None:
        prefix = _continues(new)
        name = self._ledger.scalar(
            sa.select(marks.c.name).where(sa.func.substr(marks.c.name, 1, len(prefix)) == prefix)
        )
        return name.removeprefix(prefix) if name else None

    def unfinished(self, *, but: Collection[str]) -> Counter[str]:
        """How many posts of each other feed wait for a verdict or a reply."""
        posts = sa.select(items.c.feed).where(items.c.state.in_(UNDER_WAY), items.c.feed.not_in(["", *but]))
        unsent = sa.select(replies.c.feed).where(replies.c.state.in_(UNSENT), replies.c.feed.not_in(but))
        return Counter([*self._ledger.column(posts), *self._ledger.column(unsent)])


def _continues(feed: str) -> str:
    return f"{feed} continues "
