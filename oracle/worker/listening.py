"""Reads what people write under our replies."""

import datetime
import itertools
from contextlib import suppress

from oracle.approval.objections import LINK, MAX_REASON_CHARACTERS, take_objection
from oracle.core.errors import InputError
from oracle.core.post import Post
from oracle.core.text import one_line
from oracle.feeds.base import Answer
from oracle.ledger import Ledger
from oracle.ledger.queue import Queue, post_key
from oracle.ledger.replies import Replies
from oracle.ledger.schema import now
from oracle.ledger.times_and_counts import TimesAndCounts, set_count
from oracle.worker import manners
from oracle.worker.context import ServedFeed, WorkerContext
from oracle.worker.corrections import WATCHED_FOR
from oracle.worker.intake import OVERLAP
from oracle.worker.outcomes import stored_outcome

# Where each thread costs a call, a look takes this many of the newest, and as many of the rest in turn.
_THREADS = 5


def listen(context: WorkerContext, served: ServedFeed) -> None:
    """An answer may be read many times, and counts once."""
    ledger, feed, started = context.ledger, served.feed, now()
    ours = Replies(ledger).comments_since(feed.name, started - WATCHED_FOR)
    if not ours:
        return
    times, mark = TimesAndCounts(ledger), f"{feed.name} answers read up to"
    since = (times.time(mark) or started - WATCHED_FOR) - OVERLAP
    answers = feed.answers(_in_turn(ledger, mark, ours) if feed.reads_each_thread else ours, since)
    for answer in sorted(answers, key=_made_at):
        if not (feed.account().wrote(answer.post) or manners.heed(ledger, feed, answer.post)):
            _take_if_objection(ledger, served, answer.post, ours.get(answer.comment_id))
    times.hold(mark, started)


def _take_if_objection(ledger: Ledger, served: ServedFeed, answer: Post, post_id: str | None) -> None:
    """An answer to our verdict is an objection if it has a reason and a link."""
    link = LINK.search(answer.text)
    item = Queue(ledger).get(post_key(served.name, post_id)) if link and post_id else None
    outcome = stored_outcome(ledger, item, item.round) if item and item.round else None
    if not (link and outcome and outcome.settlement) or manners.is_ignored(served, answer):
        return
    # Nobody is told of a refusal, as a flood would then make us post.
    with suppress(InputError):
        take_objection(
            ledger,
            outcome.claim,
            outcome.settlement,
            one_line(LINK.sub(" ", answer.text), MAX_REASON_CHARACTERS),
            link[0].rstrip(".,;:!?”’\"'"),
            sender=f"{served.name} {served.feed.author_id(answer)}",
            origin=one_line(f"{answer.author or 'someone'}, under our reply {answer.url or ''}", 300),
        )


def _in_turn(ledger: Ledger, mark: str, ours: dict[str, str]) -> dict[str, str]:
    start = max(_THREADS, TimesAndCounts(ledger).count(mark))
    with ledger.write() as connection:
        set_count(connection, mark, start + _THREADS if start + _THREADS < len(ours) else 0)
    newest_first = list(ours.items())
    return dict(itertools.chain(newest_first[:_THREADS], newest_first[start : start + _THREADS]))


def _made_at(answer: Answer) -> datetime.datetime:
    return answer.post.created_at or now()
