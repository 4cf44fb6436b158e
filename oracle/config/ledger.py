"""`[ledger]`."""

from oracle.config.base import Section


class LedgerSettings(Section):
    url: str | None = None
