"""A verdict's page."""

from fastapi import APIRouter, Request, Response

from oracle.chain.networks import EMBEDDED_CHAIN_ID
from oracle.core.error_kinds import error_kind
from oracle.ledger.cases import is_ruling
from oracle.web import graphs
from oracle.web.api import Round
from oracle.web.marked_passages import marked_passages, source_rows
from oracle.web.rendering import render
from oracle.web.sharing import claim_review
from oracle.web.site import TheSite, Visible, case_or_404
from oracle.web.verdict_view import VerdictView, is_set_aside

router = APIRouter()


@router.get("/verdicts/{query_hash}")
def verdict_page(
    request: Request, site: TheSite, catalog: Visible, query_hash: str, round: Round = None
) -> Response:
    case = case_or_404(catalog, query_hash, round)
    view, record = VerdictView.of(case, site.auditor.audit(case)), case.outcome.record
    query_hash, assertions = case.settlement.query_hash, catalog.assertions(case)
    is_belief_public = not (
        catalog.with_private_evidence([query_hash]) or graphs.is_users_own(site.ledger, query_hash)
    )
    return render(
        request,
        "verdict.html",
        view=view,
        case=case,
        passages=marked_passages(record) if record else {},
        assertions=assertions,
        review=claim_review(view, assertions, name=site.name, base_url=site.base_url(request)),
        has_belief=catalog.sees_all or is_belief_public,
        is_embedded=view.settlement.chain_id == EMBEDDED_CHAIN_ID,
        is_ruling=is_ruling,
        is_set_aside=is_set_aside,
        source_rows=source_rows,
        error_kind=error_kind,
    )
