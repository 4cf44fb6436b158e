"""Authors' outcomes, derived from what they asserted and what the chain then settled."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from oracle.core.reply import Answer
from oracle.ledger.assertions import assertions
from oracle.ledger.schema import now
from oracle.ledger.verdicts import settlements
from oracle.reputation.outcomes import Outcome, Status, apply_outcome
from oracle.reputation.subjects import author_subject

_OBVIOUS_CONFIDENCE = 97
# A post with no date of its own is dated when we handle it, which may be just after its verdict.
_HANDLING_TIME = datetime.timedelta(hours=1)
_STATUS = {Answer.TRUE: Status.VERIFIED, Answer.FALSE: Status.CONTRADICTED}


def score_assertions(connection: sa.Connection, query_hashes: list[str]) -> None:
    """Bring the outcomes of all who asserted these claims in line with the standing verdicts."""
    asserted = defaultdict(list)
    query = sa.select(assertions).where(assertions.c.query_hash.in_(query_hashes))
    for row in connection.execute(query.order_by(assertions.c.asserted_at, assertions.c.source)):
        asserted[row.query_hash].append(row)

    for query_hash, posts in asserted.items():
        # A rejected round is an outage or a split panel: it decides nothing, and corrects nothing.
        decided = sa.select(settlements).filter_by(query_hash=query_hash, rejected=False)
        if rounds := connection.execute(
            decided.order_by(settlements.c.settled_at, settlements.c.round)
        ).all():
            for outcome in _outcomes(posts, rounds):
                apply_outcome(connection, outcome)


def _outcomes(posts: Sequence[sa.Row[Any]], rounds: Sequence[sa.Row[Any]]) -> Iterator[Outcome]:
    """Each post of a falsehood costs. A truth earns once, and is easy if obvious or known before."""
    standing = rounds[-1]
    status = _STATUS.get(Answer(standing.answer), Status.UNVERIFIED)
    is_true = status is Status.VERIFIED
    obvious = standing.confidence >= _OBVIOUS_CONFIDENCE and standing.model_count >= 3
    proven_at = next((settled.settled_at for settled in rounds if settled.answer == Answer.TRUE), now())
    authors: set[str] = set()
    for post in posts:
        known = bool(authors) or proven_at + _HANDLING_TIME < post.asserted_at
        yield Outcome(
            author_subject(post.author),
            post.source,
            Status.UNVERIFIED if is_true and post.author in authors else status,
            standing.confidence / 100,
            # A post that waited in a queue ages from its first verdict.
            min(max(post.asserted_at, rounds[0].settled_at), now()),
            standing.claim,
            is_true and (obvious or known),
            standing.query_hash,
        )
        authors.add(post.author)
