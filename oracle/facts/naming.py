"""Which rows and columns of a table a claim names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.facts.outline import Token, Words, keys_of, names_in
from oracle.facts.tables import Table
from oracle.language.comparisons import Comparison
from oracle.language.figures import Figure, split_heading
from oracle.language.measures import (
    HEADING_FILLERS,
    NAME_QUALIFIERS,
    NAME_SUFFIXES,
    PERSON_HEADING,
    implied_measures,
    measure_term,
)
from oracle.language.stems import STOP_WORDS

_LONGEST_NAME = 16
_ABBREVIATION = re.compile(r"\b([a-z]{3,})\.")


@dataclass(frozen=True, slots=True)
class NamedRows:
    """Words of the claim that are the value of `column` in these rows."""

    words: Words
    column: str
    rows: Sequence[int]


@dataclass(frozen=True, slots=True)
class NamedColumn:
    """`words` are its heading's words in the claim; none where a word such as "taller" only points to it."""

    words: frozenset[int]
    column: str


def named_rows(
    claim: str, tokens: Sequence[Token], figures: Sequence[Figure], table: Table
) -> list[NamedRows]:
    found: list[NamedRows] = []
    names = {name.start: name for name in names_in(claim, tokens)}
    at = 0
    while at < len(tokens):
        named = _written_out(tokens, at, figures, table)
        if at in names and (named is None or named.words.stop < names[at].stop):
            named = _shortened(tokens, names[at], table) or named
        # "Orlen" in "Orlen Marsh" is not the row "Orlen".
        if named and not any(_is_part_of(named.words, name, tokens, table) for name in names.values()):
            found.append(named)
        at = named.words.stop if named else at + 1
    return found


def _is_part_of(words: Words, name: Words, tokens: Sequence[Token], table: Table) -> bool:
    if not set(words) < set(name):
        return False
    headings = {key for column in table.columns for key in keys_of(column)}
    rest = [tokens[at].key for at in name if at not in words]
    return not all(key in NAME_SUFFIXES or key in headings or (key,) in table.names for key in rest)


def _written_out(
    tokens: Sequence[Token], at: int, figures: Sequence[Figure], table: Table
) -> NamedRows | None:
    for stop in range(min(len(tokens), at + _LONGEST_NAME), at, -1):
        keys = tuple(token.key for token in tokens[at:stop])
        if not (columns := table.names.get(keys)):
            continue
        column = table.label if table.label in columns else next(iter(columns))
        is_capitalised = at > 0 and tokens[at].text[0].isupper()
        if not is_capitalised and not set(Comparison.of(" ".join(keys)).unread) - STOP_WORDS:
            continue
        figure = next(
            (one for one in figures if one.start <= tokens[at].start and tokens[stop - 1].end <= one.end),
            None,
        )
        follows_heading = at > 0 and measure_term(tokens[at - 1].text) in map(measure_term, keys_of(column))
        if figure is None or follows_heading or (figure.kind == "year" and table.kinds[column] != "figures"):
            return NamedRows(range(at, stop), column, columns[column])
    return None


def _shortened(tokens: Sequence[Token], words: Words, table: Table) -> NamedRows | None:
    """A surname, initials, or a name in another order, if only one row can be meant."""
    keys = {tokens[at].key for at in words} - NAME_SUFFIXES
    holders = [name for name in table.names_with.get(min(keys, default=""), ()) if keys <= set(name)]
    if not holders and len(words) == 1 and tokens[words.start].text.isupper():
        initials = "us" if keys == {"usa"} else tokens[words.start].key
        holders = [
            name for name in table.names if len(name) > 1 and "".join(key[:1] for key in name) == initials
        ]
        keys = set(holders[0]) if holders else keys
    if len(holders) != 1:
        return None
    (column, rows), dropped = (
        next(iter(table.names[holders[0]].items())),
        set(holders[0]) - keys - NAME_SUFFIXES,
    )
    is_surname = PERSON_HEADING.search(column) and holders[0][-1] in keys and not dropped & NAME_QUALIFIERS
    return NamedRows(words, column, rows) if is_surname or not dropped else None


def heading_terms(column: str) -> set[str]:
    return {measure_term(key) for key in keys_of(split_heading(column)[0])}


def named_columns(tokens: Sequence[Token], taken: set[int], table: Table) -> list[NamedColumn]:
    """The columns whose whole heading is in the claim, in its order. "Points per game" beats "Points"."""
    spelt_out = {at: measure_term(token.text) for at, token in enumerate(tokens) if at not in taken}
    found = []
    for column in table.columns:
        terms = spelt_out | {
            at: measure_term(short)
            for short in _ABBREVIATION.findall(column.lower())
            for at in spelt_out
            if tokens[at].text.lower().startswith(short)
        }
        heading = heading_terms(column)
        needed = heading - HEADING_FILLERS or heading
        if needed and needed <= set(terms.values()):
            core = [at for at, term in terms.items() if term in needed]
            beside = [at for at, term in terms.items() if term in heading and {at - 1, at + 1} & set(core)]
            found.append(NamedColumn(frozenset(core + beside), column))
    fullest = [one for one in found if not any(one.words < other.words for other in found)]
    return sorted(fullest, key=lambda one: sorted(one.words))


def implied_columns(tokens: Sequence[Token], table: Table) -> list[NamedColumn]:
    implied = {term for token in tokens for term in implied_measures(token.key)}
    headings = {column: heading_terms(column) for column, kind in table.kinds.items() if kind != "text"}
    return [
        NamedColumn(frozenset(), column)
        for column, heading in headings.items()
        if heading and (heading - HEADING_FILLERS or heading) <= implied
    ]
