"""`[approval]`."""

from typing import Self

from pydantic import Field, model_validator

from oracle.config.base import Section
from oracle.core.approval import Hold, HoldPolicy


class ApprovalSettings(Section):
    """What the worker holds until a person decides."""

    hold: Hold = Field(
        "none",
        description='With "replies" a verdict is settled and its reply waits for a person. With "all" '
        "verdicts, votes and bonds wait too, before anything is signed.",
    )
    below_confidence: int | None = Field(
        None, ge=1, le=100, description="If it is set, a verdict with this confidence or more is not held."
    )
    not_unanimous: bool = Field(
        False,
        description="If it is true, a verdict that every judge gave is not held. Together with "
        "`below_confidence`, a verdict must pass both tests to go out by itself.",
    )
    telegram_users: tuple[int, ...] = Field(
        (),
        description="These users, given by their numeric ids, may decide with the buttons in the "
        "`[telegram]` chat. With none, the messages have no buttons.",
    )

    @model_validator(mode="after")
    def _narrows_something(self) -> Self:
        if "hold" not in self.model_fields_set and (self.below_confidence or self.not_unanimous):
            raise ValueError('say what to hold, with hold = "replies" or hold = "all"')
        return self

    @property
    def policy(self) -> HoldPolicy:
        return HoldPolicy(self.hold, self.below_confidence, self.not_unanimous)
