"""The keys that beliefs are found by, made again with Snowball stems and the full list of negations."""

import hashlib

import sqlalchemy as sa
from alembic import op

from oracle.language.wording import Wording

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    connection = op.get_bind()
    keys, words = [], []
    for belief, text in connection.execute(sa.text("SELECT id, text FROM beliefs")).all():
        wording = Wording.of(text)
        stem = int.from_bytes(hashlib.sha256((wording.stem or text).encode()).digest()[:8], signed=True)
        keys.append({"id": belief, "stem": stem, "negated": wording.is_negated})
        words += [{"word": word, "belief": belief} for word in wording.keywords]
    op.execute("DELETE FROM belief_words")
    for statement, rows in (
        ("UPDATE beliefs SET stem_hash = :stem, is_negated = :negated WHERE id = :id", keys),
        ("INSERT INTO belief_words (word, belief) VALUES (:word, :belief)", words),
    ):
        if rows:
            connection.execute(sa.text(statement), rows)
