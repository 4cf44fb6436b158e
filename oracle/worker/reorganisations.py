"""Notices rounds that the chain has lost after they were confirmed, and has them settled again."""

import time
from collections.abc import Sequence

from oracle.core.settlement import Settlement
from oracle.core.text import one_line
from oracle.ledger.reorganisations import SeenRound, SeenRounds
from oracle.ledger.times_and_counts import TimesAndCounts, set_count
from oracle.ledger.verdicts import Verdicts
from oracle.worker.alerts import Alerts
from oracle.worker.context import WorkerChain, WorkerContext

_SECOND_LOOK_SECONDS = 1
_MOST_NAMED = 5


def undo_lost_rounds(context: WorkerContext, chain: WorkerChain, alerts: Alerts) -> None:
    """Each round is looked at in every run, until it has been seen in a final block."""
    if (final := chain.final_block()) is None:
        return
    ledger, scope, place = context.ledger, chain.scope, f"{chain.scope} first open block"
    seen = SeenRounds(ledger, scope)
    start = min(TimesAndCounts(ledger).count(place) or final + 1, final + 1) - 1
    # The last one before those is looked at too, as a chain can break its word on finality.
    last_final = seen.last_block_up_to(start)
    changed = _changed(chain, seen.one_of_each_transaction(last_final - 1 if last_final else start))
    if changed:
        # A node that lags looks the same for a moment.
        time.sleep(_SECOND_LOOK_SECONDS)
        changed = _changed(chain, seen.from_block(_first_suspect(chain, seen, changed[0][0])))
    lost = [was for was, found in changed if not (found and _is_only_moved(was.settlement, found))]
    if lost:
        alerts.raise_once(f"reorganisation {lost[0].settlement.block_number}", _describe(chain, lost))
        chain.send_again([was.settlement for was, found in changed if found is None])
    with ledger.write() as connection:
        seen.undo(connection, lost)
        set_count(connection, place, final + 1)
    verdicts = Verdicts(ledger)
    for was, found in changed:
        if found:
            verdicts.remember(scope, was.claim, found, verdicts.record_behind(scope, found))


def _first_suspect(chain: WorkerChain, seen: SeenRounds, changed: SeenRound) -> int:
    """The block of the earliest change, going back until a round still stands."""
    number = changed.settlement.block_number
    while (earlier := seen.last_block_up_to(number - 1)) and _changed(chain, seen.from_block(earlier)[:1]):
        number = earlier
    return number


def _changed(chain: WorkerChain, rounds: Sequence[SeenRound]) -> list[tuple[SeenRound, Settlement | None]]:
    """Each round that is not as we saw it, with what the chain now holds in its place."""
    return [
        (was, found)
        for was, found in zip(rounds, chain.read_again([was.settlement for was in rounds]), strict=True)
        if found != was.settlement
    ]


def _is_only_moved(was: Settlement, found: Settlement) -> bool:
    return (was.tx_hash, was.verdict) == (found.tx_hash, found.verdict)


def _describe(chain: WorkerChain, lost: Sequence[SeenRound]) -> str:
    claims = ", ".join(f"“{one_line(was.claim.text, 80)}”" for was in lost[:_MOST_NAMED])
    more = f" and {len(lost) - _MOST_NAMED} more" if lost[_MOST_NAMED:] else ""
    return (
        f"A reorganisation of {chain.name} from block {lost[0].settlement.block_number} on has removed the "
        f"verdict on {claims}{more}. The worker settles its own again, and corrects any reply whose answer "
        "changes. To make this rarer, raise chain.confirmations."
    )
