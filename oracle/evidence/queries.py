"""The few searches that are made for a claim."""

import re
from collections.abc import Iterable
from itertools import groupby, zip_longest

from oracle.core.claim import Claim
from oracle.core.record import Record
from oracle.language.coverage import absent_words
from oracle.language.stems import is_number, term_of

# Within the tightest limits of any service: 50 words, 300 characters.
_MAX_WORDS = 40
_MAX_CHARACTERS = 280
_REFUTATION = " fact check false"
_SUBJECT_WORDS = 6
_TOPIC_WORDS = 10
_INSIDE_NAMES = ("of", "the", "and", "de", "da", "van", "von")
_POSSESSIVE = re.compile("['’]s$")
# A stranger's claim must not reach an engine as commands: !bang, :language, site:, -word, "phrase", OR.
_PLAIN_WORD = re.compile(r"\w(?:[\w\u0900-\u0e7f]|['’.-](?=\w)|(?<=\d),(?=\d))*%?")


def queries_for(claim: Claim) -> list[str]:
    """The claim; its subject without the details that may be wrong; and a search for a refutation."""
    words = plain_words(claim.text)
    if not words:
        return [claim.text[:_MAX_WORDS]]
    key = keywords(claim.text) or words
    whole = words if len(words) <= _MAX_WORDS else key
    topic = [word for word in key if not is_number(term_of(word))] or key
    queries = [_fit(whole), _fit(_subject(words, topic)), _fit(topic[:_TOPIC_WORDS]) + _REFUTATION]
    return list(dict.fromkeys(queries))


def second_queries(first: Record) -> tuple[list[str], list[str]]:
    """The queries that the judges name, each one's best first, and those of a rule. None was asked before.

    The rule asks for the claim's first name with the words that no passage has, and then for each name alone.
    """
    by_turn = zip_longest(*(ballot.queries for ballot in first.ballots), fillvalue="")
    named = (plain_words(query) for turn in by_turn for query in turn)
    names = _names(plain_words(first.claim.text))
    absent = absent_words(first.claim.text, (passage.text for passage in first.evidence.passages))
    open_part = keywords(" ".join([*(names[0] if names else ()), *absent]))[:_TOPIC_WORDS] if absent else []
    asked = [search.query for search in first.evidence.searches]
    return _unasked(named, asked), _unasked([open_part, *names], asked)


def _unasked(candidates: Iterable[list[str]], asked: list[str]) -> list[str]:
    queries = {frozenset(query.casefold().split()): query for query in asked}
    for query in map(_fit, candidates):
        queries.setdefault(frozenset(query.casefold().split()), query)
    return [query for query in queries.values() if query and query not in asked]


def _names(words: list[str]) -> list[list[str]]:
    """Each run of capitalised words."""
    runs = groupby(words, key=lambda word: word[0].isupper() and bool(term_of(word)))
    return [[_POSSESSIVE.sub("", word) for word in run] for is_name, run in runs if is_name]


def topic_of(query: str) -> str:
    """A query without the words that ask for a refutation, for a service that would take them literally."""
    return query.removesuffix(_REFUTATION)


def plain_words(text: str) -> list[str]:
    return [word.lower() if word in ("AND", "OR", "NOT") else word for word in _PLAIN_WORD.findall(text)]


def keywords(text: str) -> list[str]:
    """The words that carry the meaning, each once, as written."""
    firsts: dict[str, str] = {}
    for word in plain_words(text):
        if term := term_of(word):
            firsts.setdefault(term, _POSSESSIVE.sub("", word))
    return list(firsts.values())


def _subject(words: list[str], topic: list[str]) -> list[str]:
    """The first name and the common words: "Einstein born" tests "Einstein was born in Paris"."""
    kept: list[str] = []
    name_is_over = False
    # All the words are walked, as the "is in" of "The Eiffel Tower is in Berlin" ends the name too.
    for word in (_POSSESSIVE.sub("", word) for word in words):
        is_name = word[0].isupper()
        if not is_name and word not in _INSIDE_NAMES:
            name_is_over = any(earlier[0].isupper() for earlier in kept)
        if word in topic and word not in kept and not (name_is_over and is_name):
            kept.append(word)
    return kept[:_SUBJECT_WORDS] or topic[:_SUBJECT_WORDS]


def _fit(words: list[str]) -> str:
    query = " ".join(words[:_MAX_WORDS])
    return query if len(query) <= _MAX_CHARACTERS else query[:_MAX_CHARACTERS].rsplit(" ", 1)[0]
