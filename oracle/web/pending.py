"""The operator's page of what waits for a decision."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from oracle.approval import deciding
from oracle.approval.wording import facts_of, standing_of
from oracle.core.approval import count_of
from oracle.core.errors import InputError
from oracle.ledger.pending import PendingList
from oracle.web.rendering import render
from oracle.web.sign_in import STALE_FORM
from oracle.web.site import OPERATOR_ONLY, Site, TheSite

_MOST_WAITING = 30
_MOST_PAST = 15
_WHO = "the operator (web page)"

router = APIRouter(dependencies=[OPERATOR_ONLY])


@router.get("/operator/pending")
def pending_page(request: Request, site: TheSite, decided: str = "") -> Response:
    return _page(request, site, decided=decided)


@router.post("/operator/pending/{id}")
async def decide_on_page(
    request: Request,
    site: TheSite,
    id: str,
    decision: Annotated[Literal["approve", "reject"], Form()],
    form_key: Annotated[str, Form()] = "",
) -> Response:
    if not site.access.is_form_key(request, form_key):
        raise HTTPException(403, STALE_FORM)
    # As a parameter, an emptied reply would look like none, and approve the draft.
    form = await request.form()
    # The draft comes back too, as a page and a browser change some characters that nobody edited.
    reply = None if form.get("reply") in (None, form.get("draft")) else str(form["reply"])
    return await run_in_threadpool(_decide, request, site, id, decision, reply)


def _decide(request: Request, site: Site, id: str, decision: str, reply: str | None) -> Response:
    try:
        if decision == "approve":
            entry = deciding.approve(site.ledger, id, _WHO, reply)
        else:
            entry = deciding.reject(site.ledger, id, _WHO)
    except InputError as error:
        return _page(request, site, refusal=str(error), typed={} if reply is None else {id: reply})
    return RedirectResponse(f"{site.root}/operator/pending?decided={entry.id}", 303)


def _page(
    request: Request, site: Site, *, decided: str = "", refusal: str = "", typed: dict[str, str] | None = None
) -> Response:
    """`typed` keeps a refused reply in its form, by the entry's id."""
    entries = PendingList(site.ledger)
    counts, waiting = entries.count_waiting(), entries.waiting(limit=_MOST_WAITING)
    return render(
        request,
        "pending.html",
        status=422 if refusal else 200,
        summary=count_of(counts),
        waiting=[(entry, facts_of(site.ledger, entry)) for entry in waiting],
        left_out=sum(counts.values()) - len(waiting),
        past=entries.past(_MOST_PAST),
        decided=entries.get(decided),
        refusal=refusal,
        typed=typed or {},
        standing_of=standing_of,
    )
