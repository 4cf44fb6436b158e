"""Which Telegram message shows each entry of the pending list as waiting."""

import sqlalchemy as sa

from oracle.core.approval import Pending
from oracle.ledger.database import Ledger
from oracle.ledger.pending import PendingList, is_waiting, pending

_IS_SHOWN = pending.c.message_id.is_not(None)


class Cards:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._entries = PendingList(ledger)

    def any_shown(self) -> bool:
        return self._ledger.scalar(sa.select(pending.c.id).where(_IS_SHOWN).limit(1)) is not None

    def unshown(self, limit: int) -> list[Pending]:
        return self._entries.most_urgent(is_waiting(), ~_IS_SHOWN, limit=limit)

    def outdated(self, limit: int) -> list[tuple[Pending, int]]:
        """Each entry that no longer waits, with the message that says it does."""
        query = sa.select(pending.c.id, pending.c.message_id).where(_IS_SHOWN, ~is_waiting()).limit(limit)
        messages = dict(self._ledger.rows(query))
        entries = self._entries.where(pending.c.id.in_(messages)) if messages else []
        return [(entry, messages[entry.id]) for entry in entries]

    def set_message(self, entry: Pending, message_id: int | None) -> None:
        self._ledger.change(pending.update().where(pending.c.id == entry.id).values(message_id=message_id))
