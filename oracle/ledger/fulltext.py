"""Full-text search over the listing: FTS5 on SQLite, and a GIN index on Postgres. Both stem English."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

# Not in `metadata`, which cannot describe a virtual table. `rowid` is the id of the listing's row.
index = sa.table("listing_fts", sa.column("rowid", sa.BigInteger), sa.column("terms"))

_ENGLISH: sa.ColumnElement[Any] = sa.literal_column("'english'")
_MOST_TERMS = 32
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# Scripts without spaces are indexed a character at a time.
_SPACELESS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Letters and digits are apart, so that "covid19" is "COVID-19".
_TERM = re.compile(rf"[{_SPACELESS}]|\d+|[^\W\d_{_SPACELESS}]+")
_INITIALS = re.compile(r"\b[^\W\d_](?:\.[^\W\d_]\b)+")
# A word that ends in a digit is not stemmed. Such a copy is found by any start of the word.
_UNSTEMMED = "0"
_SHORTEST_START = 3
_SHORTEST_COPIED = 6
_FILLER = frozenset(
    re.findall(r"\w+", "a an and are at be by did do does for has have in is it of on s that the to was were")
)


def terms_of(text: str) -> list[str]:
    """Words with no case, accents or punctuation, so that none can be an operator of a query."""
    joined = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), _THOUSANDS.sub("", text))
    decomposed = unicodedata.normalize("NFKD", joined).casefold()
    if not decomposed.isascii():
        decomposed = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    return list(dict.fromkeys(_TERM.findall(decomposed)))


def add_texts(connection: sa.Connection, texts: Mapping[int, str]) -> None:
    terms: sa.ColumnElement[Any] = sa.bindparam("words", type_=sa.Text)
    if connection.dialect.name == "postgresql":
        terms = sa.func.to_tsvector(_ENGLISH, terms)
    rows = [{"row": row, "words": _indexed(text)} for row, text in texts.items()]
    connection.execute(index.insert().values(rowid=sa.bindparam("row"), terms=terms), rows)


def _indexed(text: str) -> str:
    terms = terms_of(text)
    copies = (term + _UNSTEMMED for term in terms if len(term) >= _SHORTEST_COPIED and term.isalpha())
    return " ".join([*terms, *copies])


def matches(connection: sa.Connection, query: str, *, by_start: bool = False) -> sa.ColumnElement[bool]:
    """The rows of `index` that hold every word of the query, filler aside, or else words that start so."""
    terms = [term for term in terms_of(query) if term not in _FILLER][:_MOST_TERMS]
    if not terms:
        return sa.false()
    is_start = {term: by_start and len(term) >= _SHORTEST_START and term.isalpha() for term in terms}
    if connection.dialect.name == "postgresql":
        wanted = " & ".join(f"'{term}'" + ":*" * is_start[term] for term in terms)
        # Written into the statement, as the best plan depends on how common the words are.
        words = sa.bindparam(None, wanted, sa.Text, literal_execute=True)
        return index.c.terms.bool_op("@@")(sa.func.to_tsquery(_ENGLISH, words))
    return index.c.terms.bool_op("MATCH")(" ".join(f'"{term}"' + "*" * is_start[term] for term in terms))
