"""How often a claim file was worked to its end, which tells a new pass from one that goes on."""

import sqlalchemy as sa

from oracle.ledger.database import Ledger
from oracle.ledger.schema import metadata, upsert

batches = sa.Table(
    "batches",
    metadata,
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("finished_passes", sa.Integer, nullable=False),
)


def current_pass(ledger: Ledger, fingerprint: str) -> int:
    query = sa.select(batches.c.finished_passes).where(batches.c.fingerprint == fingerprint)
    return int(ledger.scalar(query) or 0) + 1


def finish_pass(ledger: Ledger, fingerprint: str, number: int) -> None:
    with ledger.write() as connection:
        finished = {"finished_passes": number}
        upsert(connection, batches, {"fingerprint": fingerprint, **finished}, finished)
