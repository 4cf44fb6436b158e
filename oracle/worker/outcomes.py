"""An item's verdict and report entry, read back from the ledger."""

from dataclasses import replace

from oracle.core.job import Outcome, OutcomeKind
from oracle.ledger import Ledger
from oracle.ledger.queue import Item, State
from oracle.ledger.replies import Replies
from oracle.ledger.verdicts import Verdicts
from oracle.notify.report import Entry


def stored_outcome(ledger: Ledger, item: Item, round: int | None = None) -> Outcome | None:
    """The item's own round, or another of its claim. Before it is settled, what our panel last said."""
    if item.claim is None:
        return None
    verdicts = Verdicts(ledger)
    settled = verdicts.settlement(item.scope, item.claim.query_hash, round or item.round)
    settlement, record_hash = settled or (None, item.record_hash)
    record = verdicts.record(record_hash) if record_hash else None
    path = verdicts.path_of(record) if record else None
    if settlement:
        reused = record_hash is None or record_hash != item.record_hash or item.pending_id is not None
        return Outcome.settled(item.claim, settlement, record, path, reused=reused)
    ours = Outcome.judged(record, path) if record else None
    if ours and item.state in (State.HELD, State.REJECTED):
        return replace(ours, kind=OutcomeKind.HELD, reused=item.state is State.REJECTED)
    return ours.awaiting() if ours and item.state is State.PENDING else ours


def entry_of(ledger: Ledger, item: Item) -> Entry:
    outcome = stored_outcome(ledger, item)
    if not (replies := Replies(ledger).of_item(item.key)):
        return Entry(item.key, item.state, item.post, item.reason, outcome)
    last = replies[-1]
    state = "corrected" if last.corrects_round else item.state
    return Entry(item.key, state, item.post, item.reason, outcome, last.text, last.state, last.reason)
