"""A person's correction of a claim: a public note, pinned evidence, and perhaps a ruling."""

import datetime
from dataclasses import dataclass
from urllib.parse import unquote

from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.evidence import Evidence, Passage
from oracle.core.reply import Answer
from oracle.core.text import one_line, printable

MAX_NOTE_CHARACTERS = 1000
MAX_PINNED_SOURCES = 20
# A pinned file is published under its name alone, as its path is the operator's own business.
PINNED_FILES = "file://correction/"


@dataclass(frozen=True, slots=True)
class Correction:
    """What a record says of the correction that it was made under.

    With a `ruling`, no judge was asked. `sources` are the addresses of the pinned passages.
    """

    note: str
    made_at: datetime.datetime
    ruling: Answer | None = None
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Pin:
    """A correction in force. It bears on each of this operator's rounds of the claim, until it is lifted."""

    claim: Claim
    note: str
    made_at: datetime.datetime
    ruling: Answer | None = None
    passages: tuple[Passage, ...] = ()

    @property
    def correction(self) -> Correction:
        urls = dict.fromkeys(passage.url for passage in self.passages if passage.url)
        return Correction(self.note, self.made_at, self.ruling, tuple(urls))

    @property
    def sources(self) -> list[str]:
        """Each pinned document once, by `source_name`."""
        return list(dict.fromkeys(map(source_name, self.passages)))

    def evidence_with(self, given: Evidence | None) -> Evidence | None:
        """Pinned passages take the place of the search, and go before those that a check brings."""
        if not self.passages:
            return given
        return Evidence(tuple(dict.fromkeys((*self.passages, *(given.passages if given else ())))))


def source_name(passage: Passage) -> str:
    """A page's address or a file's name, whichever of its pages or sheets the passage is from."""
    url = (passage.url or "").partition("#")[0]
    return unquote(url.removeprefix(PINNED_FILES)) if url.startswith(PINNED_FILES) else url


def checked_note(text: str) -> str:
    note = printable(one_line(text))
    if not note:
        raise InputError("The note is empty. Say in a sentence what was wrong: readers will see it.")
    if len(note) > MAX_NOTE_CHARACTERS:
        raise InputError(
            f"The note has {len(note):,} characters, and the limit is {MAX_NOTE_CHARACTERS:,}. "
            "Shorten it, and give the rest as evidence."
        )
    return note
