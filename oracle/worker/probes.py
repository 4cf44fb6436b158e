"""Tells a service that is down from one that fails on a single post, by asking it about something else."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from oracle.core.claim import Claim
from oracle.core.errors import VerifyMeError
from oracle.core.evidence import Passage
from oracle.core.post import Post
from oracle.core.record import Record
from oracle.feeds.base import Feed, PostClosedError
from oracle.ledger.queue import Queue
from oracle.ledger.spend import Spend, add_spend
from oracle.pipeline.checking import judge_claim
from oracle.worker.budget import extract
from oracle.worker.context import WorkerContext

Found = TypeVar("Found")

_TEXT = "The Danube flows through ten countries."
# In an outage, every claim that waits would otherwise add a question of its own.
_QUIET_SECONDS = 10


class Probes:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._asking = threading.Lock()
        self._failed_at: dict[object, float] = {}

    def can_read_others(self, feed: Feed) -> bool:
        """Whether the feed and the extractor work for another post."""
        return bool(self._ask(self._read_another, feed))

    def can_judge_others(self, failed: Record) -> bool:
        """Whether what was down for this record works for another claim."""
        if failed.evidence.every_search_failed:
            return bool(self._ask(self._search_another))
        down = {ballot.judge for ballot in failed.ballots if ballot.down}
        choosy = down & (self._ask(self._judges_up) or set())
        return bool(choosy) and (choosy == down or 2 * len(choosy) >= len(failed.ballots))

    def _ask(self, question: Callable[..., Found], *about: object) -> Found | None:
        with self._asking:
            if time.monotonic() - self._failed_at.get((question, about), -math.inf) < _QUIET_SECONDS:
                return None
            with suppress(VerifyMeError):
                if found := question(*about):
                    return found
            self._failed_at[question, about] = time.monotonic()
            return None

    def _read_another(self, feed: Feed) -> bool:
        context = self._context
        if not (other := Queue(context.ledger).last_read(feed.name)):
            return False
        with suppress(PostClosedError):
            feed.read(other)
        extract(context, Post("probe", content=_TEXT))
        return True

    def _search_another(self) -> bool:
        # The cache would answer for a provider that is down.
        researcher = self._context.pipeline.uncached or self._context.pipeline.researcher
        return not researcher.gather(Claim(_TEXT)).every_search_failed

    def _judges_up(self) -> set[str]:
        pipeline, claim = self._context.pipeline, Claim(_TEXT)
        evidence = pipeline.researcher.select(claim, [Passage(_TEXT)])
        record = judge_claim(claim, evidence, pipeline.panel, pipeline.rules)
        tokens = sum(reply.input_tokens + reply.output_tokens for reply in record.replies)
        with self._context.ledger.write() as connection:
            add_spend(connection, Spend.TOKENS, tokens)
        return {ballot.judge for ballot in record.ballots if not ballot.down}
