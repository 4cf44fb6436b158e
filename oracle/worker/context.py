"""What a worker is made of, and the operator's choices."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from oracle.core.approval import HoldPolicy
from oracle.core.job import Served
from oracle.core.ports import Chain, Extractor
from oracle.core.reply import Reply
from oracle.core.settlement import Settlement
from oracle.evidence.researcher import ReadPage
from oracle.feeds.base import Account, Feed
from oracle.feeds.text import ReplyWriter
from oracle.ledger import Ledger
from oracle.markets.reality.watching import QuestionWatcher
from oracle.notify.telegram import Telegram
from oracle.pipeline import Pipeline


class WorkerChain(Chain, Protocol):
    guard: Callable[[], None]

    @property
    def name(self) -> str: ...

    def ensure_ready(self) -> None: ...

    def balance_wei(self) -> int: ...

    def tx_url(self, tx_hash: str) -> str | None: ...

    def last_block_time(self) -> datetime.datetime: ...

    def final_block(self) -> int | None:
        """The last block that no reorganisation should remove; None on a chain that has none."""

    def read_again(self, settlements: Sequence[Settlement]) -> list[Settlement | None]:
        """What the chain now holds for each round. One that has not changed is given back as it is."""

    def send_again(self, lost: Sequence[Settlement]) -> None:
        """Settle these rounds with their old transactions where that can be done, as replies cite those."""


@dataclass(frozen=True, slots=True)
class Policy:
    """The choices that hold for every feed. `every` is the pace of runs where there is no feed."""

    every: datetime.timedelta
    lease: datetime.timedelta
    quorum_poll: datetime.timedelta
    concurrency: int
    max_attempts: int
    daily_tokens: int
    low_balance_wei: int
    report_idle_runs: bool
    chain_poll: datetime.timedelta
    approval: HoldPolicy
    telegram_users: frozenset[int]


@dataclass(frozen=True, slots=True)
class FeedPolicy:
    """The choices for one feed, as in `FeedSettings`. A comment limit that is None is the feed's own."""

    every: datetime.timedelta
    max_claims_per_run: int
    max_age: datetime.timedelta | None
    comment_interval: datetime.timedelta | None
    comments_per_day: int | None
    max_failed_challenges: int
    explain_no_claim: str
    explain_unverifiable: str
    ignore_authors: frozenset[str]
    explanations_per_day: int

    def limits(self, account: Account) -> Account:
        interval = account.comment_interval if self.comment_interval is None else self.comment_interval
        # Whoever sets no interval at all says that the platform's limits do not apply.
        per_day = self.comments_per_day or (account.comments_per_day if interval else None)
        return replace(account, comment_interval=interval, comments_per_day=per_day)


@dataclass(frozen=True, slots=True, eq=False)
class ServedFeed:
    """A feed, with the operator's choices for it and the writer of its replies."""

    feed: Feed
    policy: FeedPolicy
    writer: ReplyWriter

    @property
    def name(self) -> str:
        return self.feed.name


@dataclass(frozen=True, slots=True)
class Duty:
    """Work beside the posts: done at the start and then `every` so often, on a thread of its own.

    `perform` is given a function that says whether to stop. What it gives or raises is reported.
    A pass never overlaps the last one, and `run --once` waits for exactly one.
    """

    every: datetime.timedelta
    perform: Callable[[Callable[[], bool]], Served | None]


@dataclass(frozen=True)
class WorkerContext:
    """`chores` are hourly. `prepare` loads what the first claim would otherwise wait for."""

    ledger: Ledger
    pipeline: Pipeline
    extractor: Extractor
    policy: Policy
    tx_url: Callable[[str], str | None]
    price: Callable[[Reply], float | None]
    read_page: ReadPage
    feeds: Sequence[ServedFeed] = ()
    telegram: Telegram | None = None
    duties: Sequence[Duty] = ()
    questions: QuestionWatcher | None = None
    chores: Sequence[Callable[[], object]] = ()
    prepare: Callable[[], None] = lambda: None

    @property
    def feed_names(self) -> list[str]:
        return [served.name for served in self.feeds]

    def feed_named(self, name: str | None) -> ServedFeed | None:
        return next((served for served in self.feeds if served.name == name), None)
