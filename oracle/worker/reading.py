"""What a queued post asks of us: its own claim, that of the post above it, or nothing."""

import re
from dataclasses import replace

from oracle.core.post import Extraction, Post
from oracle.extract.prose import read_sentences
from oracle.extract.requests import requested, spells_out
from oracle.feeds.base import PostClosedError
from oracle.worker import manners
from oracle.worker.budget import extract
from oracle.worker.context import ServedFeed, WorkerContext


def read_claim(context: WorkerContext, served: ServedFeed, listed: Post) -> tuple[Post, Extraction]:
    """The whole post and what was found in it, or `PostClosedError` if it is not to be answered.

    Where the claim is that of the post above, its text and address stand in, under the mention as the title.
    """
    feed = served.feed
    post = feed.read(listed)
    if feed.account().wrote(post):
        raise PostClosedError("It is our own post.")
    _ensure_welcome(context, served, post)
    own = _calling_us(post, feed.account().name)
    if not feed.lists_mentions:
        return post, extract(context, own)
    sentences = read_sentences(own.text)
    if not spells_out(sentences) and (above := feed.post_above(post)):
        if feed.account().wrote(above):
            raise PostClosedError("It answers our reply, and asks for no new check.")
        _ensure_welcome(context, served, above)
        found = extract(context, above)
        # "Is this true? Seems odd." points at the post above, and makes no claim of its own.
        if found.claim or requested(sentences) is not None or not (second := extract(context, own)).claim:
            return replace(post, title=post.text, content=above.text, url=above.url), replace(
                found, asked=True
            )
        return post, replace(second, asked=True)
    return post, replace(extract(context, own), asked=True)


def _ensure_welcome(context: WorkerContext, served: ServedFeed, post: Post) -> None:
    if reason := manners.why_unwelcome(context.ledger, served, post):
        raise PostClosedError(reason)


def _calling_us(post: Post, name: str | None) -> Post:
    """The rules know us as @verifyme. People put a tag where a sentence ends, often with no full stop."""
    if not name:
        return post
    tag = re.compile(rf"(?<!\w)@{re.escape(name)}(?![\w-]|\.\w)[,:]?", re.IGNORECASE)

    def retagged(text: str) -> str:
        before, *after = tag.split(text)
        called = (f"@verifyme {part.strip()}" for part in after if re.search(r"\w", part))
        return "\n\n".join([before.rstrip(), *called]).strip() if after else text

    return replace(post, title=retagged(post.title), content=retagged(post.content))
