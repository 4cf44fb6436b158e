"""The operator's page, and the whole of each list that it shows the start of."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from oracle.beliefs.checked import CONTEXT
from oracle.ledger.beliefs import count_outside, last_changed
from oracle.ledger.runs import Runs
from oracle.ledger.waiting import unfinished_items, unsent_replies
from oracle.ledger.work import STANDINGS, WorkLog
from oracle.web.paging import Paged, PageNumber, paged
from oracle.web.rendering import render
from oracle.web.site import OPERATOR_ONLY, TheSite
from oracle.worker.overview import Overview

_FIRST_ROWS = 15
_TITLES = {
    "queue": "Queue",
    "replies": "Unsent replies",
    "runs": "Runs",
    "sessions": "Agents’ sessions",
    "beliefs": "Your beliefs",
}

router = APIRouter(dependencies=[OPERATOR_ONLY])


@router.get("/operator")
def operator_page(request: Request, site: TheSite) -> Response:
    overview = site.overview()
    lists = {name: read(size=_FIRST_ROWS) for name, read in _lists(overview).items()}
    return render(request, "operator.html", overview=overview, lists=lists, titles=_TITLES, most=_FIRST_ROWS)


def _list_page(name: str) -> Callable[..., Response]:
    def list_page(request: Request, site: TheSite, page: PageNumber = 1) -> Response:
        overview = site.overview()
        listed = _lists(overview)[name](page)
        return render(
            request, "operator_list.html", overview=overview, name=name, title=_TITLES[name], listed=listed
        )

    return list_page


for _name in _TITLES:
    router.add_api_route(f"/operator/{_name}", _list_page(_name))


@router.get("/operator/sessions/{id}")
def session_page(request: Request, site: TheSite, id: str, show: str = "", page: PageNumber = 1) -> Response:
    work = WorkLog(site.ledger)
    if (session := work.session(id)) is None:
        raise HTTPException(404, "There is no such session.")
    counts, shown = work.standings(session.id), show if show in STANDINGS else None
    total = counts[shown] if shown else sum(counts.values())
    claims = paged(partial(work.some_claims, session.id, shown), total, page)
    return render(request, "session.html", session=session, counts=counts, shown=shown, claims=claims)


def _lists(overview: Overview) -> dict[str, Callable[..., Paged[Any]]]:
    """Each takes a page's number and size."""
    ledger, work = overview.ledger, WorkLog(overview.ledger)
    return {
        "queue": partial(paged, partial(unfinished_items, ledger), overview.unfinished),
        "replies": partial(paged, partial(unsent_replies, ledger), overview.unsent),
        "runs": partial(paged, overview.worker.runs, Runs(ledger).count()),
        "sessions": partial(
            paged, lambda limit, offset: work.sessions(limit=limit, offset=offset), work.count_sessions()
        ),
        "beliefs": partial(
            paged, partial(last_changed, ledger, outside=CONTEXT), count_outside(ledger, CONTEXT)
        ),
    }
