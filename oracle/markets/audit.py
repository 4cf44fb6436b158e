"""Checks a question's record. It needs no chain, key or model."""

from collections.abc import Iterator

from oracle.committee.audit import Rejudge, check_prompt, compare_panels
from oracle.committee.changes import locate_change
from oracle.committee.checks import check_record
from oracle.committee.findings import Audit, Check, Finding, RecordAudit, failed, noted, passed
from oracle.committee.records import RecordFile
from oracle.core.claim import Claim, keccak_hex
from oracle.core.errors import InputError
from oracle.core.question import Question
from oracle.core.record import Record, parse_record
from oracle.markets.terms import with_terms


def audit_question(
    file: RecordFile,
    *,
    record_hash: str | None = None,
    question: Question | None = None,
    rejudge: Rejudge | None = None,
) -> Audit:
    """Work the result out again. `record_hash` and `question` are what the record is said to be."""
    found = keccak_hex(file.data)
    findings = list(_check_hash(file, found, record_hash))
    query_hash, text = "", None
    try:
        record = parse_record(file.data)
    except InputError as error:
        findings.append(failed(Check.FORMAT, str(error)))
    else:
        asked = Claim(question.text, question=question) if question else record.claim
        query_hash, text = asked.query_hash, asked.text
        findings += check_record(record, query_hash)
        findings += check_prompt(record, is_untouched=found == record_hash)
        findings += _check_question(record)
        if rejudge and record.claim.question:
            findings.append(compare_panels(record, rejudge(record)))
    return Audit(query_hash, text, None, (), (RecordAudit(file.source, found, None, tuple(findings)),))


def _check_hash(file: RecordFile, found: str, expected: str | None) -> Iterator[Finding]:
    if expected is None:
        yield noted(Check.HASH, f"Its hash is {found}. Compare that with the one that was published.")
    elif found == expected:
        yield passed(Check.HASH, f"Its hash is {found}.")
    else:
        yield failed(Check.HASH, f"Its hash is {found}, and not {expected}.")
        if change := locate_change(file.data, [expected]):
            yield change[0]


def _check_question(record: Record) -> Iterator[Finding]:
    if (question := record.claim.question) is None:
        yield failed(Check.CLAIM, "It is about a claim, and not a question.", "claim.question")
        return
    if not question.is_open(record.judged_at.astimezone()):
        yield failed(Check.CLAIM, "It was judged before the question could be answered.", "judged_at")
    if (ours := with_terms(question)) != question:
        # Releases may differ in how they read the words.
        names = [
            name
            for name in ours.terms.__dataclass_fields__
            if getattr(ours.terms, name) != getattr(question.terms, name)
        ]
        message = f"This release reads the question's {' and '.join(names)} differently."
        yield noted(Check.CLAIM, message, "claim.question.terms")
