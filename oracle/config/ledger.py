"""`[ledger]`."""

from datetime import timedelta

from pydantic import Field

from oracle.config.base import Duration, Section


class LedgerSettings(Section):
    """The database that holds records, verdicts and the worker's queue."""

    url: str | None = Field(
        None,
        description="Names a database on Postgres 14 or later, as in "
        '"postgresql://verifyme@db.internal/verifyme". The password can go in `PGPASSWORD`. The '
        "default is SQLite, in the state folder.",
    )
    lease: Duration = Field(
        timedelta(seconds=60),
        ge=timedelta(seconds=1),
        description="On Postgres, a process that is silent for this long loses its locks, and other workers "
        "take over its posts.",
    )
