"""Checks a bond's transaction against the record whose hash it carries. It needs no key and no ledger."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from oracle.chain.node import Node, RpcError
from oracle.chain.reality import BondCall, RealityContract, read_bond_call
from oracle.committee.audit import Rejudge
from oracle.committee.findings import Audit, Check, Finding, failed, noted, passed
from oracle.committee.records import RecordFile
from oracle.core.errors import ConfigError, InputError
from oracle.core.reality import Posted, exact_ether, moment_of
from oracle.core.record import Record, parse_record
from oracle.core.resolution import resolution_of
from oracle.ledger.reality_logs import RealityLogs
from oracle.markets.audit import audit_question
from oracle.markets.reality.following import template_at
from oracle.markets.reality.researching import answer_of
from oracle.markets.reality.templates import UnservedError, read_form

_MOST_SEARCHES = 200


@dataclass(frozen=True, slots=True)
class SentBond:
    tx_hash: str
    contract: RealityContract
    sender: str
    wei: int
    call: BondCall


def sent_bond(node: Node, tx_hash: str) -> SentBond | None:
    """None unless this is the hash of an answer to reality.eth."""
    found = None
    # A free node may refuse to look so far back.
    with suppress(RpcError, ConfigError):
        found = node.transaction(tx_hash)
    if found is None:
        return None
    sender, call = found
    if call.to is None or (bond := read_bond_call(call.data)) is None:
        return None
    return SentBond(tx_hash, RealityContract(node, call.to), sender, call.value_wei, bond)


def audit_bond(
    bond: SentBond,
    find_record: Callable[[str], RecordFile | None],
    logs: RealityLogs | None = None,
    rejudge: Rejudge | None = None,
) -> Audit:
    """`logs` stand in for those that the node has dropped."""
    if (record_hash := bond.call.record_hash) is None:
        raise InputError("That answer to reality.eth carries no record's hash. Give one that VerifyMe sent.")
    if (file := find_record(record_hash)) is None:
        raise InputError(
            f"That bond rests on the record {record_hash}, which this machine lacks. "
            "Ask its operator for it, and give it with --record FILE or URL."
        )
    audit = audit_question(file, record_hash=record_hash, rejudge=rejudge)
    receipt = bond.contract.node.receipt(bond.tx_hash)
    given = bond.contract.events_in(receipt.logs, 0).answers if receipt else []
    if not (receipt and given):
        fault = "The contract did not take this answer." if receipt else "The node shows it in no block."
        finding = (failed if receipt else noted)(Check.BOND, fault)
        return replace(audit, findings=(finding,), unchecked="" if receipt else "could not see the receipt")
    place = f"question {bond.call.question_id} at {bond.contract.address}"
    findings = [passed(Check.BOND, f"{bond.sender} staked {exact_ether(bond.wei)} on {place}.")]
    posted = (logs and logs.question(bond.call.question_id)) or _search_back(bond, receipt.block_number)
    template = posted and template_at(bond.contract, posted.template_id, logs)
    if not (posted and template):
        findings.append(noted(Check.BOND, "The node has dropped the log that holds the question's text."))
        return replace(audit, findings=tuple(findings), unchecked="could not see the question")
    # A record that cannot be read has failed its own checks already.
    with suppress(InputError):
        findings += _compare(bond, posted, template, parse_record(file.data))
    return replace(audit, findings=tuple(findings))


def _compare(bond: SentBond, posted: Posted, template: bytes, record: Record) -> Iterator[Finding]:
    if (judged := record.claim.question) is None:
        return
    try:
        form = read_form(posted, template, judged.resolves_after and moment_of(posted.opens_at))
    except UnservedError as error:
        yield failed(Check.BOND, f"The question on chain is not one that we serve. {error}")
        return
    if form.question.as_asked != judged.as_asked:
        yield failed(Check.BOND, f"The chain asks otherwise: “{form.question.text}”", "claim.question")
        return
    yield passed(Check.BOND, "The record's question, outcomes and rules are those on chain.")
    words = form.words(bond.call.answer)
    if answer_of(form, resolution_of(record)) == bond.call.answer:
        yield passed(Check.BOND, f"The bond is on “{words}”, as the record concludes.")
    else:
        yield failed(Check.BOND, f"The bond is on “{words}”, which the record does not conclude.", "verdict")


def _search_back(bond: SentBond, last: int) -> Posted | None:
    """Nothing on chain says in which block a question was asked."""
    span = last + 1
    for _ in range(_MOST_SEARCHES):
        if last < 0 or not span:
            break
        try:
            events = bond.contract.events_between(max(0, last - span + 1), last, bond.call.question_id)
        except RpcError:
            span //= 2
            continue
        if events.questions:
            return events.questions[0]
        last -= span
    return None
