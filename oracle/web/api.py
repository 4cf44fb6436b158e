"""The HTTP API."""

import asyncio
import datetime
import re
import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from oracle.api.results import Result, Value
from oracle.core.reply import Answer
from oracle.ledger.cases import Case
from oracle.ledger.catalog import Catalog, Filter
from oracle.ledger.queue import UNDER_WAY
from oracle.ledger.work import StoredClaim, StoredSession, WorkLog
from oracle.web.audits import Listed
from oracle.web.case_audit import AuditReport, Status
from oracle.web.site import BEARER_ONLY, LOOPBACK_OR_OPERATOR, Site, TheSite, Visible, case_or_404

PREFIX = "/api/v1"
MOST_ID = 2**63 - 1
_POLL_SECONDS = 0.25


def _written_date(value: object) -> object:
    """Pydantic would take a number for a Unix time."""
    if not (isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)):
        raise ValueError("write a date such as 2026-03-04")
    return value


Day = Annotated[datetime.date, BeforeValidator(_written_date)]
Hash = Annotated[str, Path(pattern="^0x[0-9a-fA-F]{64}$")]
Round = Annotated[int | None, Query(ge=1, le=2**31 - 1, description="Default: the standing round.")]
Limit = Annotated[int, Query(ge=1, le=100)]


class Problem(Value):
    error: str = Field(description="One line, with the cause and the fix.")


class Summary(Value):
    """A claim's standing verdict, with the majority's first quote and its publisher."""

    claim: str
    query_hash: str
    answer: Answer
    confidence: int
    rejected: bool
    round: int
    settled_at: datetime.datetime
    quote: str
    origin: str
    overturned_from: Answer | None = Field(description="The last answer that the claim had before this one.")
    is_ruling: bool = Field(description="Whether a person decided it.")
    audit: Status = Field("unavailable", description="How this server's own audit of the round went.")


class Summaries(Value):
    verdicts: list[Summary]
    before: int | None = Field(description="Send it back as `before` for the next page. Null on the last.")


class Verdict(Result):
    latest_round: int
    url: str = Field(description="The verdict's page.")
    record_url: str | None


class NewClaim(BaseModel):
    model_config = ConfigDict(extra="forbid")

    claim: str = Field(min_length=1, examples=["The Danube flows through ten countries."])
    claim_date: Day | None = Field(None, description="The day the claim was made.")


class Submission(Value):
    """`pending` waits for other operators. `parked` has failed too often, and waits for `verifyme retry`."""

    id: str
    claim: str
    query_hash: str
    state: str = Field(examples=["waiting", "pending", "settled", "parked"])
    done: bool
    reason: str | None = Field(description="Why it is not settled.")
    verdict: Verdict | None


class Session(Value):
    session: StoredSession
    claims: list[StoredClaim]


class Health(Value):
    status: Literal["ok"] = "ok"


def _problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem} for status in statuses}


router = APIRouter(responses=_problems(401, 404, 413, 422, 503))
# These answer strangers too, with less.
_TOKEN_OPTIONAL: dict[str, Any] = {"security": [{}, {"token": []}]}


@router.get(f"{PREFIX}/verdicts", openapi_extra=_TOKEN_OPTIONAL)
def list_verdicts(
    site: TheSite,
    catalog: Visible,
    q: Annotated[str, Query(description="Words of the claim, its quotes or their sources; or a hash.")] = "",
    answer: Answer | None = None,
    author: str = "",
    since: Day | None = None,
    until: Day | None = None,
    before: Annotated[int | None, Query(ge=0, le=MOST_ID)] = None,
    limit: Limit = 20,
) -> Summaries:
    """Standing verdicts, the newest first."""
    page = catalog.find(Filter(q, answer, author, since, until), before=before, limit=limit)
    listed = site.auditor.listed(catalog, page.entries)
    return Summaries(verdicts=[_summary(each) for each in listed], before=page.before)


@router.get(f"{PREFIX}/verdicts/{{query_hash}}", openapi_extra=_TOKEN_OPTIONAL)
def get_verdict(
    request: Request, site: TheSite, catalog: Visible, query_hash: Hash, round: Round = None
) -> Verdict:
    """One round of a claim, by the Keccak-256 of the claim's canonical text."""
    return _verdict(case_or_404(catalog, query_hash, round), site.base_url(request))


@router.get(f"{PREFIX}/verdicts/{{query_hash}}/audit", openapi_extra=_TOKEN_OPTIONAL)
def get_audit(site: TheSite, catalog: Visible, query_hash: Hash, round: Round = None) -> AuditReport:
    """This server's own audit of a round as it is stored now. The chain was read within ten minutes."""
    return site.auditor.report(case_or_404(catalog, query_hash, round))


