"""What the worker did for the chain's requests, as entries of the run report."""

import logging
from collections.abc import Iterator

from oracle.core.claim import Claim
from oracle.core.job import Outcome, Served
from oracle.core.request import flaw_in
from oracle.core.text import one_line
from oracle.notify.report import Entry

log = logging.getLogger(__name__)


def entries_of(served: Served) -> dict[str, Entry]:
    """The latest news of each claim, by its query hash."""
    entries = {}
    for query_hash, state, reason, outcome in _news(served):
        entries[query_hash] = Entry(f"request/{query_hash[:18]}", state, None, reason, outcome)
    if left := set(served.unpaid):
        reason = (
            f"Requests that earn too little were left: {len(left):,} in all, from request {min(left)} on. "
            "See chain.min_request_fee_eth and chain.max_daily_unpaid_eth."
        )
        entries["unpaid"] = Entry("requests", "unpaid", None, reason)
    for entry in entries.values():
        about = one_line(entry.outcome.claim.text if entry.outcome else entry.reason or "", 160)
        log.info(entry.state, extra={"item": entry.key, "claim" if entry.outcome else "reason": about})
    return entries


def _news(served: Served) -> Iterator[tuple[str, str, str | None, Outcome | None]]:
    for claim, status in served.lapsed:
        yield claim.query_hash, "lapsed", _lapse(claim, status), None
    for request in served.declined:
        yield (
            request.query_hash,
            "declined",
            f"The text of request {request.id} {flaw_in(request.text)}.",
            None,
        )
    for record in (judgement.record for judgement in served.voted):
        yield record.query_hash, "pending", None, Outcome.judged(record).awaiting()
    for outcome in served.settled:
        yield outcome.claim.query_hash, "settled", None, outcome


def _lapse(claim: Claim, status: str) -> str:
    return f"The poll on “{one_line(claim.text, 120)}” ended with no verdict: {status}."
