"""What to deploy, checked before anything is sent."""

from dataclasses import dataclass
from datetime import timedelta

from oracle.core.errors import InputError

MAX_OPERATORS = 31


@dataclass(frozen=True, slots=True)
class CommitteePlan:
    """With no `operators` or `owner`, the deploying key is that. No `quorum` leaves it to the contract."""

    operators: tuple[str, ...] = ()
    quorum: int | None = None
    owner: str | None = None
    voting_window: timedelta = timedelta(hours=1)
    cooldown: timedelta = timedelta(hours=1)
    governance_delay: timedelta = timedelta(days=2)

    def __post_init__(self) -> None:
        size = len(self.operators) or 1
        if size > MAX_OPERATORS:
            raise InputError(f"A committee has at most {MAX_OPERATORS} operators, not {size}. List fewer.")
        for operator in self.operators:
            if self.operators.count(operator) > 1:
                raise InputError(f"The operator {operator} is listed twice. List each one once.")
        if self.quorum is not None and not size // 2 < self.quorum <= size:
            raise InputError(
                f"A quorum of {self.quorum} does not fit a committee of {size}: it must be more than half. "
                f"Choose from {size // 2 + 1} to {size}."
            )
        if self.voting_window < timedelta(seconds=1):
            raise InputError('The voting window is under a second. Give operators time, such as "1h".')
        if max(self.voting_window, self.cooldown, self.governance_delay).total_seconds() >= 2**32:
            raise InputError("A duration is over 136 years, which the contract cannot hold. Shorten it.")


@dataclass(frozen=True, slots=True)
class ChainlinkPlan:
    forwarder: str
    workflow_owner: str


Plan = CommitteePlan | ChainlinkPlan
