"""Which of the committee's requests each job waits for."""

from typing import Any

import sqlalchemy as sa

from oracle.core.job import Job, digest
from oracle.core.request import Asked
from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata, upsert

# Jobs with no key share one row for each claim. `grounds` says what the job brought to it.
asks = sa.Table(
    "asks",
    metadata,
    sa.Column("query_hash", sa.Text, primary_key=True),
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("job_key", sa.Text, primary_key=True),
    sa.Column("grounds", sa.Text, nullable=False),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("request_id", sa.BigInteger),
)


class Asks:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def find(self, scope: str, job: Job) -> Asked | None:
        row = self._ledger.first(asks.select().filter_by(**_key(scope, job)))
        if row is None or _grounds(job) not in ("", row.grounds):
            return None
        return Asked(row.round, row.request_id)

    def save(self, scope: str, job: Job, asked: Asked) -> None:
        facts = {"grounds": _grounds(job), "round": asked.round, "request_id": asked.request_id}
        with self._ledger.write() as connection:
            upsert(connection, asks, _key(scope, job) | facts, facts)

    def forget(self, scope: str, job: Job) -> None:
        self._ledger.change(asks.delete().filter_by(**_key(scope, job)))


def _key(scope: str, job: Job) -> dict[str, Any]:
    return {"query_hash": job.claim.query_hash, "scope": scope, "job_key": job.key or ""}


def _grounds(job: Job) -> str:
    """Empty for a job that any answer will do for. Other evidence, or `again`, asks for another round."""
    if job.key or not (job.again or job.given or job.claim.date):
        return ""
    evidence = [(passage.text, passage.url) for passage in job.given or ()]
    return digest(job.again, str(job.claim.date), evidence)
