"""The ledger's copy of the rounds that a reorganisation can remove, and what rests on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from oracle.core.claim import Claim
from oracle.core.settlement import NO_POLL, Settlement
from oracle.ledger.backlog import Reader, backlog
from oracle.ledger.database import Ledger
from oracle.ledger.held import withdraw_replies
from oracle.ledger.queue import State, claim_fields, insert_item, items
from oracle.ledger.replies import ReplyState, replies
from oracle.ledger.schema import upsert
from oracle.ledger.verdicts import jobs, settlement_from, settlements, votes

AGAIN_PREFIX = "reorganised/"
"""Opens the key of an item that settles a lost round again, where no post or submission made the round."""


@dataclass(frozen=True, slots=True)
class SeenRound:
    """`record_hash` is our own record, if we voted."""

    claim: Claim
    settlement: Settlement
    record_hash: str | None


class SeenRounds:
    def __init__(self, ledger: Ledger, scope: str) -> None:
        self._ledger = ledger
        self._scope = scope

    def one_of_each_transaction(self, after_block: int) -> list[SeenRound]:
        """Rounds of one transaction stand or fall together."""
        return list({seen.settlement.tx_hash or seen: seen for seen in self._after(after_block)}.values())

    def from_block(self, number: int) -> list[SeenRound]:
        return self._after(number - 1)

    def last_block_up_to(self, number: int) -> int | None:
        blocks = settlements.c.block_number
        query = sa.select(sa.func.max(blocks)).where(settlements.c.scope == self._scope, blocks <= number)
        return self._ledger.scalar(query)

    def undo(self, connection: sa.Connection, lost: Sequence[SeenRound]) -> None:
        """Forget these rounds, open our votes again, and queue whatever the rounds had answered."""
        for seen in lost:
            this = {"query_hash": seen.settlement.query_hash, "scope": self._scope}
            this_round = this | {"round": seen.settlement.round}
            as_seen = settlements.delete().filter_by(**this_round, block_number=seen.settlement.block_number)
            if not connection.execute(as_seen).rowcount:
                continue
            for reader in (Reader.SCORES, Reader.BELIEFS, Reader.LISTING):
                connection.execute(backlog.insert(), {"reader": reader, "key": this["query_hash"]})
            ours = votes.update().filter_by(**this_round, record_hash=seen.record_hash, lapse=None)
            polls = connection.scalars(ours.values(is_open=True).returning(votes.c.poll)).all()
            answered = items.update().filter_by(**this_round).values(state=State.WAITING, round=None)
            requeued = connection.execute(answered.returning(items.c.key, items.c.record_hash)).all()
            for key, _ in requeued:
                unsent = replies.update().filter_by(item_key=key, state=ReplyState.QUEUED)
                why = "A reorganisation removed the round that it cites."
                connection.execute(unsent.values(state=ReplyState.WITHHELD, reason=why))
                withdraw_replies(connection, key, why)
            if NO_POLL in polls and seen.record_hash not in {made for _, made in requeued}:
                _queue_again(connection, seen)

    def _after(self, number: int) -> list[SeenRound]:
        query = settlements.select().filter_by(scope=self._scope).where(settlements.c.block_number > number)
        rows = self._ledger.rows(query.order_by(settlements.c.block_number, settlements.c.round))
        return [SeenRound(Claim(row.claim), settlement_from(row), row.record_hash) for row in rows]


def _queue_again(connection: sa.Connection, seen: SeenRound) -> None:
    key = f"{AGAIN_PREFIX}{str(seen.record_hash)[:18]}"
    insert_item(connection, key, record_hash=seen.record_hash, **claim_fields(seen.claim))
    upsert(connection, jobs, {"key": key, "record_hash": seen.record_hash, "round": seen.settlement.round})
