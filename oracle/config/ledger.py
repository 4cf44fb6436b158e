"""`[ledger]`."""

from datetime import timedelta

from pydantic import Field

from oracle.config.base import Duration, Section


class LedgerSettings(Section):
    url: str | None = None
    lease: Duration = Field(timedelta(seconds=60), ge=timedelta(seconds=1))
