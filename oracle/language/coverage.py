"""Which words of a text other texts lack."""

from collections.abc import Iterable

from oracle.language.stems import key_terms
from oracle.language.words import spelt_words


def absent_words(text: str, others: Iterable[str]) -> list[str]:
    """The words that carry the meaning of `text`, as written, and that no other text has in any form."""
    present = set[str]().union(*map(key_terms, others))
    return list(dict.fromkeys(word for word in spelt_words(text) if key_terms(word) - present))
