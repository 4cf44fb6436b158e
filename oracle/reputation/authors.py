"""Authors' outcomes, derived from what they asserted and what the chain then settled."""

import datetime
from collections.abc import Iterator, Sequence

from oracle.core.reply import Answer
from oracle.ledger import Connection
from oracle.ledger.assertions import StoredAssertion, assertions_of
from oracle.ledger.history import SettledRound, rounds_of
from oracle.ledger.reputation import ScoredStatement, Status
from oracle.ledger.schema import now
from oracle.reputation.subjects import author_subject
from oracle.reputation.totals import apply_statement

OBVIOUS_CONFIDENCE = 97
# A post with no date of its own is dated when we handle it, which may be just after its verdict.
_HANDLING_TIME = datetime.timedelta(hours=1)
_STATUS = {Answer.TRUE: Status.VERIFIED, Answer.FALSE: Status.CONTRADICTED}


def score_assertions(connection: Connection, query_hashes: list[str]) -> None:
    """Bring the outcomes of all who asserted these claims in line with the standing verdicts."""
    for query_hash, posts in assertions_of(connection, query_hashes).items():
        # A rejected round is an outage or a split panel: it decides nothing, and corrects nothing.
        if rounds := [settled for settled in rounds_of(connection, query_hash) if not settled.rejected]:
            for statement in _scored(posts, rounds):
                apply_statement(connection, statement)


def _scored(posts: Sequence[StoredAssertion], rounds: Sequence[SettledRound]) -> Iterator[ScoredStatement]:
    """Each post of a falsehood costs. A truth earns once, and is easy if obvious or known before."""
    standing = rounds[-1]
    status = _STATUS.get(Answer(standing.answer), Status.UNVERIFIED)
    is_true = status is Status.VERIFIED
    # A ruling says nothing of how hard a claim is, so that stays as the judges last found it.
    judged = next((settled for settled in reversed(rounds) if settled.model_count), standing)
    is_sure = judged.confidence >= OBVIOUS_CONFIDENCE and judged.model_count >= 3
    obvious = is_sure and judged.answer == Answer.TRUE
    proven_at = next((settled.settled_at for settled in rounds if settled.answer == Answer.TRUE), now())
    authors: set[str] = set()
    for post in posts:
        known = bool(authors) or proven_at + _HANDLING_TIME < post.asserted_at
        yield ScoredStatement(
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
