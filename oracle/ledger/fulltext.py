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
_TERM = re.compile(rf"[{_SPACELESS}]|[^\W_{_SPACELESS}]+")
_FILLER = frozenset(
    re.findall(r"\w+", "a an and are at be by did do does for has have in is it of on s that the to was were")
)


def terms_of(text: str) -> list[str]:
    """Words with no case, accents or punctuation, so that none can be an operator of a query."""
    decomposed = unicodedata.normalize("NFKD", _THOUSANDS.sub("", text)).casefold()
    if not decomposed.isascii():
        decomposed = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    return list(dict.fromkeys(_TERM.findall(decomposed)))


def add_texts(connection: sa.Connection, texts: Mapping[int, str]) -> None:
    terms: sa.ColumnElement[Any] = sa.bindparam("words", type_=sa.Text)
    if connection.dialect.name == "postgresql":
        terms = sa.func.to_tsvector(_ENGLISH, terms)
    rows = [{"row": row, "words": " ".join(terms_of(text))} for row, text in texts.items()]
    connection.execute(index.insert().values(rowid=sa.bindparam("row"), terms=terms), rows)


def matches(connection: sa.Connection, query: str) -> sa.ColumnElement[bool]:
    """The rows of `index` that hold every word of the query, filler aside."""
    terms = [term for term in terms_of(query) if term not in _FILLER][:_MOST_TERMS]
    if not terms:
        return sa.false()
    if connection.dialect.name == "postgresql":
        # Written into the statement, as the best plan depends on how common the words are.
        words = sa.bindparam(None, " ".join(terms), sa.Text, literal_execute=True)
        return index.c.terms.bool_op("@@")(sa.func.plainto_tsquery(_ENGLISH, words))
    return index.c.terms.bool_op("MATCH")(" ".join(f'"{term}"' for term in terms))
