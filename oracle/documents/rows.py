"""A scan as a table, with a row for each claim."""

from collections.abc import Iterable
from pathlib import Path

from oracle.claimfiles.results import result_of, write_results
from oracle.documents.findings import Finding

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_COLUMNS = ("start", "end", "sentence", "claim", "explanation")


def write_rows(out: Path, findings: Iterable[Finding]) -> None:
    rows = (
        (
            dict(zip(_COLUMNS, (*one.place, one.sentence.text, one.claim.text, one.reason), strict=True)),
            result_of(one.outcome) if one.outcome else {"note": "not judged: run the command again"},
        )
        for one in findings
    )
    write_results(out, _COLUMNS, ",", rows)
