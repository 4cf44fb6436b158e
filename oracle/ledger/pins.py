"""The corrections in force. Records keep those of the past."""

from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from oracle.core.claim import Claim
from oracle.core.correction import Pin
from oracle.core.evidence import Passage
from oracle.core.reply import Answer
from oracle.ledger.database import Ledger
from oracle.ledger.schema import Moment, metadata, upsert

pins = sa.Table(
    "pins",
    metadata,
    sa.Column("query_hash", sa.Text, primary_key=True),
    sa.Column("claim", sa.Text, nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("made_at", Moment, nullable=False),
    sa.Column("ruling", sa.Text),
    sa.Column("passages", sa.JSON, nullable=False),
)

_ON_CLAIM = pins.select().where(pins.c.query_hash == sa.bindparam("of_claim"))


class Pins:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def find(self, query_hash: str) -> Pin | None:
        row = self._ledger.first(_ON_CLAIM, of_claim=query_hash)
        return _pin_from(row) if row else None

    def every(self) -> list[Pin]:
        """The newest first."""
        return [_pin_from(row) for row in self._ledger.rows(pins.select().order_by(pins.c.made_at.desc()))]

    def save(self, pin: Pin) -> None:
        facts = {
            "claim": pin.claim.text,
            "note": pin.note,
            "made_at": pin.made_at,
            "ruling": pin.ruling,
            "passages": [asdict(passage) for passage in pin.passages],
        }
        with self._ledger.write() as connection:
            upsert(connection, pins, {"query_hash": pin.claim.query_hash, **facts}, facts)

    def remove(self, query_hash: str) -> None:
        self._ledger.change(pins.delete().filter_by(query_hash=query_hash))


def _pin_from(row: sa.Row[Any]) -> Pin:
    passages = tuple(Passage(**fields) for fields in row.passages)
    return Pin(Claim(row.claim), row.note, row.made_at, Answer(row.ruling) if row.ruling else None, passages)
