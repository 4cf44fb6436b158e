"""What the sender keeps about its transactions, so that a crash never makes a second one."""

import datetime
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol


class State(StrEnum):
    PENDING = "pending"
    MINED = "mined"
    LOST = "lost"  # Another transaction took the nonce, or the node refused this one outright.


@dataclass(frozen=True, slots=True)
class Attempt:
    """One signed transaction. Its replacements share its nonce and its `series`, the first one's hash.

    `intents` name what it does, such as each vote that it carries. `fields` are what was signed.
    """

    tx_hash: str
    series: str
    intents: tuple[str, ...]
    fields: dict[str, Any]
    raw: bytes
    signed_at: datetime.datetime
    state: State = State.PENDING

    @property
    def nonce(self) -> int:
        return int(self.fields["nonce"])


class Held(Protocol):
    def check(self) -> None:
        """Raise unless the lock is still ours."""


class TxJournal(Protocol):
    """The transactions of one key on one chain. Every list is in the order of signing."""

    def lock(self) -> AbstractContextManager[Held]:
        """Exclude everyone else who signs with this key."""

    def add(self, attempt: Attempt, key: str | None = None) -> None:
        """On disk when this returns."""

    def pending(self) -> Sequence[Sequence[Attempt]]:
        """Each series that is not finished, lowest nonce first."""

    def mined(self, most: int) -> Sequence[Attempt]:
        """The last so many that were seen in a block."""

    def series(self, series: str) -> Sequence[Attempt]: ...

    def series_for(self, key: str) -> str | None:
        """The last series that was added under this key."""

    def forget(self, series: str) -> None:
        """Free its key."""

    def mark_mined(self, attempt: Attempt, gas_used: int, fee_wei: int) -> None:
        """Finish its series and count its cost, once however many report it."""

    def mark_lost(self, series: str) -> None: ...

    def reopen(self, series: str) -> None:
        """Make it pending again, as its block has left the chain."""

    def fees_today_wei(self) -> int: ...
