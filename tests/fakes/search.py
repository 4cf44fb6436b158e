"""Strict loopback fakes of the five search services.

    with FakeSearxng([Hit("The Danube flows through ten countries.")]) as searxng:
        config = searxng.toml()          # a [[search]] entry; `searxng.env` has its key, if it takes one
        searxng.script = [Response(status=500), DROP, HANG]   # the next three answers
        searxng.down = True              # 503 from now on

`hits` is a list that every query gets, or a function from the query to such a list. `queries` has those
that were answered. A hit's address is on loopback unless you give one: with an outside address, set
`evidence.fetch_pages = false`, or the product will look it up.
"""

import hashlib
import re
import threading
from dataclasses import dataclass
from urllib.parse import quote

from tests.fakes.server import LoopbackServer, Response

DROP = "drop the connection"
HANG = "never answer"


@dataclass(frozen=True)
class Hit:
    text: str
    url: str | None = None
    title: str = "A page"
    published: str | None = None
    rating: str = "False"
    """For fact checks: the rating of `text`."""

    @property
    def address(self):
        return self.url or f"http://127.0.0.1/{hashlib.sha256(self.text.encode()).hexdigest()[:8]}"


class _FakeSearch(LoopbackServer):
    provider = route = key_variable = key = None

    def __init__(self, hits=()):
        super().__init__()
        self.hits = hits
        self.queries = []
        self.script = []
        self.down = False
        self._turn = threading.Lock()

    @property
    def env(self):
        return {self.key_variable: self.key} if self.key else {}

    @property
    def settings(self):
        return {"provider": self.provider, "base_url": self.url}

    def toml(self):
        return f'[[search]]\nprovider = "{self.provider}"\nbase_url = "{self.url}"\n'

    def handle(self, request):
        with self._turn:
            scripted = self.script.pop(0) if self.script else None
        if scripted is HANG:
            return self.hang()
        if scripted is not None:
            return None if scripted is DROP else scripted
        if self.down:
            return Response("<h1>Service Unavailable</h1>", 503)
        if (request.method, request.path) != self.route:
            return Response("<h1>Not Found</h1>", 404)
        return self.answer(request)

    def found(self, query):
        self.queries.append(query)
        return list(self.hits(query) if callable(self.hits) else self.hits)


class FakeBrave(_FakeSearch):
    provider, route = "brave", ("GET", "/res/v1/web/search")
    key_variable, key = "BRAVE_API_KEY", "BSA-fake-brave-key-0001"

    @staticmethod
    def error(status, code):
        return Response({"type": "ErrorResponse", "error": {"status": status, "code": code}}, status)

    def answer(self, request):
        query, count = request.query.get("q", ""), int(request.query.get("count", 20))
        if request.headers.get("X-Subscription-Token") != self.key:
            return self.error(422, "SUBSCRIPTION_TOKEN_INVALID")
        if not (0 < len(query) <= 400 and len(query.split()) <= 50 and 1 <= count <= 20):
            return self.error(422, "VALIDATION")
        if request.headers.get("Accept") != "application/json":
            return self.error(422, "VALIDATION")
        shape = "{}" if request.query.get("text_decorations") == "false" else "<strong>{}</strong>"
        results = [
            {"title": hit.title, "url": hit.address, "description": shape.format(hit.text)}
            | ({"page_age": f"{hit.published}T08:00:00"} if hit.published else {})
            for hit in self.found(query)[:count]
        ]
        web = {"web": {"type": "search", "results": results}} if results else {}
        return Response({"type": "search", "query": {"original": query}, **web})


class FakeTavily(_FakeSearch):
    provider, route = "tavily", ("POST", "/search")
    key_variable, key = "TAVILY_API_KEY", "tvly-fake-tavily-key-0001"

    @staticmethod
    def error(status, message):
        return Response({"detail": {"error": message}}, status)

    def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.key}":
            return self.error(401, "Unauthorized: missing or invalid API key.")
        query, count = request.json.get("query", ""), request.json.get("max_results", 5)
        if not (0 < len(query) < 400 and 0 <= count <= 20):
            return self.error(400, "Invalid query or max_results.")
        results = [
            {"title": hit.title, "url": hit.address, "content": hit.text, "score": 0.8, "raw_content": None}
            | ({"published_date": hit.published} if hit.published else {})
            for hit in self.found(query)[:count]
        ]
        return Response({"query": query, "answer": None, "images": [], "results": results})


