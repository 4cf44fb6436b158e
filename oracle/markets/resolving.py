"""A question's way through the claim's pipeline."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.core.job import Job
from oracle.core.question import Question
from oracle.core.resolution import Resolution, not_open_yet, resolution_of
from oracle.markets.terms import with_terms
from oracle.pipeline import Pipeline


@dataclass(frozen=True, slots=True)
class Resolver:
    """`pipeline` has no chain."""

    pipeline: Pipeline

    def resolve(self, question: Question, given: Sequence[Passage] | None = None) -> Resolution:
        """Research and judge afresh, and store the record. `given` replaces the search and named sources."""
        if early := if_not_open(question):
            return early
        outcome = self.pipeline.check(Job(claim_for(question), None if given is None else tuple(given)))
        assert outcome.record, "With no chain, the record is always our own."
        return resolution_of(outcome.record)


def claim_for(question: Question) -> Claim:
    return Claim(question.text, question=with_terms(question))


def if_not_open(question: Question) -> Resolution | None:
    return None if question.is_open(datetime.datetime.now(datetime.UTC)) else not_open_yet(question)
