"""The worker's state as plain data, for an operator."""

from typing import Any

from oracle.feeds.moltbook import Moltbook
from oracle.ledger import Ledger
from oracle.ledger.queue import Queue, State
from oracle.ledger.replies import Replies, ReplyState
from oracle.ledger.runs import Runs
from oracle.ledger.spend import Spend, spent_today
from oracle.worker.lease import is_gone
from oracle.worker.limits import Limits

_MOST_LISTED = 20


def overview(ledger: Ledger, most_failed_challenges: int) -> dict[str, Any]:
    queue, replies = Queue(ledger), Replies(ledger)
    put_off = queue.put_off(_MOST_LISTED) + replies.put_off(_MOST_LISTED)
    parked = [(item.key, item.reason) for item in queue.in_state(State.PARKED)]
    parked += [(reply.item_key, reply.reason) for reply in replies.in_state(ReplyState.PARKED)]
    return {
        "runs": [
            {
                "started_at": run.started_at.isoformat(),
                "finished_at": run.finished_at.isoformat() if run.finished_at else None,
                "status": "interrupted"
                if run.status == "running" and is_gone(ledger, run.worker)
                else run.status,
                "summary": run.summary,
                "worker": run.worker,
            }
            for run in Runs(ledger).latest(5)
        ],
        "queue": queue.counts(),
        "put_off": [{"key": key, "reason": reason} for key, reason in put_off],
        "parked": [{"key": key, "reason": reason} for key, reason in parked],
        "replies": replies.counts(),
        "replies_paused": Limits(ledger, Moltbook.name).why_paused(most_failed_challenges),
        "spent_today": {kind: spent_today(ledger, kind) for kind in Spend},
    }
