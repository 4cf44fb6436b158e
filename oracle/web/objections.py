"""The form by which a reader objects to a verdict."""

import ipaddress
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from oracle.approval.objections import NoRoomError, take_objection
from oracle.core.errors import InputError
from oracle.web.rendering import render
from oracle.web.site import TheSite, Visible, case_or_404

Field = Annotated[str, Form()]

router = APIRouter()


@router.post("/verdicts/{query_hash}/objections")
def object_to_verdict(
    request: Request, site: TheSite, catalog: Visible, query_hash: str, reason: Field = "", link: Field = ""
) -> Response:
    """Whatever stops it, the form comes back with its text."""
    if not site.takes_objections:
        raise HTTPException(404, "This site takes no objections.")
    outcome, status, refusal = case_or_404(catalog, query_hash).outcome, 200, ""
    assert outcome.settlement, "A case is a settled round."
    try:
        take_objection(
            site.ledger,
            outcome.claim,
            outcome.settlement,
            reason,
            link,
            sender=_sender(request),
            origin="a reader of the verdict's page",
        )
    except InputError as error:
        status, refusal = 429 if isinstance(error, NoRoomError) else 422, str(error)
    form = {"settlement": outcome.settlement, "reason": reason, "link": link}
    return render(request, "objection.html", status=status, claim=outcome.claim, refusal=refusal, **form)


def _sender(request: Request) -> str:
    """A proxy adds the reader's address last. Whoever forges that still meets the limits on all senders."""
    forwarded = request.headers.get("x-forwarded-for", "").rpartition(",")[2].strip()
    address = forwarded or (request.client.host if request.client else "")
    with suppress(ValueError):
        # One household has a whole /64.
        return str(ipaddress.IPv6Network((address, 64), strict=False))
    return address
