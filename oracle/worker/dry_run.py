"""A dry run: what the next run would do, with nothing settled, posted or marked as handled."""

import time

from oracle.core.errors import OutageError, VerifyMeError
from oracle.core.job import Job, OutcomeKind
from oracle.core.post import Post
from oracle.feeds.base import Feed, PostClosedError
from oracle.ledger.queue import OPEN, Queue, State, post_key
from oracle.ledger.schema import now
from oracle.notify.report import Entry, RunReport
from oracle.worker import composing, intake
from oracle.worker.budget import ensure_tokens_for_judges, extract
from oracle.worker.context import WorkerContext
from oracle.worker.endings import describe, what_was_down
from oracle.worker.renaming import follow_rename
from oracle.worker.reporting import Reporter, RunErrors

NOT_SENT = "dry run"


def run_dry(context: WorkerContext, feed: Feed) -> RunReport:
    """Its pipeline must have no chain."""
    started, reporter, errors = time.monotonic(), Reporter(context), RunErrors()
    queue, max_age = Queue(context.ledger), context.policy.max_age
    follow_rename(feed, context.ledger)
    listed, listing = intake.screened(feed, now() - max_age if max_age else None, max_age)
    errors.add_listing(listing)
    known = queue.states([post_key(feed.name, post.id) for post, _ in listed])
    unhandled = [
        (post, skip) for post, skip in listed if known.get(post_key(feed.name, post.id), OPEN[0]) in OPEN
    ]
    entries = [
        Entry(post_key(feed.name, post.id), State.SKIPPED, post, skip) for post, skip in unhandled if skip
    ]
    waiting = intake.in_turns((post for post, skip in unhandled if not skip), queue.last_served(feed.name))
    allowance = context.policy.max_claims_per_run
    while waiting and allowance:
        post = waiting.pop(0)
        try:
            entries.append(_entry(context, feed, post))
        except PostClosedError as error:
            entries.append(Entry(post_key(feed.name, post.id), State.SKIPPED, post, str(error)))
        except VerifyMeError as error:
            errors.add(describe(error), error.exit_code)
            break
        if outcome := entries[-1].outcome:
            allowance -= 1
            if outcome.kind is OutcomeKind.OUTAGE:
                errors.add(what_was_down(outcome.record), OutageError.exit_code)
    seconds = time.monotonic() - started
    return RunReport(
        entries, errors.texts, (), seconds, reporter.cost(entries), len(waiting), errors.exit_code
    )


def _entry(context: WorkerContext, feed: Feed, listed: Post) -> Entry:
    post, key = feed.read(listed), post_key(feed.name, listed.id)
    extraction = extract(context, post)
    if extraction.claim is None:
        reply = composing.explanation(context, feed, post, extraction)
        state = reply.state if reply.reason else NOT_SENT
        return Entry(key, State.NO_CLAIM, post, extraction.reason, None, reply.text, state, reply.reason)
    ensure_tokens_for_judges(context)
    outcome = context.pipeline.check(Job(extraction.claim, post=post))
    if outcome.kind is OutcomeKind.OUTAGE:
        return Entry(key, State.WAITING, post, what_was_down(outcome.record), outcome)
    return Entry(key, "judged", post, None, outcome, context.writer.verdict(outcome, post), NOT_SENT)