class FakeSearxng(_FakeSearch):
    provider, route = "searxng", ("GET", "/search")
    json_enabled = True
    unresponsive_engines = ()

    def answer(self, request):
        query = request.query.get("q", "")
        if request.query.get("format") != "json":
            return Response("<html><body>Results</body></html>")
        if not self.json_enabled:
            return Response("<h1>Forbidden</h1>", 403)
        if not query:
            return Response({"error": "No query"}, 400)
        if any(word.startswith(("!", ":", "<")) for word in query.split()):
            return Response("", 302, {"Location": f"{self.url}/obeyed-a-command"})
        results = [
            {"url": hit.address, "title": hit.title, "content": hit.text, "publishedDate": hit.published}
            for hit in self.found(query)
        ]
        return Response(
            {"query": query, "results": results, "unresponsive_engines": self.unresponsive_engines}
        )


class FakeWikipedia(_FakeSearch):
    """Each hit is an article, named by its title; its introduction ends at the first `== Heading ==`.

    As on the real service, an article is found only if it has every word of the query.
    """

    provider, route = "wikipedia", ("GET", "/w/api.php")

    def answer(self, request):
        asked = request.query
        if not re.match(r"(?!python-)[\w-]+/\d", request.headers.get("User-Agent", "")):
            return Response("Please set a user-agent and respect our robot policy.", 403)
        if (asked.get("action"), asked.get("format"), asked.get("formatversion")) != ("query", "json", "2"):
            return self.error("badvalue")
        if "titles" in asked:
            articles = self.hits(asked["titles"]) if callable(self.hits) else self.hits
            pages = [self._page(hit, asked, 0) for hit in articles if hit.title == asked["titles"]][:1]
            return Response({"query": {"pages": pages or [{"title": asked["titles"], "missing": True}]}})
        query = asked.get("gsrsearch", "")
        if not 0 < len(query) <= 300:
            return self.error("cirrussearch-query-too-long" if query else "missingparam")
        found = [hit for hit in self.found(query) if _stems(query) <= _stems(f"{hit.title} {hit.text}")]
        pages = [self._page(hit, asked, at) for at, hit in enumerate(found[: int(asked.get("gsrlimit", 10))])]
        return Response({"batchcomplete": True} | ({"query": {"pages": pages[::-1]}} if pages else {}))

    @staticmethod
    def error(code):
        return Response({"error": {"code": code, "info": "See the API's documentation."}})

    def _page(self, hit, asked, position):
        page = {"pageid": position + 1, "ns": 0, "title": hit.title, "index": position + 1}
        if asked.get("inprop") == "url":
            page["fullurl"] = f"https://en.wikipedia.org/wiki/{quote(hit.title.replace(' ', '_'))}"
        text = hit.text.partition("\n==")[0] if "exintro" in asked else hit.text
        if "extracts" in asked.get("prop", "") and ("exintro" in asked or position == 0):
            page["extract"] = text if "explaintext" in asked else f"<p>{text}</p>"
        return page


class FakeFactCheck(_FakeSearch):
    provider, route = "factcheck", ("GET", "/v1alpha1/claims:search")
    key_variable, key = "GOOGLE_FACTCHECK_API_KEY", "AIza-fake-factcheck-key-0001"

    @staticmethod
    def error(status, message):
        return Response({"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}, status)

    def answer(self, request):
        if request.headers.get("X-Goog-Api-Key") != self.key:
            return self.error(400, "API key not valid. Please pass a valid API key.")
        if not request.query.get("query"):
            return self.error(400, "Request contains an invalid argument.")
        hits = self.found(request.query["query"])[: int(request.query.get("pageSize", 10))]
        claims = [{"text": hit.text, "claimant": "A post", "claimReview": [_review(hit)]} for hit in hits]
        return Response({"claims": claims} if claims else {})


def _review(hit):
    publisher = {"name": "Example Checks", "site": "example.org"}
    review = {"publisher": publisher, "url": hit.address, "title": hit.title, "textualRating": hit.rating}
    return review | ({"reviewDate": f"{hit.published}T00:00:00Z"} if hit.published else {})


def _stems(text):
    return {word.removesuffix("s")[:5] for word in re.findall(r"\w+", text.lower())}
