"""Whether a post gets a reply. Near-identical comments get an account suspended."""

import datetime
import re
from dataclasses import replace

from oracle.core.job import Outcome
from oracle.core.post import REPLY_OPENING, Extraction, Post
from oracle.feeds.base import Feed
from oracle.feeds.text import is_near, no_claim_reply
from oracle.ledger.queue import Queue, post_key
from oracle.ledger.replies import NO_ROUND, Replies, ReplyState, StoredReply
from oracle.ledger.schema import now
from oracle.worker.context import WorkerContext

DAY = datetime.timedelta(days=1)
MOST_REPLIES_ON_A_CLAIM_A_DAY = 5


def verdict_reply(context: WorkerContext, feed: Feed, post: Post, outcome: Outcome) -> StoredReply | None:
    """The first reply to a post, or a correction. None if we have given this answer already."""
    written = Replies(context.ledger).of_item(post_key(feed.name, post.id))
    said = [reply for reply in written if reply.state != ReplyState.WITHHELD]
    # A reorganisation can settle one round twice, and its second reply then takes the next number.
    round = outcome.settlement.round if outcome.settlement else NO_ROUND
    round = max(round, written[-1].round + 1) if written else round
    if said:
        # Only its text says what we answered, as the chain may have lost that round.
        before = said[-1].text.removeprefix(REPLY_OPENING).split()[0]
        if before == outcome.verdict.answer:
            return None
        text = context.writer.verdict(outcome, post, corrects=before)
        return replace(_reply(feed, post, round, text, None), corrects_round=said[-1].round)
    repeated, withheld = Queue(context.ledger).count_claim(outcome.claim.query_hash) > 1, None
    if repeated and context.policy.limits(feed.account()).comments_per_day:
        earlier = Replies(context.ledger).count_on_claim(feed.name, outcome.claim.query_hash, now() - DAY)
        if earlier >= MOST_REPLIES_ON_A_CLAIM_A_DAY:
            withheld = f"This claim has had {earlier} replies within a day."
    return _reply(feed, post, round, context.writer.verdict(outcome, post, repeated=repeated), withheld)


def explanation(context: WorkerContext, feed: Feed, post: Post, extraction: Extraction) -> StoredReply:
    """The comment on a post with no claim."""
    policy, text = context.policy, no_claim_reply(extraction.reason)
    earlier = Replies(context.ledger).explanations(feed.name)
    withheld = None
    if policy.explain_no_claim == "never":
        withheld = "feed.explain_no_claim is never."
    elif policy.explain_no_claim == "when_addressed" and not _is_addressed(post, feed.account().name):
        withheld = "The post does not address us."
    elif sum(at > now() - DAY for _, at in earlier) >= policy.explanations_per_day:
        withheld = "feed.explanations_per_day is used up."
    elif is_near(text, (other for other, _ in earlier)):
        withheld = "It is too close to an earlier comment."
    return _reply(feed, post, NO_ROUND, text, withheld)


def _is_addressed(post: Post, agent_name: str | None) -> bool:
    names = "|".join(re.escape(name) for name in ("!verify", "verifyme", agent_name) if name)
    return bool(re.search(rf"(?<!\w)(?:{names})(?!\w)", post.text, re.IGNORECASE))


def _reply(feed: Feed, post: Post, round: int, text: str, withheld: str | None) -> StoredReply:
    state = ReplyState.WITHHELD if withheld else ReplyState.QUEUED
    return StoredReply(
        post_key(feed.name, post.id), round, feed.name, post.id, text, state=state, reason=withheld
    )
