"""What an audit finds."""

from dataclasses import dataclass
from enum import StrEnum

from oracle.core.settlement import Settlement


class Check(StrEnum):
    SETTLEMENT = "settlement"
    BOND = "bond"
    HASH = "hash"
    FORMAT = "format"
    CLAIM = "claim"
    EVIDENCE = "evidence"
    QUOTES = "quotes"
    FACTS = "facts"
    BALLOTS = "ballots"
    VERDICT = "verdict"
    VOTE = "vote"
    REJUDGE = "rejudge"


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Finding:
    """`where` is a path in the record, such as `evidence.passages[0].text`. `message` may quote it."""

    check: Check
    result: Result
    message: str
    where: str | None = None


@dataclass(frozen=True, slots=True)
class RecordAudit:
    """`record_hash` is that of the bytes audited, and `operator` the one whose vote carries it, if any."""

    source: str
    record_hash: str
    operator: str | None
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Audit:
    """`findings` are about the round or the bond, and each record has its own.

    `unchecked` says what kept the audit from tying a record to the chain.
    """

    query_hash: str
    claim: str | None
    settlement: Settlement | None
    findings: tuple[Finding, ...]
    records: tuple[RecordAudit, ...] = ()
    unchecked: str = ""

    @property
    def failures(self) -> list[Finding]:
        every = [*self.findings, *(finding for record in self.records for finding in record.findings)]
        return [finding for finding in every if finding.result is Result.FAILED]

    @property
    def is_complete(self) -> bool:
        """False where the round's votes, or a bond's question, could not be seen and tied to the record."""
        return not self.unchecked and (self.settlement is None or self.settlement.tally is not None)

    @property
    def ok(self) -> bool:
        return self.is_complete and not self.failures


def passed(check: Check, message: str) -> Finding:
    return Finding(check, Result.PASSED, message)


def failed(check: Check, message: str, where: str | None = None) -> Finding:
    return Finding(check, Result.FAILED, message, where)


def noted(check: Check, message: str, where: str | None = None) -> Finding:
    return Finding(check, Result.NOTE, message, where)
