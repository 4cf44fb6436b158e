"""The worker's state as plain data, for an operator."""

from typing import Any

import sqlalchemy as sa

from oracle.feeds.moltbook import Moltbook
from oracle.ledger import Ledger
from oracle.ledger.queue import Queue, State, items
from oracle.ledger.replies import UNSENT, Replies, ReplyState, replies
from oracle.ledger.runs import Runs
from oracle.ledger.spend import Spend, spent_today
from oracle.worker.lease import is_gone
from oracle.worker.limits import Limits

_MOST_LISTED = 20


def overview(ledger: Ledger, most_failed_challenges: int) -> dict[str, Any]:
    queue = Queue(ledger)
    with ledger.read() as connection:
        by_state = connection.execute(sa.select(replies.c.state, sa.func.count()).group_by(replies.c.state))
        reply_counts = dict.fromkeys(ReplyState, 0) | dict(by_state.all())
        put_off = [
            {"key": key, "reason": reason}
            for query in (
                sa.select(items.c.key, items.c.reason).where(items.c.state == State.WAITING),
                sa.select(replies.c.item_key, replies.c.reason).where(replies.c.state.in_(UNSENT)),
            )
            for key, reason in connection.execute(
                query.where(query.selected_columns.reason.is_not(None)).limit(_MOST_LISTED)
            )
        ]
    parked = [(item.key, item.reason) for item in queue.in_state(State.PARKED)]
    parked += [(reply.item_key, reply.reason) for reply in Replies(ledger).in_state(ReplyState.PARKED)]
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
        "put_off": put_off,
        "parked": [{"key": key, "reason": reason} for key, reason in parked],
        "replies": reply_counts,
        "replies_paused": Limits(ledger, Moltbook.name).why_paused(most_failed_challenges),
        "spent_today": {kind: spent_today(ledger, kind) for kind in Spend},
    }
