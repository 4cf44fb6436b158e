"""The audit behind a verdict's page: every stored fact against the chain or against its hash.

Other operators' records are left out, as a reader must not make this server fetch an address.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from oracle.chain.networks import UnusedChain
from oracle.chain.reader import FINAL_AFTER_BLOCKS, ChainReader
from oracle.committee.audit import audit_record
from oracle.committee.checks import check_settlement
from oracle.committee.copies import check_claim_text, differences, may_have_come_late
from oracle.committee.findings import Check, Finding, Result, failed, noted
from oracle.committee.records import RecordFile
from oracle.core.errors import InputError, NewerFormatError
from oracle.core.record import parse_record
from oracle.core.settlement import Settlement
from oracle.ledger.cases import Case, StoredRound, records_in

_MOST_ROUNDS = 100

Status = Literal["passed", "failed", "unavailable"]


class Part(StrEnum):
    """The answer with its time and block; the transaction and the votes; the ballots and the evidence."""

    VERDICT = "verdict"
    VOTES = "votes"
    RECORD = "record"


@dataclass(frozen=True, slots=True)
class AuditReport:
    """The site's copy of a round and its record against the chain. `note` says why any is `unchecked`."""

    status: Status
    findings: tuple[Finding, ...] = ()
    note: str | None = None
    unchecked: tuple[Part, ...] = ()


@dataclass(frozen=True, slots=True)
class CaseAudit:
    """`of_record` may quote the record. `rounds` are the chain's own, by number."""

    of_round: tuple[Finding, ...]
    of_record: tuple[Finding, ...] = ()
    unchecked: tuple[Part, ...] = ()
    note: str | None = None
    rounds: Mapping[int, Settlement] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        if any(finding.result is Result.FAILED for finding in (*self.of_round, *self.of_record)):
            return "failed"
        return "unavailable" if Part.VOTES in self.unchecked else "passed"

    def report(self, case: Case) -> AuditReport:
        """As far as the reader of `case` may know it."""
        of_record = self.of_record
        if case.is_withheld:
            has_failed = any(finding.result is Result.FAILED for finding in of_record)
            of_record = (failed(Check.HASH, "The private record fails its checks."),) * has_failed
        return AuditReport(self.status, (*self.of_round, *of_record), self.note, self.unchecked)


def audit_without_chain(case: Case, why: str) -> CaseAudit:
    """What is wrong by the hashes alone fails even now."""
    return CaseAudit(tuple(_check_row(case)), tuple(_damage(case.stored)), tuple(Part), why)


def audit_case(chain: ChainReader | UnusedChain, case: Case) -> CaseAudit:
    copy, is_same_scope = case.settlement, chain.scope == case.stored.scope
    elsewhere = "This verdict was settled on another deployment than the one that this site reads."
    if isinstance(chain, UnusedChain) or not (is_same_scope or copy.consumer == chain.deployment.consumer):
        return audit_without_chain(case, elsewhere)
    rounds = _read_rounds(chain, copy)
    settlement = rounds.get(copy.round)
    # One key deploys to the same address on every chain, and again after a development chain's reset.
    if not is_same_scope and (settlement is None or settlement.tx_hash != copy.tx_hash):
        return audit_without_chain(case, elsewhere)
    if settlement is None and 0 < copy.block_number - chain.node.block_number() <= FINAL_AFTER_BLOCKS:
        return audit_without_chain(case, "This site's node has not reached the block of this round yet.")

    findings = (*_check_row(case), *_check_rounds(case, rounds))
    damage = tuple(_damage(case.stored))
    if settlement is None:
        return CaseAudit(findings, damage, rounds=rounds)
    # Where the node lacks the logs, the votes that the reader gives are the ledger's own, and prove nothing.
    if settlement.lacks_logs or settlement.tally is None:
        why = (
            "This site's node has dropped the logs that hold the votes of this round."
            if settlement.lacks_logs
            else "This verdict came through Chainlink, with no votes and no record hash."
        )
        return CaseAudit(findings, damage, (Part.VOTES, Part.RECORD), why, rounds)
    findings += (check_settlement(settlement, settlement.tally),)
    if damage:
        return CaseAudit(findings, damage, rounds=rounds)
    of_record, why_not = _check_record(case, settlement)
    return CaseAudit(findings, of_record, (Part.RECORD,) * bool(why_not), why_not, rounds)


def _read_rounds(chain: ChainReader, copy: Settlement) -> dict[int, Settlement]:
    latest = chain.latest_round(copy.query_hash)
    numbers = {copy.round, *range(max(1, latest - _MOST_ROUNDS + 1), latest + 1)}
    found = chain.read_rounds((copy.query_hash, number) for number in sorted(numbers))
    return {number: settlement for (_, number), settlement in found.items()}


def _check_row(case: Case) -> Iterator[Finding]:
    yield check_claim_text(case.stored.text, case.settlement.query_hash)
    for garbled in (each for each in case.history.rounds if each.is_garbled):
        yield failed(Check.FORMAT, f"The site's copy of round {garbled.number} is damaged.")


def _check_rounds(case: Case, rounds: Mapping[int, Settlement]) -> Iterator[Finding]:
    """The page tells of the claim's other rounds too."""
    latest = max(rounds, default=0)
    for each in case.history.rounds:
        if each.number in rounds:
            yield from () if each.is_garbled else differences(each.settlement, rounds[each.number])
        elif not 1 <= each.number <= latest:
            yield failed(Check.SETTLEMENT, f"The chain has no round {each.number} for this claim.")
    if latest > case.settlement.round:
        yield noted(Check.SETTLEMENT, f"Round {latest} has replaced this one.")


def _damage(stored: StoredRound) -> Iterator[Finding]:
    file = stored.file
    if file is None or stored.record:
        return
    if file.data is None:
        yield failed(Check.HASH, "The record of this round is missing.")
        return
    if not file.is_intact:
        yield failed(Check.HASH, "The record was changed after it was stored: it no longer has its hash.")
        return
    try:
        parse_record(file.data)
    except NewerFormatError:
        return
    except InputError:
        yield failed(Check.FORMAT, "The record of this round cannot be read.")
    else:
        yield failed(Check.FORMAT, "The record is about another claim, or quotes passages that it lacks.")


def _check_record(case: Case, settlement: Settlement) -> tuple[tuple[Finding, ...], str | None]:
    """The findings, and why the record is unchecked if it is."""
    file, counted = case.stored.file, records_in(settlement)
    is_counted = file is not None and file.record_hash in counted
    if not is_counted and counted & case.history.voted:
        return (failed(Check.HASH, "The site does not show the record that its operator voted."),), None
    if file is None or file.data is None:
        return (noted(Check.HASH, "This site holds no record of this round, so none was audited."),), None
    if is_counted and case.stored.record:
        return audit_record(RecordFile(file.data, "the ledger"), settlement).findings, None
    if is_counted:
        return (), "The record was written by a later release than this site runs."
    if may_have_come_late(settlement) and file.record_hash in case.history.voted:
        return (), "This operator's vote came after the quorum, so the chain holds no hash of its record."
    return (failed(Check.HASH, f"The record is in no vote of round {settlement.round}."),), None
