"""Beliefs that release 0.1.0 keyed are still found, and today's keys do not drift unnoticed."""

from contextlib import closing

import pytest
import sqlalchemy as sa

from oracle.beliefs import Beliefs
from oracle.core.claim import Claim
from oracle.language.wording import Wording
from oracle.ledger import Ledger, migrations
from oracle.ledger.beliefs import belief_words, beliefs
from oracle.ledger.schema import now

# As that release wrote them: `key_hash`, `stem_hash`, `is_negated` and the rows of `belief_words`.
RELEASED = {
    "The cities were flooded.": (5585157206689538059, -2732461391378171276, False, "citie flooded"),
    "Nobody was hurt.": (-5120231174364214574, -5120231174364214574, False, "nobody hurt"),
    "No vaccine causes autism.": (5105574027426431206, -6558654240476658148, True, "vaccine cause autism"),
    "The archive holds ten batteries.": (
        6821876735452869828,
        5139781427469103081,
        False,
        "archive hold ten batterie",
    ),
    "Never.": (7248513586345988457, -6924657118671914046, True, ""),
}
NEGATIONS = {
    "The cities were not flooded.": "The cities were flooded.",
    "Somebody was hurt.": "Nobody was hurt.",
    "Vaccines cause autism.": "No vaccine causes autism.",
    "The archive does not hold ten batteries.": "The archive holds ten batteries.",
}


def write_as_released(connection):
    migrations.upgrade(connection, "0009")
    for text, (key, stem, negated, words) in RELEASED.items():
        row = {"query_hash": Claim(text).query_hash, "text": text, "changed_at": now()}
        row |= {"key_hash": key, "stem_hash": stem, "is_negated": negated}
        belief = connection.scalar(beliefs.insert().values(row).returning(beliefs.c.id))
        for word in words.split():
            connection.execute(belief_words.insert().values(word=word, belief=belief))


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_released_beliefs_are_found_by_their_negations_and_their_words(database, request, home, monkeypatch):
    url = request.getfixturevalue("postgres_url") if database == "postgres" else None
    with monkeypatch.context() as released:
        released.setattr(Ledger, "_migrate", lambda self: None)
        with closing(Ledger(home, url)) as old, old.write() as connection:
            write_as_released(connection)

    with closing(Ledger(home, url)) as ledger:
        store = Beliefs(ledger)
        for negation, text in NEGATIONS.items():
            rivals = store.guard(negation).rivals
            assert [(rival.belief.text, rival.is_negation) for rival in rivals] == [(text, True)]
        with ledger.read() as connection:
            stored = connection.execute(sa.select(beliefs.c.text, belief_words.c.word).join(belief_words))
            assert set(stored) == {(text, word) for text in RELEASED for word in Wording.of(text).keywords}


def test_a_change_to_the_keys_needs_a_migration():
    """A new Snowball can change them too. Add a migration like 0010 before changing this text."""
    text = "The university's two organizations haven't generously added 1,200 emergency skis, and it has won."
    assert Wording.of(text).stem == "universiti 2 organiz have generous add 1200 emergenc ski and it have win"
