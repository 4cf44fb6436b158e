"""Finds a post's claim with no model."""

import re

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim, canonical_text
from oracle.core.post import Extraction, Post, PostKind
from oracle.core.text import sentences, storable

_REQUEST = re.compile(r"^(?:@\w+\W*)?(?:verify|fact.?check)(?: this)?\s*:\s*", re.IGNORECASE)
_OPINION = re.compile(r"\b(?:I|we|my|best|worst|should|beautiful|overrated|better)\b", re.IGNORECASE)


class RuleExtractor:
    host = None

    def extract(self, post: Post) -> Extraction:
        found = [canonical_text(_REQUEST.sub("", text)) for text in sentences(storable(post.text))]
        for text in sorted(found, key=lambda text: not text.endswith(".")):
            fits = len(text.split()) >= 4 and len(text) <= MAX_CLAIM_CHARACTERS
            if fits and not text.endswith("?") and not _OPINION.search(text):
                date = post.created_at.date() if post.created_at else None
                return Extraction(Claim(text, date), "The post states a checkable fact.", PostKind.CLAIM)
        if any(text.endswith("?") for text in found):
            return Extraction(None, "The post asks a question and asserts nothing.", PostKind.QUESTION)
        return Extraction(None, "The post gives an opinion, which evidence cannot settle.", PostKind.OPINION)
