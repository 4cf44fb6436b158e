"""The search form, as people type it and as links bring it."""

import datetime
import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from oracle.core.reply import Answer
from oracle.core.text import one_line
from oracle.ledger.catalog import Filter
from oracle.web.api import MOST_ID
from oracle.web.site import Visible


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


def _read_form(
    catalog: Visible,
    q: str = "",
    answer: str = "",
    author: str = "",
    since: str = "",
    until: str = "",
    before: str = "",
) -> SearchForm:
    problems: list[str] = []

    def day(text: str) -> datetime.date | None:
        try:
            return datetime.date.fromisoformat(text.strip()) if text.strip() else None
        except ValueError:
            problems.append(
                f"“{one_line(text, 40)}” is not a date, so it was left out. Write one such as 2026-03-04."
            )
            return None

    chosen = Answer.__members__.get(answer.strip().upper())
    if chosen is None and answer.strip().lower() not in ("", "all"):
        problems.append(f"“{one_line(answer, 40)}” is not a verdict, so all verdicts are shown.")
    words, name = q, author.strip()
    if not name and re.fullmatch(r"@\S+", q.strip()):
        words, name = "", q.strip()
    wanted = Filter(words, chosen, name and catalog.author_named(name), day(since), day(until))
    place = min(int(before), MOST_ID) if re.fullmatch(r"[0-9]{1,19}", before) else None
    return SearchForm({"q": q, "author": author, "since": since, "until": until}, wanted, place, problems)


Search = Annotated[SearchForm, Depends(_read_form)]
