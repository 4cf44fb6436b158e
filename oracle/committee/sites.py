"""Audits a verdict from its page's address. All that the site says is a stranger's word until checked."""

import re
from dataclasses import dataclass, replace
from urllib.parse import parse_qs

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from oracle.chain.reader import ChainReader
from oracle.committee.audit import Rejudge, audit_record, unseen
from oracle.committee.checks import check_record, check_settlement, describe
from oracle.committee.copies import check_claim_text, differences, may_have_come_late
from oracle.committee.findings import Audit, Check, Finding, RecordAudit, failed, noted, passed
from oracle.committee.records import RecordFile, download, published_records
from oracle.core.claim import keccak_hex
from oracle.core.consensus import Verdict
from oracle.core.errors import InputError, OutageError
from oracle.core.job import agree
from oracle.core.record import parse_record
from oracle.core.reply import Answer
from oracle.core.settlement import CountedVote, Settlement
from oracle.core.text import one_line

_HASH = "0x[0-9a-f]{64}"
_PAGE = re.compile(
    rf"(?P<site>https?://[^\s?#]+)/verdicts/(?P<hash>{_HASH})[/.]*(?:\?(?P<query>[^\s#]*))?(?:#\S*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class PageAddress:
    site: str
    query_hash: str
    round: int | None


@dataclass(frozen=True, slots=True)
class Shown:
    """What a site says of a round. `record_hash` is the name that it gives to `record`."""

    text: str
    settlement: Settlement
    record_hash: str | None
    record: RecordFile | None


@dataclass(frozen=True, slots=True)
class SiteAudit(Audit):
    @property
    def is_complete(self) -> bool:
        return not self.unchecked


class _Round(BaseModel):
    chain_id: int
    consumer: str = Field(pattern="^0x[0-9a-fA-F]{40}$")
    tx_hash: str | None
    round: int
    block_number: int
    settled_at: AwareDatetime
    votes: tuple[CountedVote, ...]


class _Verdict(BaseModel):
    claim: str
    answer: Answer
    confidence: int
    model_count: int
    rejected: bool
    settlement: _Round
    record_url: str | None = Field(pattern=f"/{_HASH}$")


def page_address(text: str, round: int | None = None) -> PageAddress | None:
    """None unless `text` is the address of a verdict's page. `round` goes before the one in it."""
    if not (match := _PAGE.fullmatch(text.strip())):
        return None
    named = parse_qs(match["query"] or "").get("round", [""])[-1].rstrip("/.")
    if round is None and named and not re.fullmatch("[1-9][0-9]{0,8}", named):
        raise InputError("The round in that address is not a number. Copy the page's address again.")
    return PageAddress(match["site"], match["hash"].lower(), round or (int(named) if named else None))


def read_site(page: PageAddress) -> Shown:
    """Both downloads are from the site that the user named, whatever address it gives for the record."""
    url = f"{page.site}/api/v1/verdicts/{page.query_hash}{f'?round={page.round}' * bool(page.round)}"
    try:
        said = _Verdict.model_validate_json(download(url, private=True, what="verdict"))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) or "JSON"
        raise InputError(
            f"That site gave no valid {place} for this verdict, so it cannot be audited. Check the address."
        ) from None
    verdict = Verdict(said.answer, said.confidence, said.model_count, said.rejected)
    copy = Settlement(query_hash=page.query_hash, verdict=verdict, **dict(said.settlement))
    if page.round not in (None, copy.round):
        raise InputError(f"That site gave round {copy.round} for round {page.round}. Do not rely on it.")
    if said.record_url is None:
        return Shown(said.claim, copy, None, None)
    record_hash = said.record_url.rpartition("/")[2]
    url = f"{page.site}/records/{record_hash}"
    return Shown(said.claim, copy, record_hash, RecordFile(download(url, private=True), url))


