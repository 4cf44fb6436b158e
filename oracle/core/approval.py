"""What waits for a person, and the rule that says what must."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from oracle.core.consensus import Verdict

Hold = Literal["none", "replies", "all"]


class Kind(StrEnum):
    REPLY = "reply"
    VERDICT = "verdict"
    VOTE = "vote"  # A verdict in a poll, which has a deadline.
    BOND = "bond"
    OBJECTION = "objection"


class Standing(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REJECTED = "rejected"
    LAPSED = "lapsed"  # Its deadline passed with no decision.
    WITHDRAWN = "withdrawn"  # Events left nothing to decide.


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """Something that is done only if a person approves. One `key` is put on the list once.

    `effect` is a sentence that says what approving does, and `details` are shown under their labels.
    `reply` is a text for `feed`, which the person may edit. `data` is the proposer's own, and is not shown.
    """

    key: str
    kind: Kind
    effect: str
    claim: str | None = None
    answer: str | None = None
    reply: str | None = None
    feed: str | None = None
    deadline: datetime.datetime | None = None
    details: Mapping[str, str] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)
    query_hash: str | None = None
    scope: str | None = None
    round: int | None = None
    record_hash: str | None = None
    item_key: str | None = None


@dataclass(frozen=True, kw_only=True)
class Pending(Proposal):
    """A proposal on the list. Once it is closed, nothing more will be done about it, and `note` says why."""

    id: str
    state: Standing
    held_at: datetime.datetime
    decided_by: str | None = None
    decided_at: datetime.datetime | None = None
    edited_reply: str | None = None
    closed_at: datetime.datetime | None = None
    note: str | None = None

    @property
    def final_reply(self) -> str | None:
        return self.edited_reply or self.reply


@dataclass(frozen=True, slots=True)
class HoldPolicy:
    """With `below_confidence` or `not_unanimous`, only a verdict that meets one of them is held."""

    hold: Hold = "none"
    below_confidence: int | None = None
    not_unanimous: bool = False

    def holds_signing(self, verdict: Verdict, panel_size: int | None) -> bool:
        return self.hold == "all" and self._is_doubtful(verdict, panel_size)

    def holds_reply(self, verdict: Verdict | None, panel_size: int | None) -> bool:
        """A reply with no verdict, such as that a post has no claim, is held only if every reply is."""
        return self.hold != "none" and self._is_doubtful(verdict, panel_size)

    def _is_doubtful(self, verdict: Verdict | None, panel_size: int | None) -> bool:
        if self.below_confidence is None and not self.not_unanimous:
            return True
        if verdict is None:
            return False
        # A ruling counts no judges. An unknown size means that our panel was outvoted, or never asked.
        is_split = verdict.rejected or verdict.model_count not in (0, panel_size)
        return verdict.confidence < (self.below_confidence or 0) or (self.not_unanimous and is_split)


def count_of(waiting: Mapping[Kind, int]) -> str:
    """As in "2 replies and 1 verdict wait for a decision."."""
    if not waiting:
        return "Nothing waits for a decision."
    plurals = {kind: "replies" if kind is Kind.REPLY else f"{kind}s" for kind in waiting}
    *most, last = [f"{count:,} {kind if count == 1 else plurals[kind]}" for kind, count in waiting.items()]
    verb = "waits" if sum(waiting.values()) == 1 else "wait"
    return f"{', '.join(most)}{' and ' * bool(most)}{last} {verb} for a decision."