@router.get("/records/{record_hash}", openapi_extra=_TOKEN_OPTIONAL)
def get_record(catalog: Visible, record_hash: Hash) -> Response:
    """The bytes whose Keccak-256 an operator signed. `verifyme audit --record` takes this address."""
    if (data := catalog.record(name := record_hash.lower())) is None:
        raise HTTPException(404, "There is no such record here. One with private files needs the token.")
    disposition = {"Content-Disposition": f'attachment; filename="{name}.json"'}
    return Response(data, media_type="application/json", headers=disposition)


@router.post(
    f"{PREFIX}/claims", status_code=202, dependencies=[BEARER_ONLY], responses=_problems(400, 409, 429)
)
def submit_claim(
    request: Request,
    response: Response,
    site: TheSite,
    body: NewClaim,
    idempotency_key: Annotated[str | None, Header(description="Makes it safe to send this again.")] = None,
) -> Submission:
    """Queue a claim for the worker, which spends money on it. Follow it at the address in `Location`."""
    name = site.submissions.submit(body.claim, body.claim_date, idempotency_key)
    response.headers["Location"] = f"{site.root}{PREFIX}/claims/{name}"
    return _submission(site, name, site.base_url(request))


@router.get(f"{PREFIX}/claims/{{id}}", dependencies=[BEARER_ONLY])
async def follow_claim(
    request: Request,
    site: TheSite,
    id: str,
    wait: Annotated[int, Query(ge=0, le=60, description="Seconds to wait for it to be done.")] = 0,
) -> Submission:
    """How a submitted claim stands, with its verdict once it is settled."""
    deadline = time.monotonic() + wait
    while True:
        submission = await run_in_threadpool(_submission, site, id, site.base_url(request))
        if submission.done or time.monotonic() >= deadline or await request.is_disconnected():
            return submission
        await asyncio.sleep(_POLL_SECONDS)


@router.get(f"{PREFIX}/sessions", dependencies=[BEARER_ONLY])
def list_sessions(
    site: TheSite, limit: Limit = 20, offset: Annotated[int, Query(ge=0, le=2**31 - 1)] = 0
) -> list[StoredSession]:
    """Agents' sessions, the latest first."""
    return WorkLog(site.ledger).sessions(limit=limit, offset=offset)


@router.get(f"{PREFIX}/sessions/{{id}}", dependencies=[BEARER_ONLY])
def get_session(site: TheSite, id: str) -> Session:
    """What an agent said of its own work, with the receipts."""
    work = WorkLog(site.ledger)
    if (session := work.session(id)) is None:
        raise HTTPException(404, "There is no such session.")
    return Session(session=session, claims=work.claims(session.id))


@router.get("/healthz")
def get_health(site: TheSite) -> Health:
    """Answers 503 while the ledger cannot be read."""
    site.ledger.check_readable()
    return Health()


@router.get(
    "/metrics",
    dependencies=[LOOPBACK_OR_OPERATOR],
    response_class=Response,
    responses={200: {"content": {"text/plain": {}}}},
    openapi_extra=_TOKEN_OPTIONAL,
)
def get_metrics(request: Request) -> Response:
    """For Prometheus. It needs the token from anywhere but this machine."""
    return Response(request.app.state.metrics.text(), media_type=CONTENT_TYPE_LATEST)


@router.get("/openapi.json", dependencies=[LOOPBACK_OR_OPERATOR], include_in_schema=False)
def get_openapi(request: Request) -> object:
    return request.app.openapi()


def _summary(listed: Listed) -> Summary:
    return Summary.model_validate(listed.entry).model_copy(update={"audit": listed.audit})


def _verdict(case: Case, base_url: str) -> Verdict:
    return Verdict.of(
        case.outcome,
        latest_round=case.latest_round,
        url=f"{base_url}/verdicts/{case.settlement.query_hash}",
        record_url=case.record_hash and f"{base_url}/records/{case.record_hash}",
    )


def _submission(site: Site, name: str, base_url: str) -> Submission:
    if (item := site.submissions.get(name)) is None or item.claim is None:
        raise HTTPException(404, "No claim was submitted with this id. Use the one that submitting gave.")
    done, query_hash = item.state not in UNDER_WAY, item.claim.query_hash
    catalog = Catalog(site.ledger, sees_all=True)
    case = catalog.case(query_hash, item.round, item.scope) if done and item.round else None
    return Submission(
        id=name,
        claim=item.claim.text,
        query_hash=query_hash,
        state=item.state,
        done=done,
        reason=item.reason,
        verdict=_verdict(case, base_url) if case else None,
    )
