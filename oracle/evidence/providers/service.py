"""What the clients of all search services share: limits, retries, and errors that name the fix."""

import html
import re
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from oracle.core.errors import OutageError
from oracle.core.evidence import Passage
from oracle.core.nesting import load_json
from oracle.core.text import one_line
from oracle.evidence.dates import iso_date, now
from oracle.evidence.prose import tidy
from oracle.net import USER_AGENT, TooManyRequestsError, TransientError, retry_after_seconds, tls_context
from oracle.net.background import clock_stopped
from oracle.net.bodies import ACCEPTED_ENCODING, read_body
from oracle.net.throttle import throttle_for
from oracle.redaction import host_of

if TYPE_CHECKING:
    import httpx

Json = dict[str, Any]

RESULTS = 8
_MAX_BYTES = 4 * 2**20
_MOST_AT_ONCE = 32
_WEB_ADDRESS = re.compile(r"https?://[^\s/<>\x00-\x1f][^\s<>\x00-\x1f]{0,2000}", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"</?(?:b|strong|em|mark|span)\b[^<>]*>")


class SearchService(ABC):
    name: ClassVar[str]
    default_url: ClassVar[str | None] = None
    key_variable: ClassVar[str | None] = None

    def __init__(
        self,
        base_url: str,
        *,
        key: str = "",
        key_variable: str | None = None,
        timeout_seconds: float = 15,
        user_agent: str = USER_AGENT,
        spend: Callable[[], None] = lambda: None,
    ) -> None:
        """`spend` is called once before each query, and may refuse it with an `OutageError`."""
        self.base_url = base_url.rstrip("/")
        self._key = key
        self._key_fix = f"Check the key in {key_variable or self.key_variable}."
        self._timeout_seconds = timeout_seconds
        self._user_agent = user_agent
        self._spend = spend
        self._throttle = throttle_for(self.host, self._most_at_once(), self.base_url)

    @property
    def host(self) -> str:
        return host_of(self.base_url)

    @cached_property
    def _client(self) -> "httpx.Client":
        """Queries share connections, but no cookies."""
        from http.cookiejar import CookieJar, DefaultCookiePolicy

        import httpx

        client = httpx.Client(
            verify=tls_context(), cookies=CookieJar(DefaultCookiePolicy(allowed_domains=()))
        )
        weakref.finalize(self, client.close)
        return client

    def search(self, query: str) -> Sequence[Passage]:
        with clock_stopped():
            self._spend()
        return self._search(query)

    @abstractmethod
    def _search(self, query: str) -> list[Passage]: ...

    def _most_at_once(self) -> int:
        return _MOST_AT_ONCE

    def _check(self, status: int, body: Json) -> None:
        """Raise for the failures that this service reports in a way of its own."""
        return

    def _endpoint(self, path: str) -> str:
        """The address of `path`, however much of it the configured base already has."""
        parts = path.split("/")
        for count in range(len(parts), 1, -1):
            if self.base_url.endswith("/".join(parts[:count])):
                return "/".join([self.base_url, *parts[count:]])
        return self.base_url + path

    def _call(self, method: str, path: str, headers: Mapping[str, str], **request: Any) -> Json:
        send = partial(self._send, method, self._endpoint(path), headers, request)
        return self._throttle.call(send, deadline=time.monotonic() + self._timeout_seconds, attempts=3)

    def _send(
        self, method: str, url: str, headers: Mapping[str, str], request: Json, deadline: float
    ) -> Json:
        import httpx

        common = {
            "User-Agent": self._user_agent,
            "Accept": "application/json",
            "Accept-Encoding": ACCEPTED_ENCODING,
        }
        try:
            timeout = max(0.01, deadline - time.monotonic())
            with self._client.stream(
                method, url, headers={**common, **headers}, timeout=timeout, **request
            ) as response:
                encoding = response.headers.get("Content-Encoding", "")
                data = read_body(response.iter_raw(), encoding, max_bytes=_MAX_BYTES, deadline=deadline)
        except httpx.TimeoutException:
            raise OutageError(f"{self.host} did not answer in {self._timeout_seconds:g} seconds.") from None
        except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError):
            raise OutageError(f"Cannot send a request to {self.host}. Check its base_url and key.") from None
        except httpx.HTTPError:
            raise TransientError(f"Cannot reach {self.host}. Check the network and base_url.") from None
        return self._parse(response.status_code, data, response.headers.get("Retry-After"))

    def _parse(self, status: int, data: bytes, retry_after: str | None) -> Json:
        try:
            body = load_json(data)
        except ValueError:
            body = None
        self._check(status, body if isinstance(body, dict) else {})
        if status in (401, 403) and self._key:
            raise self._bad_key()
        wait = retry_after_seconds(retry_after)
        if status == 429:
            raise TooManyRequestsError(
                f"{self.host} is limiting our queries (HTTP 429). {self._limit_fix()}", wait
            )
        if status == 402:
            raise self._spent()
        if status >= 500:
            raise TransientError(f"{self.host} is failing (HTTP {status}). Try again later.", wait)
        if status != 200:
            raise OutageError(f"{self.host} answered HTTP {status}. Check its base_url.")
        if not isinstance(body, dict):
            raise self._not_results()
        return body

    def _limit_fix(self) -> str:
        return "Try again later."

    def _spent(self) -> OutageError:
        return OutageError(
            f"Our quota is spent at {self.host}. Raise the plan's limit, or wait for next month."
        )

    def _bad_key(self) -> OutageError:
        return OutageError(f"{self.host} refused the key. {self._key_fix}")

    def _not_results(self) -> OutageError:
        return OutageError(f"{self.host} answered with something other than results. Check its base_url.")


def objects(value: object) -> list[Json]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def inside(value: object, *keys: str) -> Any:
    """`value[key][key]…`, or None where the answer has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def plain(value: object) -> str:
    return tidy(html.unescape(_HIGHLIGHT.sub("", value))) if isinstance(value, str) else ""


def result(text: str, url: object, title: object, published: object = None) -> list[Passage]:
    """One result as a passage; none unless it has a web address, so no service can pose as a file."""
    address = url.strip().replace(" ", "%20") if isinstance(url, str) else ""
    if not _WEB_ADDRESS.fullmatch(address):
        return []
    return [Passage(text, address, one_line(plain(title), 200) or None, iso_date(published), now())]
