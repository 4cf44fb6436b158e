"""A claim at its place in a document, with what came of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import unquote

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.core.job import Outcome, OutcomeKind
from oracle.core.text import Span, one_line
from oracle.documents.statements import Sentence
from oracle.judges.missing import what_is_missing


class Mark(StrEnum):
    """The most pressing first."""

    FALSE = "FALSE"
    UNFINISHED = "UNFINISHED"
    UNVERIFIABLE = "UNVERIFIABLE"
    TRUE = "TRUE"


@dataclass(frozen=True, slots=True)
class Citation:
    quote: str
    source: str
    url: str | None
    """Only an address on the web."""


@dataclass(frozen=True, slots=True)
class Finding:
    """`span` is in the text of the sentence's block. With no `outcome`, `error` says why there is none."""

    sentence: Sentence
    span: Span
    claim: Claim
    outcome: Outcome | None
    error: str | None = None

    @property
    def place(self) -> Span:
        """In the document's text."""
        return self.sentence.block.place_of(self.span)

    @property
    def mark(self) -> Mark:
        if self.outcome and self.outcome.kind in (OutcomeKind.JUDGED, OutcomeKind.SETTLED):
            return Mark(self.outcome.verdict.answer.value)
        return Mark.UNFINISHED

    @property
    def reason(self) -> str:
        if self.outcome is None:
            return self.error or ""
        if self.outcome.pending:
            return "It waits for the committee's quorum."
        record = self.outcome.supporting_record
        if record is None:
            return "This is the committee's verdict."
        if self.outcome.kind is OutcomeKind.OUTAGE:
            return " ".join(("Judges or searches were down.", *record.failures))
        missing = what_is_missing(record)
        return missing.text if missing else one_line(record.explanation, 600) or "The judges gave no reason."

    @property
    def citations(self) -> list[Citation]:
        record = self.outcome.supporting_record if self.outcome and self.mark is not Mark.UNFINISHED else None
        found = [
            Citation(_on_one_line(quote.text), _name_of(passage), passage.url if passage.is_public else None)
            for quote, passage in (record.citations if record else ())
        ]
        # Judges quote more or less of the same sentence.
        longer = [(one, other) for one in found for other in found if one.quote != other.quote]
        inside = {one for one, other in longer if one.quote in other.quote}
        return [citation for citation in dict.fromkeys(found) if citation not in inside]


def false_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Mark).index(finding.mark))


def count_marks(findings: Iterable[Finding]) -> dict[Mark, int]:
    counts = Counter(finding.mark for finding in findings)
    return {mark: counts[mark] for mark in Mark if counts[mark] or mark is not Mark.UNFINISHED}


def _on_one_line(quote: str) -> str:
    return " / ".join(filter(None, map(one_line, quote.splitlines())))


def _name_of(passage: Passage) -> str:
    """A file goes by its name alone, as a report is passed on to people who need not know its folder."""
    address, _, fragment = (passage.url or "").partition("#")
    if not address.startswith("file:"):
        names = (passage.title, passage.origin if passage.is_public else passage.url)
        return one_line(", ".join(dict.fromkeys(filter(None, names))), 200) or "the given evidence"
    return ", ".join(filter(None, (unquote(address.rpartition("/")[2]), unquote(fragment).replace("=", " "))))
