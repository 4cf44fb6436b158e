"""The page of reality.eth's questions."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from oracle.ledger.reality_reports import QuestionReports
from oracle.notify.questions import described, totals_text
from oracle.web.rendering import render
from oracle.web.site import TheSite, Visible

_PAGE = 20
_PRIVATE_LABELS = ("Reason", "Evidence")

router = APIRouter()


@router.get("/questions")
def questions_page(
    request: Request, site: TheSite, catalog: Visible, page: Annotated[int, Query(ge=1, le=10**6)] = 1
) -> Response:
    """A stranger sees only what we bonded on, as the rest would show where we will not defend an answer."""
    reports = QuestionReports(site.ledger)
    listed = (reports.listed if catalog.sees_all else reports.bonded)(
        limit=_PAGE + 1, offset=(page - 1) * _PAGE
    )
    cards = []
    for report in listed[:_PAGE]:
        shown = report if catalog.sees_all else report.as_bonded()
        is_open = bool(shown.ours and catalog.record(shown.ours.record_hash))
        lines = [line for line in described(shown) if is_open or line[0] not in _PRIVATE_LABELS]
        cards.append((shown, lines, is_open))
    totals = reports.totals() if catalog.sees_all else None
    return render(
        request,
        "questions.html",
        cards=cards,
        summary=totals and totals_text(totals),
        page=page,
        has_more=len(listed) > _PAGE,
    )
