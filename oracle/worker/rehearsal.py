"""A dry run: what the next run would do, with nothing settled, posted or marked as handled."""

import time
from dataclasses import replace

from oracle.core.errors import OutageError, VerifyMeError
from oracle.core.job import Job
from oracle.core.post import Post
from oracle.feeds.base import Feed, PostClosedError
from oracle.ledger.queue import OPEN, Queue, State, post_key
from oracle.ledger.schema import now
from oracle.notify.report import Entry, RunReport
from oracle.worker import composing, intake
from oracle.worker.parts import Parts
from oracle.worker.reporting import Reporter, RunErrors
from oracle.worker.steps import describe, ensure_tokens, extract, what_was_down

NOT_SENT = "dry run"


def rehearse(parts: Parts, feed: Feed) -> RunReport:
    started, reporter, errors = time.monotonic(), Reporter(parts), RunErrors()
    queue, max_age = Queue(parts.ledger), parts.policy.max_age
    listed, problems = intake.screened(feed, now() - max_age if max_age else None, max_age)
    for problem in problems:
        errors.add(problem)
    known = queue.states([post_key(feed.name, post.id) for post, _ in listed])
    unhandled = [
        (post, skip) for post, skip in listed if known.get(post_key(feed.name, post.id), OPEN[0]) in OPEN
    ]
    entries = [
        Entry(post_key(feed.name, post.id), State.SKIPPED, post, skip) for post, skip in unhandled if skip
    ]
    waiting = intake.in_turns((post for post, skip in unhandled if not skip), queue.last_served(feed.name))
    allowance = parts.policy.max_claims_per_run
    while waiting and allowance:
        post = waiting.pop(0)
        try:
            entries.append(_entry(parts, feed, post))
        except PostClosedError as error:
            entries.append(Entry(post_key(feed.name, post.id), State.SKIPPED, post, str(error)))
        except VerifyMeError as error:
            errors.add(describe(error), error.exit_code)
            break
        if outcome := entries[-1].outcome:
            allowance -= 1
            if outcome.is_outage:
                errors.add(what_was_down(outcome.record), OutageError.exit_code)
    seconds = time.monotonic() - started
    return RunReport(
        entries, errors.texts, (), seconds, reporter.cost(entries), len(waiting), errors.exit_code
    )


def _entry(parts: Parts, feed: Feed, listed: Post) -> Entry:
    post, key = feed.read(listed), post_key(feed.name, listed.id)
    extraction = extract(parts, post)
    if extraction.claim is None:
        reply = composing.explanation(parts, feed, post, extraction)
        state = reply.state if reply.reason else NOT_SENT
        return Entry(key, State.NO_CLAIM, post, extraction.reason, None, reply.text, state, reply.reason)
    if any(judge.host for judge in parts.pipeline.panel.judges):
        ensure_tokens(parts)
    outcome = replace(parts.pipeline, chain=None).check(Job(extraction.claim, post=post))
    if outcome.is_outage:
        return Entry(key, State.WAITING, post, what_was_down(outcome.record), outcome)
    return Entry(key, "judged", post, None, outcome, parts.writer.verdict(outcome, post), NOT_SENT)
