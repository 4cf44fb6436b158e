"""Labelled claims, and the evidence that each is judged on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from oracle.claimfiles.rows import ClaimRow, stream_claim_file
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.core.evidence import Evidence, Passage
from oracle.core.ports import Researcher
from oracle.core.reply import Answer
from oracle.core.text import one_line
from oracle.language.words import words

# Spreadsheets and public data sets spell the three answers in many ways.
_SPELLINGS = {
    Answer.TRUE: "true, t, yes, supported, supports, support",
    Answer.FALSE: "false, f, no, refuted, refutes, contradict, contradicted",
    Answer.UNVERIFIABLE: "unverifiable, unknown, neutral, nei, not enough info, not enough evidence",
}
_LABELS = {spelling: answer for answer, listed in _SPELLINGS.items() for spelling in listed.split(", ")}


@dataclass(frozen=True, slots=True)
class Case:
    """`given` is None where the row leaves the evidence to the search. `outcome` is a question's label."""

    line: int
    claim: Claim
    label: Answer
    given: tuple[Passage, ...] | None
    outcome: str | None = None

    def evidence(self, researcher: Researcher) -> Evidence:
        if self.given is None:
            return researcher.gather(self.claim)
        return researcher.select(self.claim, self.given)


def read_cases(path: Path, encoding: str | None = None) -> tuple[list[Case], list[str]]:
    """The rows that can be scored, and a line on each of the others."""
    rows = list(stream_claim_file(path, encoding)[0])
    if all(row.cell("label") is None for row in rows):
        raise InputError(f"{path} has no labels. Add a column named label, with TRUE, FALSE or UNVERIFIABLE.")
    return cases_of(path, rows, _case)


def cases_of(
    path: Path, rows: Sequence[ClaimRow], read: Callable[[ClaimRow], Case]
) -> tuple[list[Case], list[str]]:
    cases, problems = [], []
    for row in rows:
        try:
            cases.append(read(row))
        except InputError as error:
            problems.append(f"{path}, line {row.line}: {error}")
    if not cases:
        raise InputError(f"No row can be scored. {problems[0]}")
    return cases, problems


def pooled_passages(cases: Sequence[Case]) -> list[Passage]:
    """Every case's evidence, in an order that tells nothing about which claim it came with."""
    pool = {passage for case in cases for passage in case.given or ()}
    if not pool:
        raise InputError(
            "--search looks through the file's evidence, but the file has none. Leave out --search."
        )
    return sorted(pool, key=lambda passage: (passage.text, repr(passage)))


def _case(row: ClaimRow) -> Case:
    if row.claim is None:
        raise InputError(row.error)
    written = "" if row.cell("label") is None else str(row.cell("label"))
    label = _LABELS.get(" ".join(words(written.replace("_", " "))))
    if label is None:
        raise InputError(f'The label is "{one_line(written, 40)}". Write TRUE, FALSE or UNVERIFIABLE.')
    return Case(row.line, row.claim, label, row.given)
