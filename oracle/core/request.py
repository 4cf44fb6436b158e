"""A question put to the committee on chain, and which texts operators decline to judge."""

import re
from dataclasses import dataclass
from enum import StrEnum

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim, canonical_text
from oracle.core.errors import InputError
from oracle.core.settlement import Tally

# Not `language.words`, which may change: operators on different releases must decline alike.
_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+)*")
_QUESTION = "is a question"


class Status(StrEnum):
    """Where a request or a poll stands, in the contract's order. All but the first two are final."""

    WAITING = "waiting"
    OPEN = "open"
    SETTLED = "settled"
    EXPIRED = "expired"
    DEADLOCKED = "deadlocked"
    DECLINED = "declined"
    CANCELLED = "cancelled"

    @property
    def is_final(self) -> bool:
        return self not in (Status.WAITING, Status.OPEN)

    @property
    def is_lapse(self) -> bool:
        """Whether it ended with no verdict."""
        return self.is_final and self is not Status.SETTLED


_CAUSES = {
    Status.WAITING: "its poll has not opened yet",
    Status.OPEN: "operators are voting",
    Status.SETTLED: "a quorum agreed",
    Status.EXPIRED: "no quorum agreed within the voting window",
    Status.DEADLOCKED: "the votes are split so that no quorum is possible",
    Status.DECLINED: "a quorum declined to judge the text",
    Status.CANCELLED: "the asker withdrew it",
}


@dataclass(frozen=True, slots=True)
class Request:
    """`text` is as it was sent. Times are the chain's, in Unix seconds, and zero where there is none.

    `round` is the one that an open poll is for, or the one that answered. From `due_at` on,
    advancing the request opens its poll or closes it.
    """

    id: int
    query_hash: str
    text: bytes
    asker: str
    fee_wei: int
    not_before: int
    callback_gas: int
    status: Status
    poll: int
    round: int
    deadline: int
    due_at: int
    tally: Tally | None = None

    @property
    def cause(self) -> str:
        """Why it stands as it does, as a clause."""
        if self.status is Status.SETTLED and not self.poll:
            return "a standing verdict was fresh enough"
        if self.status is Status.DECLINED and (flaw := flaw_in(self.text)):
            return f"the text {flaw}"
        return _CAUSES[self.status]


@dataclass(frozen=True, slots=True)
class Asked:
    """The round that a job waits for, and the request that asks for it, once that is published."""

    round: int
    request_id: int | None = None


def flaw_in(data: bytes) -> str | None:
    """Why this is no claim to judge, such as "is a question"; None if it is one.

    A quorum must decline alike, so only the form counts. An opinion is judged, as UNVERIFIABLE.
    """
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return "is not UTF-8"
    if text != canonical_text(text) or "\0" in text:
        return "is not in canonical form"
    if len(text) > MAX_CLAIM_CHARACTERS:
        return f"has over {MAX_CLAIM_CHARACTERS:,} characters"
    if text.endswith(("?", "？", "؟")):
        return _QUESTION
    # Some scripts put no spaces between words.
    if len(_WORD.findall(text.casefold())) < (2 if text.isascii() else 1):
        return "is not a whole statement"
    return None


def ensure_judgeable(claim: Claim) -> None:
    """Refuse what operators would decline, before its request costs anything."""
    if flaw := flaw_in(claim.text.encode()):
        other_way = ", or get an answer off chain with `verifyme resolve`" * (flaw == _QUESTION)
        raise InputError(
            f"“{claim.text}” {flaw}, so operators would decline it. Write it as a statement{other_way}."
        )
