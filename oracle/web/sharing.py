"""A verdict as search engines read it."""

from typing import Any

from oracle.core.reply import Answer
from oracle.ledger.catalog import Assertion
from oracle.web.rendering import web_url
from oracle.web.verdict_view import VerdictView

_RATINGS = {Answer.TRUE: 5, Answer.FALSE: 1}


def claim_review(
    view: VerdictView, assertions: list[Assertion], *, name: str, base_url: str
) -> dict[str, Any]:
    """https://schema.org/ClaimReview. UNVERIFIABLE gets no number, as it is not halfway true."""
    claim, answer = view.case.outcome.claim, view.settlement.verdict.answer
    rating = {"ratingValue": _RATINGS[answer], "bestRating": 5, "worstRating": 1} if answer.is_firm else {}
    reviewed: dict[str, Any] = {"@type": "Claim", "text": claim.text}
    if claim.date:
        reviewed["datePublished"] = claim.date.isoformat()
    if assertions:
        reviewed["author"] = {"@type": "Person", "name": assertions[0].author}
    if urls := [url for assertion in assertions if (url := web_url(assertion.url))]:
        reviewed["appearance"] = [{"@type": "CreativeWork", "url": url} for url in urls]
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": f"{base_url}/verdicts/{claim.query_hash}",
        "claimReviewed": claim.text,
        "datePublished": view.settlement.settled_at.isoformat(),
        "author": {"@type": "Organization", "name": name, "url": f"{base_url}/"},
        "itemReviewed": reviewed,
        "reviewRating": {
            "@type": "Rating",
            "alternateName": answer.capitalize(),
            "ratingExplanation": view.agreement,
            **rating,
        },
    }
