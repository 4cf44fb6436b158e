"""Whether a post gets a reply. Near-identical comments get an account suspended."""

import datetime
from dataclasses import replace

from oracle.core.job import Job, Outcome
from oracle.core.post import Extraction, Post
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.feeds.text import is_near
from oracle.ledger import Ledger
from oracle.ledger.queue import Queue, post_key
from oracle.ledger.replies import NO_ROUND, Replies, ReplyState, StoredReply
from oracle.ledger.schema import now
from oracle.worker import manners
from oracle.worker.context import ServedFeed, WorkerContext

DAY = datetime.timedelta(days=1)
MOST_REPLIES_ON_A_CLAIM_A_DAY = 5


def verdict_reply(ledger: Ledger, served: ServedFeed, post: Post, outcome: Outcome) -> StoredReply | None:
    """The first reply to a post, or a correction. None if we have given this answer, or hold it."""
    written, answer = Replies(ledger).of_item(post_key(served.name, post.id)), outcome.verdict.answer
    if any(reply.state == ReplyState.HELD and reply.answer == answer for reply in written):
        return None
    said = [reply for reply in written if reply.state not in (ReplyState.WITHHELD, ReplyState.HELD)]
    # A reorganisation can settle one round twice, and its second reply then takes the next number.
    round = outcome.settlement.round if outcome.settlement else NO_ROUND
    round = max(round, written[-1].round + 1) if written else round
    if said:
        # The chain may have lost the round that we answered with.
        if (before := said[-1].answer) == answer:
            return None
        text = served.writer.verdict(outcome, post, corrects=before)
        return replace(_reply(served, post, round, text, None), corrects_round=said[-1].round, answer=answer)
    repeated, withheld = Queue(ledger).count_claim(outcome.claim.query_hash) > 1, None
    if answer == Answer.UNVERIFIABLE:
        choice = served.policy.explain_unverifiable
        withheld = manners.why_unasked(choice, "explain_unverifiable", served.feed, post)
    is_unasked = not (withheld or served.feed.lists_mentions)
    if is_unasked and repeated and served.policy.limits(served.feed.account()).comments_per_day:
        earlier = Replies(ledger).count_on_claim(served.name, outcome.claim.query_hash, now() - DAY)
        if earlier >= MOST_REPLIES_ON_A_CLAIM_A_DAY:
            withheld = f"This claim has had {earlier} replies within a day."
    text = served.writer.verdict(outcome, post, repeated=repeated)
    return replace(_reply(served, post, round, text, withheld), answer=answer)


def draft(context: WorkerContext, job: Job, record: Record) -> StoredReply | None:
    """The first reply that the job's post would get with this record, which is not settled yet."""
    item = Queue(context.ledger).get(job.key) if job.key else None
    if not (item and item.post and (served := context.feed_named(item.feed))):
        return None
    reply = verdict_reply(context.ledger, served, item.post, Outcome.judged(record))
    return reply if reply and reply.state == ReplyState.QUEUED and not reply.corrects_round else None


def explanation(ledger: Ledger, served: ServedFeed, post: Post, extraction: Extraction) -> StoredReply:
    """The comment on a post with no claim."""
    policy, text = served.policy, served.writer.no_claim(extraction.reason)
    earlier = Replies(ledger).explanations(served.name)
    withheld = manners.why_unasked(policy.explain_no_claim, "explain_no_claim", served.feed, post)
    if not withheld and sum(at > now() - DAY for _, at in earlier) >= policy.explanations_per_day:
        withheld = "feed.explanations_per_day is used up."
    # Whoever tags us gets an answer, however like the last one it is.
    if not (withheld or served.feed.lists_mentions) and is_near(text, (other for other, _ in earlier)):
        withheld = "It is too close to an earlier comment."
    return _reply(served, post, NO_ROUND, text, withheld)


def _reply(served: ServedFeed, post: Post, round: int, text: str, withheld: str | None) -> StoredReply:
    state = ReplyState.WITHHELD if withheld else ReplyState.QUEUED
    return StoredReply(
        post_key(served.name, post.id), round, served.name, post.id, text, state=state, reason=withheld
    )
