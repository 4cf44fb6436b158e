"""What we have read of a reality.eth contract's logs, which nodes drop."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa

from oracle.core.reality import Events, GivenAnswer, Posted
from oracle.ledger.database import Ledger
from oracle.ledger.reality_tables import HAS_BOND, answers, built, contracts, payouts, questions, templates
from oracle.ledger.schema import upsert


@dataclass(frozen=True, slots=True)
class Cursor:
    """The logs of every block from `first_block` to `block_number` are stored.

    `heads` are the numbers and hashes of the last few blocks that we read up to, the latest last.
    """

    first_block: int
    block_number: int
    heads: tuple[tuple[int, str], ...] = ()


class RealityLogs:
    """One contract's logs."""

    def __init__(self, ledger: Ledger, scope: str) -> None:
        self._ledger = ledger
        self._own = {"scope": scope}

    def cursor(self) -> Cursor | None:
        row = self._ledger.first(contracts.select().filter_by(**self._own))
        return Cursor(row.first_block, row.block_number, tuple(map(tuple, row.heads))) if row else None

    def store(self, events: Events, block_number: int, cursor: Cursor | None = None) -> None:
        """`block_number` is the last block that they can be from. Safe to repeat."""
        own = self._own
        with self._ledger.write() as connection:
            for content_hash, content in events.templates.items():
                upsert(connection, templates, own | {"content_hash": content_hash, "content": content})
            for posted in events.questions:
                first = sa.select(questions.c.asker).filter_by(**own, id=posted.reopens)
                asker = posted.reopens and connection.scalar(first)
                upsert(connection, questions, own | asdict(replace(posted, asker=asker or posted.asker)))
            news = set()
            for given in events.answers:
                if upsert(connection, answers, own | asdict(given)):
                    news.add(given.question_id)
            for payout in events.payouts:
                if upsert(connection, payouts, own | asdict(payout) | {"block_number": block_number}):
                    news.add(payout.question_id)
            for question_id in news:
                unfinish = questions.update().filter_by(**own, id=question_id)
                connection.execute(unfinish.values(finished_block=None))
            if cursor:
                upsert(connection, contracts, own | asdict(cursor), asdict(cursor))

    def rewind(self, cursor: Cursor) -> None:
        """What we concluded from later blocks is in doubt."""
        own, last = self._own, cursor.block_number
        doubted = questions.update().filter_by(**own).where(questions.c.finished_block > last)
        with self._ledger.write() as connection:
            connection.execute(payouts.delete().filter_by(**own).where(payouts.c.block_number > last))
            connection.execute(doubted.values(finished_block=None))
            upsert(connection, contracts, own | asdict(cursor), asdict(cursor))

    def doubt_payouts(self, after: int, until: int) -> set[str]:
        """Forget those in these blocks, until their logs are read. Gives their questions."""
        between = (payouts.c.block_number > after, payouts.c.block_number <= until)
        query = sa.select(payouts.c.question_id).filter_by(**self._own).where(*between)
        if doubted := set(self._ledger.column(query)):
            unfinish = questions.update().filter_by(**self._own).where(questions.c.id.in_(doubted))
            with self._ledger.write() as connection:
                connection.execute(payouts.delete().filter_by(**self._own).where(*between))
                connection.execute(unfinish.values(finished_block=None))
        return doubted

    def template(self, content_hash: str) -> bytes | None:
        query = sa.select(templates.c.content).filter_by(**self._own, content_hash=content_hash)
        return self._ledger.scalar(query)

    def question(self, question_id: str) -> Posted | None:
        row = self._ledger.first(questions.select().filter_by(**self._own, id=question_id))
        return built(Posted, row) if row else None

    def unfinished(self, arbitrators: Collection[str], askers: Collection[str] | None) -> list[Posted]:
        """Those that we serve, and any other on which we have a bond. Oldest first."""
        is_served: sa.ColumnElement[bool] = questions.c.arbitrator.in_(arbitrators)
        if askers is not None:
            is_served &= questions.c.asker.in_(askers)
        query = questions.select().filter_by(**self._own, finished_block=None).where(is_served | HAS_BOND)
        return [built(Posted, row) for row in self._ledger.rows(query.order_by(questions.c.block_number))]

    def answers(self, question_id: str) -> list[GivenAnswer]:
        query = answers.select().filter_by(**self._own, question_id=question_id)
        return [built(GivenAnswer, row) for row in self._ledger.rows(query)]

    def paid_wei(self, question_id: str, users: Collection[str]) -> int:
        query = sa.select(payouts.c.wei).filter_by(**self._own, question_id=question_id)
        return sum(self._ledger.column(query.where(payouts.c.user.in_(users))))