def audit_site(chain: ChainReader, shown: Shown, rejudge: Rejudge | None = None) -> Audit:
    """`chain` reads the contract that the site names, through a node that the user chose."""
    copy = shown.settlement
    if (settlement := chain.read(copy.query_hash, copy.round)) is None:
        return refuted(shown, f"The contract has no round {copy.round} for this claim on {chain.name}.")
    findings = [check_claim_text(shown.text, copy.query_hash)]
    findings += differences(copy, settlement) or [
        passed(Check.SETTLEMENT, f"The chain has the site's verdict: {describe(copy.verdict)}.")
    ]
    if (latest := chain.read(copy.query_hash)) and latest.round > copy.round:
        replaced = f"Round {latest.round} has replaced this one with {describe(latest.verdict)}."
        findings.append(noted(Check.SETTLEMENT, replaced))
    findings.append(
        noted(
            Check.SETTLEMENT,
            f"The site named the contract, {copy.consumer}. Anyone can deploy one, so compare that address "
            "with one that you have from elsewhere.",
        )
    )
    if chain.committee is None or settlement.tally is None:
        findings += unseen(settlement)
        return _without_votes(shown, settlement, findings, "could not see the votes")
    findings.append(check_settlement(settlement, settlement.tally))

    files, unchecked = [shown.record] if shown.record else [], ""
    if _came_late(shown, settlement):
        files, unchecked = [], "the chain holds no hash of the ballots and evidence on that page"
    if not files:
        try:
            files, missing = published_records(chain.committee, settlement)
        except (InputError, OutageError):
            missing, unchecked = [], unchecked or "neither the site nor the operators give out a record"
        findings += (noted(Check.HASH, f"A record was not audited. {why}") for why in missing)
    records = tuple(_with_quote(audit_record(file, settlement, rejudge), file) for file in files)
    return SiteAudit(copy.query_hash, shown.text, settlement, tuple(findings), records, unchecked)


def audit_site_alone(shown: Shown) -> Audit:
    """Where the chain is the site's own file, all that can be seen is whether the site contradicts itself."""
    copy = shown.settlement
    word = f"The site says {describe(copy.verdict)}. Its chain is the embedded one, which only it can read."
    findings = [check_claim_text(shown.text, copy.query_hash), noted(Check.SETTLEMENT, word)]
    return _without_votes(shown, copy, findings, "you have only the site's word that the verdict was settled")


def refuted(shown: Shown, why: str) -> Audit:
    return SiteAudit(shown.settlement.query_hash, shown.text, None, (failed(Check.SETTLEMENT, why),))


def _came_late(shown: Shown, settlement: Settlement) -> bool:
    """The page marks such a record as unchecked, so it is no forgery."""
    seats = settlement.tally.seats if settlement.tally else ()
    is_intact = shown.record is not None and keccak_hex(shown.record.data) == shown.record_hash
    is_counted = any(seat.record_hash == shown.record_hash for seat in seats)
    return is_intact and not is_counted and may_have_come_late(settlement)


def _without_votes(shown: Shown, settlement: Settlement, findings: list[Finding], unchecked: str) -> Audit:
    records = (_with_quote(_by_sites_word(shown, shown.record), shown.record),) if shown.record else ()
    return SiteAudit(settlement.query_hash, shown.text, settlement, tuple(findings), records, unchecked)


def _by_sites_word(shown: Shown, file: RecordFile) -> RecordAudit:
    record_hash, copy = keccak_hex(file.data), shown.settlement
    findings = [
        passed(Check.HASH, "It has the hash that the site gives for it.")
        if record_hash == shown.record_hash
        else failed(Check.HASH, "It does not have the hash that the site gives for it.")
    ]
    try:
        record = parse_record(file.data)
    except InputError as error:
        findings.append(failed(Check.FORMAT, str(error)))
    else:
        findings += check_record(record, copy.query_hash)
        if copy.votes and all(vote.record_hash != record_hash for vote in copy.votes):
            findings.append(
                noted(Check.VOTE, "By the site's own word, this record did not make the verdict.")
            )
        elif not agree(record.verdict, copy.verdict):
            findings.append(failed(Check.VOTE, f"The site says {describe(copy.verdict)}, which is not this."))
    return RecordAudit(file.source, record_hash, None, tuple(findings))


def _with_quote(audited: RecordAudit, file: RecordFile) -> RecordAudit:
    """A site can serve a true record beside a false page, so the user is given something to compare."""
    if any(finding.result == "failed" for finding in audited.findings):
        return audited
    quotes = [
        noted(Check.QUOTES, f"Compare with the page: “{one_line(quote.text, 200)}” ({passage.origin}).")
        for quote, passage in parse_record(file.data).citations[:1]
    ]
    return replace(audited, findings=(*audited.findings, *quotes))
