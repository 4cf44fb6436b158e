"""The gate together with its look-up, for a process that may import the ledger or the Vouch client."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from oracle.core.errors import ConfigError, OutageError
from oracle.reputation.gate import Decision, Policy, gate, is_allowlisted
from oracle.reputation.quick import ScoreCache
from oracle.reputation.score import Score


@dataclass(frozen=True)
class Gatekeeper:
    """`look_up` gives a subject's score. Failures are never cached."""

    policy: Policy
    look_up: Callable[[str], Score]
    cache: ScoreCache | None = None

    def score(self, subject: str) -> Score:
        if self.cache and (kept := self.cache.get(subject, time.time(), self.policy.cache_seconds)):
            return kept
        score = self.look_up(subject)
        if self.cache:
            self.cache.put(subject, score, time.time())
        return score

    def decide(self, tool: str, subject: str) -> Decision:
        try:
            score = None if is_allowlisted(tool, self.policy) else self.score(subject)
        except (ConfigError, OutageError) as error:
            return gate(tool, None, self.policy, problem=str(error))
        return gate(tool, score, self.policy)
