"""Google's index of published fact checks."""

from oracle.core.errors import OutageError
from oracle.core.evidence import Passage, origin_of
from oracle.core.text import one_line
from oracle.evidence.providers.service import RESULTS, Json, SearchService, inside, objects, plain, result
from oracle.evidence.queries import topic_of
from oracle.language.sentences import sentences


class FactCheck(SearchService):
    name = "factcheck"
    default_url = "https://factchecktools.googleapis.com"
    key_variable = "GOOGLE_FACTCHECK_API_KEY"

    def _search(self, query: str) -> list[Passage]:
        params = {"query": topic_of(query), "pageSize": RESULTS}
        body = self._call("GET", "/v1alpha1/claims:search", {"X-Goog-Api-Key": self._key}, params=params)
        return [
            passage
            for claim in objects(body.get("claims"))
            for review in objects(claim.get("claimReview"))
            for passage in _rated(claim, review)
        ]

    def _check(self, status: int, body: Json) -> None:
        if status == 400 and "API key" in str(inside(body, "error", "message")):
            raise self._bad_key()
        if status == 403:
            raise OutageError(f"Google refused the key. Enable the Fact Check Tools API. {self._key_fix}")
        if status == 200 and "error" in body:
            raise self._not_results()


def _rated(claim: Json, review: Json) -> list[Passage]:
    """One short sentence, so that neither cutting nor sentence splitting parts a text from its rating."""
    text, rating = _clause(claim.get("text"), 600), _clause(review.get("textualRating"), 300)
    if not text or not rating:
        return []
    publisher = _clause(inside(review, "publisher", "name"), 80) or origin_of(plain(review.get("url")))
    sentence = f"The claim “{text}” was rated “{rating}” by {publisher}."
    return result(sentence, review.get("url"), review.get("title"), review.get("reviewDate"))


def _clause(value: object, limit: int) -> str:
    parts = (sentence.strip('"“”').rstrip(".!?…。！？\"'”’") for sentence in sentences(plain(value)))
    clause = "; ".join(filter(None, parts))
    return one_line(clause, limit).replace("…", "") if len(clause) > limit else clause
