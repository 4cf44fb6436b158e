"""Checks records against the chain. It needs no key and no ledger."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from oracle.chain.networks import UnusedChain
from oracle.chain.reader import ChainReader
from oracle.committee.changes import locate_change, unshown_passages
from oracle.committee.checks import check_record, check_settlement, check_vote, describe
from oracle.committee.findings import Audit, Check, Finding, RecordAudit, failed, noted, passed
from oracle.committee.records import RecordFile, published_records
from oracle.core.claim import keccak_hex, parse_claim_or_hash
from oracle.core.consensus import Reason
from oracle.core.errors import ConfigError, InputError, NewerFormatError, OutageError, VerifyMeError
from oracle.core.job import agree
from oracle.core.record import Record, parse_record
from oracle.core.settlement import Seat, Settlement

Rejudge = Callable[[Record], Record]
"""Puts a record's claim and evidence to another panel."""

_ROUNDS_SEARCHED = 100


def audit(
    chain: ChainReader | UnusedChain,
    claim_or_hash: str,
    record: RecordFile | None = None,
    *,
    round: int | None = None,
    local: Callable[[str], RecordFile | None] = lambda record_hash: None,
    rejudge: Rejudge | None = None,
) -> Audit:
    """Audit one round: by default the one that `record` belongs to, or else the latest.

    With no `record`, it takes those that `local` has by hash, or else those that the operators publish.
    A mismatch is a finding. It raises only where there is nothing to compare.
    """
    text, query_hash = parse_claim_or_hash(claim_or_hash)
    settlement = chain.read(query_hash, round)
    if settlement is None or isinstance(chain, UnusedChain):
        lack = f"There is {f'no round {round}' if round else 'no verdict'} for this claim on {chain.name}."
        return Audit(query_hash, text, None, (failed(Check.SETTLEMENT, lack),))
    if record and round is None:
        settlement = _round_of(record.data, settlement, chain)
    if chain.committee and settlement.tally is None:
        audited = (_audit_without_votes(record, settlement),) if record else ()
        return Audit(query_hash, text, settlement, tuple(unseen(settlement)), audited)
    if chain.committee is None or settlement.tally is None:
        raise ConfigError(
            "Verdicts that come through Chainlink carry no votes and no record hash, so there is nothing to "
            "audit. Read them with `verifyme show`."
        )

    findings = [check_settlement(settlement, settlement.tally), *unseen(settlement)]
    if (latest := chain.latest_round(query_hash)) > settlement.round:
        findings.append(noted(Check.SETTLEMENT, f"Round {latest} has replaced this one."))
    votes = _votes_of(settlement)
    files = [record] if record else [found for record_hash in votes if (found := local(record_hash))]
    if not files:
        files, missing = published_records(chain.committee, settlement)
        findings += (noted(Check.HASH, f"A record was not audited. {why}") for why in missing)
    records = tuple(audit_record(file, settlement, rejudge) for file in files)
    claims = (parsed.claim for file in files if (parsed := _parsed(file.data)))
    text = text or next((claim.text for claim in claims if claim.query_hash == query_hash), None)
    return Audit(query_hash, text, settlement, tuple(findings), records)


def audit_record(file: RecordFile, settlement: Settlement, rejudge: Rejudge | None = None) -> RecordAudit:
    """One record against a round that has been read already."""
    record_hash, votes = keccak_hex(file.data), _votes_of(settlement)
    seats, change = votes.get(record_hash, []), None
    if seats:
        voters = " and ".join(seat.operator for seat in seats)
        findings = [passed(Check.HASH, f"Its hash is in the vote of {voters}.")]
    else:
        findings = [failed(Check.HASH, f"Its hash {record_hash} is in no vote of round {settlement.round}.")]
        change = locate_change(file.data, votes)
    operator = next((seat.operator for seat in (votes[change[1]] if change else seats)), None)
    if change:
        findings.append(change[0])
    try:
        record = parse_record(file.data)
    except (InputError, NewerFormatError) as error:
        if seats and isinstance(error, NewerFormatError):
            raise
        findings.append(failed(Check.FORMAT, str(error)))
    else:
        findings += check_record(record, settlement.query_hash)
        findings += () if change else check_prompt(record, is_untouched=bool(seats))
        findings += (check_vote(record, seat) for seat in seats)
        if seats and not agree(record.verdict, settlement.verdict):
            findings.append(noted(Check.VOTE, "This operator was outvoted."))
        if seats and rejudge:
            findings.append(compare_panels(record, rejudge(record)))
    return RecordAudit(file.source, record_hash, operator, tuple(findings))


