"""The search for beliefs that contradict a statement."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from oracle.beliefs.guard import Rival
from oracle.beliefs.meaning import Meaning, Models
from oracle.beliefs.rows import load, text_hash
from oracle.beliefs.wording import at_odds
from oracle.language.wording import Wording
from oracle.ledger import Connection, Ledger
from oracle.ledger.belief_search import known_rivals, newest, texts_of, with_stem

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
        with self._ledger.read() as connection:
            negations = with_stem(connection, text_hash(wording.stem), is_negated=not wording.is_negated)
            texts = texts_of(connection, None if everywhere else _candidates(connection, wording))
        negated = dict.fromkeys(negations, True)
        pool = {it: said for it, said in texts.items() if it != belief and it not in negated}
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
        found: dict[int, dict[int, bool]] = defaultdict(dict)
        for belief, rival, is_negation in known_rivals(self._ledger, ids):
            found[belief][rival] = is_negation
        return found

    def weighed(self, found: Mapping[int, Mapping[int, bool]], on: datetime.date) -> dict[int, list[Rival]]:
        """The results of searches as beliefs, the strongest first."""
        ids = {rival for rivals in found.values() for rival in rivals}
        with self._ledger.read() as connection:
            loaded = load(connection, ids, on)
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


def _candidates(connection: Connection, wording: Wording) -> set[int]:
    shared: Counter[int] = Counter()
    for word in wording.keywords:
        holders = newest(connection, _READ_FOR_EACH_WORD, with_word=word)
        shared.update(dict.fromkeys(holders, 1 + _READ_FOR_EACH_WORD // max(1, len(holders))))
    return {*newest(connection, _NEWEST), *(belief for belief, _ in shared.most_common(_BEST_BY_WORDS))}
