"""A verdict as search engines and link previews read it."""

from typing import Any

from oracle.core.consensus import Reason
from oracle.core.job import Outcome
from oracle.core.reply import Answer
from oracle.ledger.catalog import Assertion, Case
from oracle.web.rendering import web_url

_RATINGS = {Answer.TRUE: 5, Answer.FALSE: 1}
_REASONS = {
    Reason.NO_MAJORITY: "The judges reached no majority.",
    Reason.OUTAGE: "Judges or searches were down.",
    Reason.TOO_FEW_ORIGINS: "The quotes came from too few publishers.",
}


def agreement(outcome: Outcome) -> str:
    """How firm the verdict is, in a sentence."""
    verdict, size = outcome.verdict, outcome.panel_size
    if verdict.rejected:
        return _REASONS[verdict.reason] if verdict.reason else "The judges reached no verdict."
    judges = f"{verdict.model_count} of {size}" if size else verdict.model_count
    if not verdict.answer.is_firm:
        return f"{judges} judges found that the evidence does not settle it."
    return f"{judges} judges agreed, with {verdict.confidence}% confidence."


def claim_review(case: Case, assertions: list[Assertion], *, name: str, base_url: str) -> dict[str, Any]:
    """https://schema.org/ClaimReview. UNVERIFIABLE gets no number, as it is not halfway true."""
    claim, answer = case.outcome.claim, case.outcome.verdict.answer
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
        "datePublished": case.settlement.settled_at.isoformat(),
        "author": {"@type": "Organization", "name": name, "url": f"{base_url}/"},
        "itemReviewed": reviewed,
        "reviewRating": {
            "@type": "Rating",
            "alternateName": answer.capitalize(),
            "ratingExplanation": agreement(case.outcome),
            **rating,
        },
    }
