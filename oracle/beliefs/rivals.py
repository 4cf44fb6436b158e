"""The search for beliefs that contradict a statement."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import sqlalchemy as sa

from oracle.beliefs.guard import Rival
from oracle.beliefs.meaning import Meaning, Models
from oracle.beliefs.rows import among, load, text_hash
from oracle.beliefs.wording import Wording, at_odds
from oracle.ledger import Ledger
from oracle.ledger.beliefs import belief_pairs, belief_words, beliefs

_NEWEST = 200
_READ_FOR_EACH_WORD = 200
_BEST_BY_WORDS = 50


class Rivals:
    """With no `models`, it goes by keywords."""

    def __init__(self, ledger: Ledger, models: Models | None) -> None:
        self._ledger = ledger
        self._meaning = Meaning(ledger, models) if models else None
        self.method = "meaning" if models else "keywords"

    def search(self, text: str, belief: int | None, *, everywhere: bool = False) -> dict[int, bool]:
        """The ids of the contradicting beliefs, each with whether it is the text's plain negation.

        Unless told to look `everywhere`, it compares a bounded number, however large the store:
        the newest beliefs, and those that share the text's rarest words.
        """
        wording = Wording.of(text)
        negations = sa.select(beliefs.c.id).filter_by(
            stem_hash=text_hash(wording.stem), is_negated=not wording.is_negated
        )
        with self._ledger.read() as connection:
            negated = dict.fromkeys(connection.scalars(negations), True)
            query = sa.select(*beliefs.c["id", "text"])
            if not everywhere:
                query = query.where(among(beliefs.c.id, self._candidates(connection, wording)))
            pool = {it: said for it, said in connection.execute(query) if it != belief and it not in negated}
        if self._meaning:
            found = self._meaning.contradicting(text, belief, pool)
        else:
            found = {other for other, said in pool.items() if at_odds(wording, Wording.of(said))}
        return dict.fromkeys(found, False) | negated

    def of_statement(
        self, text: str, belief: int | None, on: datetime.date, *, everywhere: bool = False
    ) -> list[Rival]:
        """One search, weighed."""
        [rivals] = self.weighed({belief or 0: self.search(text, belief, everywhere=everywhere)}, on).values()
        return rivals

    def known(self, ids: Collection[int]) -> dict[int, dict[int, bool]]:
        """For many beliefs at once, with no search: plain negations, and pairs that a judge confirmed."""
        other = beliefs.alias()
        opposed = sa.and_(
            other.c.stem_hash == beliefs.c.stem_hash, other.c.is_negated == ~beliefs.c.is_negated
        )
        negations = sa.select(beliefs.c.id, other.c.id).join(other, opposed).where(among(beliefs.c.id, ids))
        confirmed = sa.select(*belief_pairs.c["belief", "other"]).where(
            among(belief_pairs.c.belief, ids), belief_pairs.c.contradicts
        )
        found: dict[int, dict[int, bool]] = defaultdict(dict)
        with self._ledger.read() as connection:
            for query in (confirmed, negations):
                for belief, rival in connection.execute(query):
                    found[belief][rival] = query is negations
        return found

    def weighed(self, found: Mapping[int, Mapping[int, bool]], on: datetime.date) -> dict[int, list[Rival]]:
        """The results of searches as beliefs, the strongest first."""
        ids = {rival for rivals in found.values() for rival in rivals}
        with self._ledger.read() as connection:
            loaded = load(connection, among(beliefs.c.id, ids), on) if ids else {}
        return {
            belief: sorted(
                (
                    Rival(loaded[rival], is_negation)
                    for rival, is_negation in rivals.items()
                    if rival in loaded
                ),
                key=lambda rival: -rival.belief.confidence.value,
            )
            for belief, rivals in found.items()
        }

    def _candidates(self, connection: sa.Connection, wording: Wording) -> set[int]:
        shared: Counter[int] = Counter()
        for word in wording.keywords:
            query = (
                sa.select(belief_words.c.belief).filter_by(word=word).order_by(belief_words.c.belief.desc())
            )
            holders = connection.scalars(query.limit(_READ_FOR_EACH_WORD)).all()
            shared.update(dict.fromkeys(holders, 1 + _READ_FOR_EACH_WORD // max(1, len(holders))))
        newest = connection.scalars(sa.select(beliefs.c.id).order_by(beliefs.c.id.desc()).limit(_NEWEST))
        return {*newest, *(belief for belief, _ in shared.most_common(_BEST_BY_WORDS))}
