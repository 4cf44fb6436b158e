"""Wikipedia, or any MediaWiki with the TextExtracts extension."""

import re
from urllib.parse import quote, unquote

from oracle.core.errors import OutageError
from oracle.core.evidence import Passage
from oracle.evidence.dates import now
from oracle.evidence.prose import tidy
from oracle.evidence.providers.service import Json, SearchService, inside, objects, result
from oracle.evidence.queries import keywords, topic_of
from oracle.net import USER_AGENT, TooManyRequestsError

# Wikimedia's own rule for its sites.
_WIKIMEDIA_AT_ONCE = 3
_WIKIMEDIA = re.compile(r"(?:^|\.)wi(?:ki\w+|ktionary)\.org$")
CONTACT_ADVICE = (
    "Set evidence.contact to your e-mail or web address. "
    "Without it, Wikipedia serves about one claim a minute."
)
_ARTICLES = 3
_MAX_KEYWORDS = 8
_FEWEST_KEYWORDS = 3
_REFUTATION_KEYWORDS = 5
_END_MATTER = re.compile(
    r"^== ?(?:See also|References|Notes|Further reading|External links) ?==", re.MULTILINE
)
_HEADING = re.compile(r"^={1,6} ?(.*?) ?={1,6}$", re.MULTILINE)


class Wikipedia(SearchService):
    name = "wikipedia"
    default_url = "https://en.wikipedia.org"

    @property
    def lacks_contact(self) -> bool:
        """Wikimedia allows 10 requests a minute with no contact in the User-Agent, and 200 with one."""
        return self._user_agent == USER_AGENT

    def read(self, url: str) -> Passage:
        """The whole article behind a result, which holds only the introduction."""
        title = unquote(url.partition("/wiki/")[2]).replace("_", " ")
        pages = self._pages(titles=title, redirects=1) if title else []
        for page in pages:
            if page.get("title") == title and (text := _article(page)):
                return Passage(text, url, title, retrieved=now())
        raise OutageError(f"{self.host} did not give the article.")

    def _search(self, query: str) -> list[Passage]:
        topic = topic_of(query)
        words = keywords(topic)[:_MAX_KEYWORDS] or [query]
        # An encyclopedia refutes in other words than a fact checker does.
        pages = self._find(words if topic == query else [*words[:_REFUTATION_KEYWORDS], "misconception"])
        # Every word must match, so one that the article lacks hides it.
        if not pages and topic == query and len(words) > _FEWEST_KEYWORDS:
            names_first = sorted(words, key=lambda word: not word[0].isupper())
            pages = self._find(names_first[:_FEWEST_KEYWORDS])
        pages.sort(key=lambda page: index if isinstance(index := page.get("index"), int) else 0)
        return [
            passage
            for page in pages
            if "may refer to:" not in (text := _article(page))[:200]
            for passage in result(text, page.get("fullurl") or self._address(page), page.get("title"))
        ]

    def _most_at_once(self) -> int:
        return _WIKIMEDIA_AT_ONCE if _WIKIMEDIA.search(self.host) else super()._most_at_once()

    def _limit_fix(self) -> str:
        return CONTACT_ADVICE if self.lacks_contact else super()._limit_fix()

    def _find(self, words: list[str]) -> list[Json]:
        return self._pages(generator="search", gsrsearch=" ".join(words), gsrlimit=_ARTICLES, exintro=1)

    def _pages(self, **params: object) -> list[Json]:
        common = {"action": "query", "format": "json", "formatversion": 2, "prop": "extracts|info"}
        path = "" if self.base_url.endswith("/api.php") else "/w/api.php"
        body = self._call("GET", path, {}, params={**common, "explaintext": 1, "inprop": "url", **params})
        return objects(inside(body, "query", "pages"))

    def _address(self, page: Json) -> str:
        site = self.base_url.removesuffix("/api.php").removesuffix("/w")
        return f"{site}/wiki/{quote(str(page.get('title')).replace(' ', '_'), errors='replace')}"

    def _check(self, status: int, body: Json) -> None:
        code = inside(body, "error", "code")
        if status == 403:
            raise OutageError(f"{self.host} refused us. Set evidence.contact to your e-mail or web address.")
        # A 429 may have such a body too, and its Retry-After must not be lost.
        if status != 429 and code in ("ratelimited", "maxlag", "cirrussearch-too-busy-error"):
            raise TooManyRequestsError(f"{self.host} is limiting our queries. {self._limit_fix()}")
        if status == 200 and "error" in body:
            raise OutageError(f"{self.host} reported the error {str(code)[:40]}. Try again later.")


def _article(page: Json) -> str:
    text = page.get("extract")
    return tidy(_HEADING.sub(r"\1", _END_MATTER.split(text)[0])) if isinstance(text, str) else ""
