"""An item's verdict and report entry, read back from the ledger."""

import sqlalchemy as sa

from oracle.core.job import Outcome, settled_verdict
from oracle.ledger import Ledger
from oracle.ledger.queue import Item
from oracle.ledger.replies import Replies
from oracle.ledger.verdicts import Verdicts, settlement_from, settlements
from oracle.notify.report import Entry

_SETTLEMENT = settlements.select().where(
    *(column == sa.bindparam(column.name) for column in settlements.primary_key)
)


def stored_outcome(ledger: Ledger, item: Item, round: int | None = None) -> Outcome | None:
    """The item's own round, or another of its claim. Before it is settled, what our panel last said."""
    if item.claim is None:
        return None
    verdicts = Verdicts(ledger)
    place = {"query_hash": item.claim.query_hash, "scope": item.scope, "round": round or item.round}
    with ledger.read() as connection:
        row = connection.execute(_SETTLEMENT, place).first()
    record_hash = row.record_hash if row else item.record_hash
    record = verdicts.record(record_hash) if record_hash else None
    path = verdicts.path_of(record) if record else None
    if row is None:
        return (
            Outcome(item.claim, record.verdict, record, path, pending=item.state == "pending")
            if record
            else None
        )
    settlement = settlement_from(row)
    reused = record_hash is None or record_hash != item.record_hash
    return Outcome(item.claim, settled_verdict(settlement, record), record, path, settlement, reused)


def entry_of(ledger: Ledger, item: Item) -> Entry:
    outcome = stored_outcome(ledger, item)
    if not (replies := Replies(ledger).of_item(item.key)):
        return Entry(item.key, item.state, item.post, item.reason, outcome)
    last = replies[-1]
    state = "corrected" if last.corrects_round else item.state
    return Entry(item.key, state, item.post, item.reason, outcome, last.text, last.state, last.reason)