def unseen(settlement: Settlement) -> Iterator[Finding]:
    """What the audit could not see on the chain."""
    if settlement.lacks_logs:
        votes = "come from this machine's ledger" if settlement.tally else "could not be seen"
        yield noted(
            Check.SETTLEMENT,
            f"The chain holds {describe(settlement.verdict)}, but the node lacks the logs of this round, so "
            f"the votes and their record hashes {votes}. Add a node that keeps old logs to chain.rpc_url.",
        )


def _audit_without_votes(file: RecordFile, settlement: Settlement) -> RecordAudit:
    findings = [noted(Check.HASH, "Nothing shows whether a vote carried this record.")]
    try:
        record = parse_record(file.data)
    except InputError as error:
        findings.append(failed(Check.FORMAT, str(error)))
    else:
        findings += check_record(record, settlement.query_hash)
        if not agree(record.verdict, settlement.verdict):
            findings.append(noted(Check.VOTE, "Its verdict is not the chain's."))
    return RecordAudit(file.source, keccak_hex(file.data), None, tuple(findings))


def _votes_of(settlement: Settlement) -> dict[str, list[Seat]]:
    """By record hash. Votes are public, so one operator may have copied another's."""
    votes: dict[str, list[Seat]] = {}
    for seat in settlement.tally.seats if settlement.tally else ():
        if seat.record_hash:
            votes.setdefault(seat.record_hash, []).append(seat)
    return votes


def _round_of(data: bytes, latest: Settlement, chain: ChainReader) -> Settlement:
    """The round that counted this record, or else the first that was settled after it was judged."""
    record_hash, record, likeliest = keccak_hex(data), _parsed(data), latest
    for round in range(latest.round, max(0, latest.round - _ROUNDS_SEARCHED), -1):
        settlement = latest if round == latest.round else chain.read(latest.query_hash, round)
        if settlement and record_hash in _votes_of(settlement):
            return settlement
        # Blocks are dated in whole seconds.
        if settlement and record and settlement.settled_at.timestamp() + 1 > record.judged_at.timestamp():
            likeliest = settlement
    return likeliest


def _parsed(data: bytes) -> Record | None:
    with suppress(VerifyMeError):
        return parse_record(data)
    return None


def check_prompt(record: Record, *, is_untouched: bool) -> Iterator[Finding]:
    """Another release may word its prompt in any way, so this alone never fails a record."""
    report = noted if is_untouched else failed
    for where, at in unshown_passages(record):
        yield report(Check.EVIDENCE, f"The stored prompt's copy differs, from character {at:,} on.", where)


def compare_panels(record: Record, ours: Record) -> Finding:
    if ours.verdict.reason is Reason.OUTAGE and not record.evidence.every_search_failed:
        down = "; ".join(f"{ballot.judge}: {ballot.error}" for ballot in ours.ballots if ballot.down)
        raise OutageError(f"Your panel is down ({down}). Try again later, or leave out --rejudge.")
    message = f"On the same evidence, your panel says {describe(ours.verdict)}"
    if (ours.verdict.answer, ours.verdict.outcome) == (record.verdict.answer, record.verdict.outcome):
        return passed(Check.REJUDGE, f"{message}.")
    # A ruling exists to overrule judges, so their dissent is no fault in it.
    report = noted if record.is_ruling else failed
    return report(Check.REJUDGE, f"{message}, where the record says {describe(record.verdict)}.")
