"""Signing in, and the pages that need the token."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from oracle.beliefs.checked import CONTEXT
from oracle.core.ballot import Ballot
from oracle.ledger import Ledger
from oracle.ledger.beliefs import last_changed
from oracle.ledger.history import latest_records
from oracle.ledger.queue import OPEN, Queue, State
from oracle.ledger.runs import Runs
from oracle.ledger.spend import Spend, spent_today
from oracle.ledger.track_records import track_records
from oracle.ledger.work import WorkLog
from oracle.web import api
from oracle.web.access import COOKIE, SESSION_SECONDS
from oracle.web.rendering import render
from oracle.web.site import OPERATOR_ONLY, Site, TheSite

_ROWS = 15
# A second slash or a backslash would lead a browser to another host.
_OUR_PATH = re.compile(r"/(?:[\w%.~-]+/?)*+", re.ASCII)

Field = Annotated[str, Form()]

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request, site: TheSite, code: str = "", next: str = "/") -> Response:
    if code and site.access.redeem(code):
        return _signed_in(request, site, next)
    return render(
        request, "sign_in.html", next=next, refusal="This link has been used, or is too old." * bool(code)
    )


@router.post("/sign-in")
def sign_in(request: Request, site: TheSite, token: Field = "", next: Field = "/") -> Response:
    if site.access.is_token(token):
        return _signed_in(request, site, next)
    return render(request, "sign_in.html", status=401, next=next, refusal="That is not the token.")


@router.post("/sign-out")
def sign_out(site: TheSite) -> Response:
    response = RedirectResponse(f"{site.root}/", 303)
    response.delete_cookie(COOKIE, f"{site.root}/")
    return response


@router.get("/operator", dependencies=[OPERATOR_ONLY])
def operator_page(request: Request, site: TheSite) -> Response:
    ledger, queue = site.ledger, Queue(site.ledger)
    return render(
        request,
        "operator.html",
        runs=Runs(ledger).latest(_ROWS),
        counts=queue.counts(),
        open_items=[*queue.in_state(State.PARKED, limit=_ROWS), *queue.in_state(*OPEN, limit=_ROWS)],
        judges=track_records(ledger),
        latest=_latest_ballots(ledger),
        spent={kind: spent_today(ledger, kind) for kind in Spend},
        sessions=WorkLog(ledger).sessions(limit=_ROWS),
        beliefs=last_changed(ledger, _ROWS, outside=CONTEXT),
    )


@router.post("/operator/claims", dependencies=[OPERATOR_ONLY])
def submit_from_page(request: Request, site: TheSite, claim: Field = "", form_key: Field = "") -> Response:
    if not site.access.is_form_key(request, form_key):
        raise HTTPException(403, "This form is not from this session. Load the operator's page again.")
    site.submissions.submit(claim)
    return RedirectResponse(f"{site.root}/operator#queue", 303)


@router.get("/operator/sessions/{id}", dependencies=[OPERATOR_ONLY])
def session_page(request: Request, site: TheSite, id: str) -> Response:
    return render(request, "session.html", work=api.get_session(site, id))


def _latest_ballots(ledger: Ledger) -> dict[str, Ballot]:
    """Totals hide a judge that has just gone down."""
    recent = latest_records(ledger, _ROWS)
    return {ballot.judge: ballot for record in reversed(recent) for ballot in record.ballots}


def _signed_in(request: Request, site: Site, path: str) -> Response:
    response = RedirectResponse(site.root + (path if _OUR_PATH.fullmatch(path) else "/"), 303)
    is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(
        COOKIE,
        site.access.new_session(),
        SESSION_SECONDS,
        path=f"{site.root}/",
        secure=is_https,
        httponly=True,
    )
    return response
