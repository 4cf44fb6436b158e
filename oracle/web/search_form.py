"""The search form, as people type it and as links bring it."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from oracle.core.reply import Answer
from oracle.core.text import one_line
from oracle.ledger.catalog import Catalog, Filter
from oracle.web.api import MOST_ID, Day

_A_DATE = ("a date", "Write one such as 2026-03-04.")
_EXPECTED = {"answer": ("a verdict", "Choose one above."), "since": _A_DATE, "until": _A_DATE}


@dataclass(frozen=True, slots=True)
class SearchForm:
    """`typed` has the fields as they came. Each of the `problems` says that one of them was left out."""

    typed: dict[str, str]
    filter: Filter
    before: int | None
    problems: list[str]

    @property
    def fields(self) -> dict[str, object]:
        """What links to this search carry: all that was understood, but the place in the list."""
        wanted = self.filter
        return self.typed | {"answer": wanted.answer, "since": wanted.since, "until": wanted.until}


def _or_none(text: str, read: ValidatorFunctionWrapHandler) -> object:
    try:
        return read(text.strip().upper())
    except ValidationError:
        return None


_Lenient = WrapValidator(_or_none)


class _Fields(BaseModel):
    q: str = ""
    answer: Annotated[Answer | None, _Lenient] = None
    author: str = ""
    since: Annotated[Day | None, _Lenient] = None
    until: Annotated[Day | None, _Lenient] = None
    before: Annotated[Annotated[int, Field(ge=0, le=MOST_ID)] | None, _Lenient] = None


def read_search(request: Request, catalog: Catalog, fields: _Fields) -> SearchForm:
    typed = {name: request.query_params.get(name, "") for name in ("q", "answer", "author", "since", "until")}
    problems = [
        f"“{one_line(typed[name], 40)}” is not {wanted}, so it was left out. {advice}"
        for name, (wanted, advice) in _EXPECTED.items()
        if typed[name].strip() and getattr(fields, name) is None
    ]
    words, name = fields.q, fields.author.strip()
    if not name and re.fullmatch(r"@\S+", words.strip()):
        words, name = "", words.strip()
    wanted = Filter(words, fields.answer, name and catalog.author_named(name), fields.since, fields.until)
    return SearchForm(typed, wanted, fields.before, problems)


SearchFields = Annotated[_Fields, Query()]
