"""A scan as programs get it, in Python and over HTTP."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import Field

from oracle.api.results import Result, Value
from oracle.core.errors import InputError
from oracle.core.text import one_line
from oracle.documents import reading
from oracle.documents.findings import Finding, Mark, count_marks


class ScannedClaim(Result):
    """`start` and `end` count code points of the document's text."""

    start: int
    end: int
    sentence: str


class Scan(Value):
    """The claims that have a verdict, in the text's order, and how many there are of each answer."""

    text: str = Field(repr=False, description="The document's text, as it was read.")
    claims: tuple[ScannedClaim, ...]
    counts: dict[str, int]
    html: str = Field(repr=False, description="The marked-up report, as one page.")

    @classmethod
    def of(cls, document: reading.Document, findings: Sequence[Finding], html: str) -> Self:
        claims = tuple(
            ScannedClaim.of(one.outcome, start=one.place[0], end=one.place[1], sentence=one.sentence.text)
            for one in findings
            if one.outcome and one.mark is not Mark.UNFINISHED
        )
        counts = {mark.value: count for mark, count in count_marks(findings).items()}
        return cls(text=document.text, claims=claims, counts=counts, html=html)


def document_from(document: object, url: str | None) -> reading.Document:
    """A str is never opened or fetched, as it may be what a model or a stranger wrote."""
    if (document is None) == (url is None):
        raise InputError("Give either a document, as a str of text or a Path, or a url.")
    if url is not None:
        return reading.fetch(url)
    if isinstance(document, os.PathLike):
        return reading.read_file(Path(document))
    if not isinstance(document, str):
        raise InputError(f"document is a {type(document).__name__}. Give a str of text, or a Path.")
    is_one_word = len(document.split(maxsplit=1)) == 1
    if is_one_word and (reading.is_address(document) or os.path.isfile(document)):  # noqa: PTH113
        raise InputError(
            f"A str is read as the document's text. Give {one_line(document, 60)!r} as a Path, or as url=."
        )
    return reading.Document(document)
