"""Which search results may be evidence at all, and how much each publisher counts."""

import functools
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from oracle.core.claim import Claim
from oracle.core.evidence import Passage, unarchived
from oracle.core.post import REPLY_OPENING, Post
from oracle.evidence.copies import share_in, shingles
from oracle.evidence.ranking import page_of

_OWN_REPLY = re.compile(REPLY_OPENING.replace(" ", r"\s+").replace(":", r"\s*:"), re.IGNORECASE)
_SHORTEST_UNIQUE_ID = 12
_WORDS_BEYOND_CLAIM = 6
# A scanned document is the post of each of its claims.
_shingles_of_post = functools.lru_cache(maxsize=4)(shingles)


@dataclass(frozen=True, slots=True)
class Domains:
    """The operator's view of publishers. A domain covers its subdomains, and the longest match decides."""

    allow: Collection[str] = ()
    block: Collection[str] = ()
    weights: Mapping[str, float] = field(default_factory=dict)

    def weight(self, url: str | None) -> float:
        """What a passage's score is multiplied by. Zero shuts it out; the user's files always count 1."""
        if not url or url.lower().startswith("file:"):
            return 1
        try:
            host = (urlsplit(unarchived(url)).hostname or "").rstrip(".").encode("idna").decode()
        except ValueError:
            return 0
        labels = host.split(".")
        names = [".".join(labels[start:]) for start in range(len(labels))]
        listed = next((name for name in names if name in self.allow or name in self.block), None)
        if listed in self.block or (self.allow and listed is None):
            return 0
        return next((self.weights[name] for name in names if name in self.weights), 1)


def is_echo(passage: Passage, claim: Claim, posts: Collection[Post]) -> bool:
    """Whether this is one of the posts, a mirror of one, or holds a reply of ours."""
    if _OWN_REPLY.search(passage.text) or _OWN_REPLY.search(passage.title or ""):
        return True
    return any(_is_at(passage, post) or _mirrors(passage, post, claim) for post in posts)


def _is_at(passage: Passage, post: Post) -> bool:
    page = page_of(passage)
    if len(post.id) >= _SHORTEST_UNIQUE_ID and post.id in page:
        return True
    own = page_of(Passage("", post.url))
    return bool(own) and (page == own or page.startswith((f"{own}/", f"{own}?", f"{own}&", f"{own}#")))


def _mirrors(passage: Passage, post: Post, claim: Claim) -> bool:
    # An honest source may state the claim in the post's very words; only a mirror has the rest too.
    if len(passage.text) > 4 * len(post.text):
        return False
    found, posted = shingles(passage.text), _shingles_of_post(post.text)
    beyond_claim = (found & posted) - shingles(claim.text)
    return share_in(found, posted) >= 0.5 and len(beyond_claim) >= _WORDS_BEYOND_CLAIM
