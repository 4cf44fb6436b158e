"""Posts are filed under their feed's name, so a feed that changes must not double or strand them."""

from collections.abc import Collection

from oracle.feeds.base import Feed
from oracle.feeds.file import NAME_PREFIX, FileFeed
from oracle.ledger import Ledger
from oracle.ledger.feeds import FeedNames
from oracle.ledger.runs import Runs
from oracle.worker.alerts import Alerts
from oracle.worker.lease import is_gone

_RUNS_SEEN = 50


def follow_rename(feed: Feed, ledger: Ledger, in_use: Collection[str]) -> str | None:
    """A file that holds another's posts goes on under that one's name. Gives the news, the first time.

    The names `in_use` are those of the worker's feeds, and a copy of one of them is a feed of its own.
    """
    if not isinstance(feed, FileFeed) or feed.name != feed.source:
        return None
    names = FeedNames(ledger)
    if (earlier := names.continued_by(feed.source)) and earlier not in in_use:
        feed.name = earlier
    elif not names.has_posts(feed.source) and (others := names.starting_with(NAME_PREFIX)):
        posts = feed.list_posts(None).posts
        gone = (other for other in others if other not in in_use)
        if earlier := next((other for other in gone if names.holds(other, posts)), None):
            names.continue_as(feed.source, earlier)
            feed.name = earlier
            return f"{feed.source} holds the posts of {earlier}, so it goes on with that feed's queue."
    return None


def warn_of_stranded(in_use: Collection[str], ledger: Ledger, alerts: Alerts, owner: str) -> None:
    """Unless another worker is alive, which may have that feed."""
    stranded = FeedNames(ledger).unfinished(but=in_use)
    if not stranded:
        return
    others = {run.worker for run in Runs(ledger).latest(_RUNS_SEEN)} - {owner} if ledger.is_postgres else ()
    if all(is_gone(ledger, other) for other in others):
        for name, count in stranded.items():
            alerts.raise_once(
                f"stranded {name}",
                f"{count} {'post waits' if count == 1 else 'posts wait'} for an answer on {name}, which is "
                "not a configured feed. To answer them, run once with that feed under [feed].",
            )
