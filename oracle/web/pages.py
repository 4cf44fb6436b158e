"""The pages that anyone may read."""

from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response

from oracle.beliefs.explanation import explain_value, explain_weight
from oracle.beliefs.sources import today
from oracle.core.text import storable
from oracle.ledger.catalog import Filter
from oracle.ledger.schema import now
from oracle.reputation.explanation import explain_score
from oracle.reputation.score import TIERS, score_of
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import author_subject
from oracle.web import graphs, verdict_page
from oracle.web.rendering import ASSETS, render
from oracle.web.search_form import SearchFields, read_search
from oracle.web.site import TheSite, Visible

_FEED_ENTRIES = 50
_HISTORY_ROWS = 20

router = APIRouter()
router.routes += verdict_page.router.routes


@router.get("/")
def list_page(request: Request, site: TheSite, catalog: Visible, fields: SearchFields) -> Response:
    search = read_search(request, catalog, fields)
    page = catalog.find(search.filter, before=search.before)
    listed = site.auditor.listed(catalog, page.entries)
    return render(request, "list.html", search=search, page=page, listed=listed)


@router.get("/feed.atom")
def feed(request: Request, site: TheSite, catalog: Visible, fields: SearchFields) -> Response:
    search = read_search(request, catalog, fields)
    if search.problems:
        raise HTTPException(422, " ".join(search.problems))
    entries = catalog.news(search.filter, before=search.before, limit=_FEED_ENTRIES)
    updated = entries[0].settled_at if entries else now().replace(microsecond=0)
    listed = site.auditor.listed(catalog, entries)
    document = render(request, "feed.xml", search=search, listed=listed, updated=updated)
    return Response(document.body, media_type="application/atom+xml; charset=utf-8")


@router.get("/authors/{name:path}")
def author_page(request: Request, site: TheSite, catalog: Visible, name: str) -> Response:
    name = catalog.author_named(name)
    page = catalog.find(Filter(author=name), limit=_HISTORY_ROWS)
    if not name or not page.entries:
        raise HTTPException(404, "No verdict here is on a claim by this author.")
    reputation, subject = Reputation(site.ledger), author_subject(storable(name))
    history, totals, at = reputation.history(subject), reputation.totals(subject), now()
    score = score_of(totals, at.timestamp())
    seen = catalog.entries({step.outcome.query_hash or "" for step in history if step.outcome})
    steps = [
        step for step in history if catalog.sees_all or not step.outcome or step.outcome.query_hash in seen
    ]
    return render(
        request,
        "author.html",
        name=name,
        page=page,
        listed=site.auditor.listed(catalog, page.entries),
        score=score,
        counts=catalog.answers_of(name),
        reasons=explain_score(subject, totals, at.timestamp()),
        has_unseen=len(steps) < len(history),
        steps=steps,
        line=graphs.score_line([*((step.at, step.score.points) for step in steps), (at, score.points)]),
        tiers=TIERS,
        rows=_HISTORY_ROWS,
    )


@router.get("/beliefs/{query_hash}")
def belief_page(request: Request, site: TheSite, catalog: Visible, query_hash: str) -> Response:
    if (graph := graphs.graph_of(site.ledger, catalog, storable(query_hash.lower()))) is None:
        raise HTTPException(404, "There is no public belief at this address.")
    return render(
        request,
        "belief.html",
        graph=graph,
        reasons=explain_value(graph.steps),
        explain_weight=partial(explain_weight, on=today()),
    )


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in ASSETS:
        raise HTTPException(404, "There is no such file.")
    data, kind = ASSETS[name]
    return Response(data, media_type=kind, headers={"Cache-Control": "public, max-age=86400"})
