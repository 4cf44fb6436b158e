"""Asks all the judges at once."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from oracle.core.claim import Claim
from oracle.core.errors import VerifyMeError
from oracle.core.evidence import Evidence, Passage
from oracle.core.ports import Judge
from oracle.core.reply import Prompt, Reply
from oracle.core.text import one_line
from oracle.judges.hosted import MAX_CONCURRENCY, timeout_message
from oracle.judges.prices import Price, cost_usd
from oracle.judges.prompt import build_prompt
from oracle.judges.question_prompt import build_question_prompt
from oracle.net.background import BackgroundCall
from oracle.redaction import redact

log = logging.getLogger(__name__)

_GRACE_SECONDS = 0.2


class JudgePanel:
    """Hosted judges run in parallel under one deadline, and local ones meanwhile. Safe from many threads."""

    def __init__(
        self,
        judges: Sequence[Judge],
        *,
        timeout_seconds: float = 30,
        max_concurrency: int = MAX_CONCURRENCY,
        prices: Sequence[Price | None] = (),
    ) -> None:
        """`max_concurrency` bounds the open requests to one host. `prices` go with `judges`, in order."""
        self.judges = _with_distinct_names(judges)
        self._timeout_seconds = timeout_seconds
        self._prices = {judge.name: price for judge, price in zip(self.judges, prices, strict=False)}
        self._hosted = [judge for judge in self.judges if judge.host is not None]
        most_at_one_host = max(Counter(judge.host for judge in self._hosted).values(), default=1)
        self._turns = threading.Semaphore(max(1, max_concurrency // most_at_one_host))

    def prepare(self) -> None:
        """Download models and load SDKs now, rather than during the first claim."""
        _prepare(self.judges)

    def cost_usd(self, reply: Reply) -> float | None:
        """What one of this panel's replies cost; None if the price is unknown."""
        return cost_usd(reply, self._prices.get(reply.judge))

    def ask(self, claim: Claim, evidence: Evidence) -> tuple[Prompt, Sequence[Reply]]:
        passages = evidence.passages
        prompt = (
            build_question_prompt(claim.question, passages)
            if claim.question
            else build_prompt(claim, passages)
        )
        if evidence.every_search_failed:
            return prompt, ()
        _prepare(self._hosted)
        hosted = BackgroundCall(partial(self._ask_hosted, claim, passages, prompt)) if self._hosted else None
        replies = {
            judge.name: _ask(judge, claim, passages, prompt, float("inf"))
            for judge in self.judges
            if judge.host is None
        }
        replies |= hosted.result() if hosted else {}
        return prompt, tuple(replies[judge.name] for judge in self.judges)

    def _ask_hosted(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt) -> dict[str, Reply]:
        # The clock starts after the wait for a turn: our own queue is no outage.
        with self._turns:
            deadline = time.monotonic() + self._timeout_seconds
            asked = [
                BackgroundCall(
                    partial(_ask, judge, claim, passages, prompt, deadline),
                    self._timeout_seconds,
                    _GRACE_SECONDS,
                )
                for judge in self._hosted
            ]
            return {
                judge.name: call.result() if call.ends_in_time() else self._timed_out(judge)
                for judge, call in zip(self._hosted, asked, strict=True)
            }

    def _timed_out(self, judge: Judge) -> Reply:
        reply = _failed(judge, timeout_message(judge.host), down=True)
        return replace(reply, milliseconds=round(self._timeout_seconds * 1000))


def _ask(judge: Judge, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
    try:
        if claim.question and getattr(judge, "provider", None) == "local":
            from oracle.judges.local.resolving import reply_by_claims

            return reply_by_claims(judge, claim.question, passages, prompt)
        return replace(judge.ask(claim, passages, prompt, deadline), judge=judge.name)
    except VerifyMeError as error:
        # A missing download or a full disk is for the user to mend, and says nothing about the claim.
        if judge.host is None:
            raise
        return _failed(judge, str(error), down=True)
    except Exception as error:
        log.debug("%s failed", judge.name, exc_info=True)
        return _failed(judge, f"the judge failed with {type(error).__name__}: {error}", down=False)


def _failed(judge: Judge, error: str, *, down: bool) -> Reply:
    provider = getattr(judge, "provider", "local" if judge.host is None else "unknown")
    model = getattr(judge, "model", None)
    model = model if isinstance(model, str) else judge.name
    return Reply(judge.name, provider, model, error=one_line(redact(error), 300), down=down)


def _prepare(judges: Sequence[Judge]) -> None:
    for judge in judges:
        if prepare := getattr(judge, "prepare", None):
            prepare()


@dataclass(frozen=True)
class _Renamed:
    name: str
    host: str | None
    judge: Judge

    def ask(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
        return self.judge.ask(claim, passages, prompt, deadline)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self.judge, attribute)


def _with_distinct_names(judges: Sequence[Judge]) -> tuple[Judge, ...]:
    named: dict[str, Judge] = {}
    for judge in judges:
        name, number = judge.name, 1
        while name in named:
            number += 1
            name = f"{judge.name}#{number}"
        named[name] = judge if number == 1 else _Renamed(name, judge.host, judge)
    return tuple(named.values())
