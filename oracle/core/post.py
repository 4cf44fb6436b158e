"""A post on a feed, and the claim found in it."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

from oracle.core.claim import Claim

# Each of our replies starts so, which is how a search knows never to take one as evidence.
REPLY_OPENING = "VerifyMe verdict:"


@dataclass(frozen=True, slots=True)
class Post:
    id: str
    title: str = ""
    content: str = ""
    author: str | None = None
    created_at: datetime.datetime | None = None
    url: str | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(part for part in (self.title, self.content) if part.strip())


class PostKind(StrEnum):
    CLAIM = "claim"
    OPINION = "opinion"
    QUESTION = "question"
    SELF_REPORT = "self_report"
    PRIVATE = "private"
    FICTION = "fiction"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Extraction:
    """The post's claim, or None. `reason` is a sentence about this very post, fit to publish.

    `asked` marks a claim that the author asks us to check, and does not vouch for. One that is not
    `self_contained`, such as "They funded it.", states a fact that nobody could look up.
    """

    claim: Claim | None
    reason: str
    kind: PostKind
    tokens: int = 0
    asked: bool = False
    self_contained: bool = True
