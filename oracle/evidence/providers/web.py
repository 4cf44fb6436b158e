"""The general web engines: Brave, Tavily and SearXNG."""

from oracle.core.errors import OutageError
from oracle.core.evidence import Passage
from oracle.evidence.providers.service import RESULTS, Json, SearchService, inside, objects, plain, result
from oracle.evidence.queries import plain_words
from oracle.net import TooManyRequestsError


class Brave(SearchService):
    name = "brave"
    default_url = "https://api.search.brave.com"
    key_variable = "BRAVE_API_KEY"

    def _search(self, query: str) -> list[Passage]:
        off = dict.fromkeys(("text_decorations", "spellcheck", "operators"), "false")
        params = {"q": query, "count": RESULTS, "extra_snippets": "true", **off}
        body = self._call("GET", "/res/v1/web/search", {"X-Subscription-Token": self._key}, params=params)
        if body.get("type") != "search" and "web" not in body:
            raise self._not_results()
        passages = []
        for item in objects(inside(body, "web", "results")):
            extras = item.get("extra_snippets")
            snippets = map(plain, [item.get("description"), *(extras if isinstance(extras, list) else ())])
            text = "\n".join(dict.fromkeys(filter(None, snippets)))
            passages += result(text, item.get("url"), item.get("title"), item.get("page_age"))
        return passages

    def _check(self, status: int, body: Json) -> None:
        code = inside(body, "error", "code")
        if code == "SUBSCRIPTION_TOKEN_INVALID":
            raise self._bad_key()
        if code in ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED"):
            raise self._spent()
        if code == "RATE_LIMITED":
            # The limit is by the second, and Brave sends no Retry-After.
            raise TooManyRequestsError("Brave is limiting our queries (HTTP 429). Try again later.", 1.05)


class Tavily(SearchService):
    name = "tavily"
    default_url = "https://api.tavily.com"
    key_variable = "TAVILY_API_KEY"

    def _search(self, query: str) -> list[Passage]:
        request = {"query": query, "search_depth": "basic", "max_results": RESULTS, "include_answer": False}
        body = self._call("POST", "/search", {"Authorization": f"Bearer {self._key}"}, json=request)
        if not isinstance(body.get("results"), list):
            raise self._not_results()
        return _listed(body, "published_date")

    def _check(self, status: int, body: Json) -> None:
        if status in (432, 433):
            raise OutageError("Tavily's credits are spent. Raise the plan's limit, or wait for next month.")


class Searxng(SearchService):
    name = "searxng"

    def _search(self, query: str) -> list[Passage]:
        body = self._call(
            "GET", "/search", {}, params={"q": " ".join(plain_words(query)) or "?", "format": "json"}
        )
        if not isinstance(body.get("results"), list):
            raise self._not_results()
        if not body["results"] and body.get("unresponsive_engines"):
            raise OutageError(f"The engines behind {self.host} did not answer. Try again later.")
        return _listed(body, "publishedDate")[: 3 * RESULTS]

    def _check(self, status: int, body: Json) -> None:
        if status == 403:
            raise OutageError(f"{self.host} refuses JSON. Add json to search.formats in its settings.yml.")


def _listed(body: Json, date_key: str) -> list[Passage]:
    return [
        passage
        for item in objects(body["results"])
        for passage in result(
            plain(item.get("content")), item.get("url"), item.get("title"), item.get(date_key)
        )
    ]
