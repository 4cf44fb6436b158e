"""The form that submits a claim, and the page that follows one to its verdict."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from oracle.core.errors import InputError, VerifyMeError
from oracle.ledger.queue import UNDER_WAY
from oracle.web.rendering import render
from oracle.web.sign_in import STALE_FORM
from oracle.web.site import OPERATOR_ONLY, TheSite, Visible

Field = Annotated[str, Form()]

router = APIRouter(dependencies=[OPERATOR_ONLY])


@router.get("/operator/claims")
def claim_form(request: Request) -> Response:
    return render(request, "claim_form.html", claim="", refusal="")


@router.post("/operator/claims")
def submit_from_page(
    request: Request, site: TheSite, claim: Field = "", form_key: Field = "", form_id: Field = ""
) -> Response:
    """Whatever stops it, the form comes back with its text."""
    try:
        if not site.access.is_form_key(request, form_key):
            raise HTTPException(403, STALE_FORM)
        name = site.submissions.submit_form(claim, form_id)
    except HTTPException as error:
        return render(request, "claim_form.html", status=error.status_code, claim=claim, refusal=error.detail)
    except VerifyMeError as error:
        status = 422 if isinstance(error, InputError) else 503
        return render(request, "claim_form.html", status=status, claim=claim, refusal=str(error))
    return RedirectResponse(f"{site.root}/operator/claims/{name}", 303)


@router.get("/operator/claims/{id}")
def submitted_page(request: Request, site: TheSite, catalog: Visible, id: str) -> Response:
    if (queued := site.submissions.queued(id)) is None or (claim := queued.item.claim) is None:
        raise HTTPException(404, "No claim was submitted under this address.")
    item = queued.item
    case = catalog.case(claim.query_hash, item.round, item.scope) if item.round else None
    overview = None if case else site.overview()
    return render(
        request,
        "submitted.html",
        queued=queued,
        case=case,
        overview=overview,
        is_open=item.state in UNDER_WAY,
    )
