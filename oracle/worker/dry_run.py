"""A dry run: what the next run would do, with nothing settled, posted or marked as handled."""

import time

from oracle.core.errors import OutageError, VerifyMeError
from oracle.core.job import Job, OutcomeKind
from oracle.core.post import Post
from oracle.feeds.base import PostClosedError
from oracle.feeds.wishes import Wish
from oracle.ledger.queue import OPEN, Queue, State, post_key
from oracle.ledger.schema import now
from oracle.notify.report import Entry, RunReport
from oracle.worker import composing, intake, manners
from oracle.worker.budget import ensure_tokens_for_judges
from oracle.worker.context import ServedFeed, WorkerContext
from oracle.worker.endings import describe, what_was_down
from oracle.worker.reading import read_claim
from oracle.worker.renaming import follow_rename
from oracle.worker.reporting import Reporter, RunErrors

NOT_SENT = "dry run"


def run_dry(context: WorkerContext) -> RunReport:
    """Its pipeline must have no chain."""
    started, reporter, errors = time.monotonic(), Reporter(context), RunErrors()
    entries, queued = list[Entry](), 0
    for served in context.feeds:
        try:
            found, left = _read_feed(context, served, errors)
        except VerifyMeError as error:
            if len(context.feeds) == 1:
                raise
            errors.add(describe(error), error.exit_code)
        else:
            entries, queued = entries + found, queued + left
    seconds = time.monotonic() - started
    return RunReport(entries, errors.texts, (), seconds, reporter.cost(entries), queued, errors.exit_code)


def _read_feed(context: WorkerContext, served: ServedFeed, errors: RunErrors) -> tuple[list[Entry], int]:
    """What becomes of the feed's next posts, and how many would still wait."""
    feed, queue, max_age = served.feed, Queue(context.ledger), served.policy.max_age
    follow_rename(feed, context.ledger, context.feed_names)
    listed, listing = intake.screened(feed, now() - max_age if max_age else None, max_age)
    errors.add_listing(listing)
    known = queue.states([post_key(feed.name, post.id) for post, _ in listed])
    unhandled = [
        (post, skip) for post, skip in listed if known.get(post_key(feed.name, post.id), OPEN[0]) in OPEN
    ]
    # A real run would have noted these wishes by now.
    wishes = {feed.author_id(post): skip for post, skip in unhandled if skip in manners.HEEDED.values()}
    out = {author for author, wish in wishes.items() if author and wish == manners.HEEDED[Wish.STOP]}
    unhandled = [
        (post, skip or (manners.OPTED_OUT if feed.author_id(post) in out else None))
        for post, skip in unhandled
    ]
    entries = [
        Entry(post_key(feed.name, post.id), State.SKIPPED, post, skip) for post, skip in unhandled if skip
    ]
    waiting = intake.in_turns((post for post, skip in unhandled if not skip), queue.last_served(feed.name))
    allowance = served.policy.max_claims_per_run
    while waiting and allowance:
        post = waiting.pop(0)
        try:
            entries.append(_entry(context, served, post))
        except PostClosedError as error:
            entries.append(Entry(post_key(feed.name, post.id), State.SKIPPED, post, str(error)))
        except VerifyMeError as error:
            errors.add(describe(error), error.exit_code)
            break
        if outcome := entries[-1].outcome:
            allowance -= 1
            if outcome.kind is OutcomeKind.OUTAGE:
                errors.add(what_was_down(outcome.record), OutageError.exit_code)
    return entries, len(waiting)


def _entry(context: WorkerContext, served: ServedFeed, listed: Post) -> Entry:
    (post, extraction), key = read_claim(context, served, listed), post_key(served.name, listed.id)
    if extraction.claim is None:
        reply = composing.explanation(context.ledger, served, post, extraction)
        state = reply.state if reply.reason else NOT_SENT
        return Entry(key, State.NO_CLAIM, post, extraction.reason, None, reply.text, state, reply.reason)
    ensure_tokens_for_judges(context)
    outcome = context.pipeline.check(Job(extraction.claim, post=post))
    if outcome.kind is OutcomeKind.OUTAGE:
        return Entry(key, State.WAITING, post, what_was_down(outcome.record), outcome)
    if not (verdict := composing.verdict_reply(context.ledger, served, post, outcome)):
        return Entry(key, "judged", post, None, outcome)
    state = verdict.state if verdict.reason else NOT_SENT
    return Entry(key, "judged", post, None, outcome, verdict.text, state, verdict.reason)
