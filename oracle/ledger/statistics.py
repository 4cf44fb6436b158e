"""Figures about the whole ledger, for monitoring and limits."""

import datetime

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.listing import catch_up, listing
from oracle.ledger.queue import OPEN, UNDER_WAY, items
from oracle.ledger.runs import runs


def standing_answers(ledger: Ledger) -> dict[str, int]:
    """How many claims have each answer as their standing verdict."""
    catch_up(ledger)
    return ledger.count_by(listing.c.answer)


def last_run_endings(ledger: Ledger) -> dict[str, datetime.datetime]:
    """When a run last ended with each status."""
    query = sa.select(runs.c.status, sa.func.max(runs.c.finished_at)).group_by(runs.c.status)
    return {status: at for status, at in ledger.rows(query) if at}


def oldest_open_item(ledger: Ledger) -> datetime.datetime | None:
    return ledger.scalar(sa.select(sa.func.min(items.c.queued_at)).where(items.c.state.in_(OPEN)))


def count_open_items(ledger: Ledger, key_prefix: str) -> int:
    query = sa.select(sa.func.count()).where(items.c.state.in_(UNDER_WAY), items.c.key.startswith(key_prefix))
    return ledger.scalar(query) or 0
