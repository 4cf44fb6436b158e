"""The pages that anyone may read."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from oracle.core.reply import Answer
from oracle.core.text import storable
from oracle.ledger.catalog import Filter
from oracle.ledger.schema import now
from oracle.reputation.score import TIERS
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import author_subject
from oracle.web import graphs, sharing
from oracle.web.api import MOST_ID, Day, Round
from oracle.web.marked_passages import marked_passages
from oracle.web.rendering import ASSETS, render
from oracle.web.site import TheSite, Visible, case_or_404

_FEED_ENTRIES = 50
_HISTORY_ROWS = 20

# A form sends its empty fields too.
_Optional = BeforeValidator(lambda value: value or None)


class SearchForm(BaseModel):
    q: str = ""
    answer: Annotated[Answer | None, _Optional] = None
    author: str = ""
    since: Annotated[Day | None, _Optional] = None
    until: Annotated[Day | None, _Optional] = None
    before: int | None = Field(None, ge=0, le=MOST_ID)

    @property
    def filter(self) -> Filter:
        return Filter(self.q, self.answer, self.author.strip(), self.since, self.until)

    @property
    def fields(self) -> dict[str, object]:
        """All but the place in the list."""
        return self.model_dump(exclude={"before"})


router = APIRouter()


@router.get("/")
def list_page(request: Request, catalog: Visible, search: Annotated[SearchForm, Query()]) -> Response:
    return render(request, "list.html", search=search, page=catalog.find(search.filter, before=search.before))


@router.get("/feed.atom")
def feed(request: Request, catalog: Visible, search: Annotated[SearchForm, Query()]) -> Response:
    entries = catalog.find(search.filter, before=search.before, limit=_FEED_ENTRIES).entries
    updated = entries[0].settled_at if entries else now().replace(microsecond=0)
    document = render(request, "feed.xml", search=search, entries=entries, updated=updated)
    return Response(document.body, media_type="application/atom+xml; charset=utf-8")


@router.get("/verdicts/{query_hash}")
def verdict_page(
    request: Request, site: TheSite, catalog: Visible, query_hash: str, round: Round = None
) -> Response:
    case = case_or_404(catalog, query_hash, round)
    record, assertions = case.outcome.record, catalog.assertions(case)
    return render(
        request,
        "verdict.html",
        case=case,
        passages=marked_passages(record) if record else {},
        assertions=assertions,
        audit=site.auditor.report(case),
        agreement=sharing.agreement(case.outcome),
        review=sharing.claim_review(case, assertions, name=site.name, base_url=site.base_url(request)),
        has_belief=catalog.sees_all or not graphs.is_users_own(site.ledger, case.settlement.query_hash),
    )


@router.get("/authors/{name:path}")
def author_page(request: Request, site: TheSite, catalog: Visible, name: str) -> Response:
    page = catalog.find(Filter(author=name), limit=_HISTORY_ROWS)
    if not name or not page.entries:
        raise HTTPException(404, "No verdict here is on a claim by this author.")
    reputation, subject = Reputation(site.ledger), author_subject(storable(name))
    history = reputation.history(subject)
    seen = catalog.entries({step.outcome.query_hash or "" for step in history if step.outcome})
    steps = [
        step for step in history if catalog.sees_all or not step.outcome or step.outcome.query_hash in seen
    ]
    return render(
        request,
        "author.html",
        name=name,
        page=page,
        score=reputation.score(subject),
        steps=steps,
        line=graphs.score_line(steps) if steps else "",
        tiers=TIERS,
        rows=_HISTORY_ROWS,
    )


@router.get("/beliefs/{query_hash}")
def belief_page(request: Request, site: TheSite, catalog: Visible, query_hash: str) -> Response:
    if (graph := graphs.graph_of(site.ledger, catalog, storable(query_hash.lower()))) is None:
        raise HTTPException(404, "There is no such belief here. The operator's own need the token.")
    return render(request, "belief.html", graph=graph)


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in ASSETS:
        raise HTTPException(404, "There is no such file.")
    data, kind = ASSETS[name]
    return Response(data, media_type=kind, headers={"Cache-Control": "public, max-age=86400"})
