"""Reading a page that a search named. Its address comes from a stranger, so it must be a public one."""

import ipaddress
import socket
import ssl
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import httpcore
import httpx

from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.evidence.confined import read_confined
from oracle.evidence.dates import iso_date, now
from oracle.evidence.documents import is_pdf
from oracle.evidence.markup import declared_encoding, read_article
from oracle.evidence.prose import unwrap, with_boxes_spelt
from oracle.evidence.robots import MAX_ROBOTS_BYTES, Robots
from oracle.files import decode_text, encoding_of
from oracle.language.table_rows import MAX_ROW_CHARACTERS
from oracle.net import USER_AGENT, tls_context
from oracle.net.bodies import ACCEPTED_ENCODING, read_body

MAX_PAGE_BYTES = 8 * 2**20

_MAX_REDIRECTS = 5
_MAX_CHARACTERS = 200_000
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "application/pdf")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# Older Pythons count some of these as global. The last is Azure's host service.
_NOT_PUBLIC = [
    ipaddress.ip_network(network)
    for network in ("192.0.0.0/24", "2001::/23", "2002::/16", "168.63.129.16/32")
]
_FAILURES = (
    httpcore.NetworkError,
    httpcore.ProtocolError,
    httpcore.TimeoutException,
    httpx.InvalidURL,
    OSError,
    ValueError,
)


def is_public_address(text: str) -> bool:
    """False for private, loopback, link-local, shared, multicast and reserved addresses, however wrapped."""
    address = ipaddress.ip_address(text)
    if address in _NAT64:
        address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _NOT_PUBLIC)


def resolve_host(host: str) -> Sequence[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class _StatusError(OutageError):
    def __init__(self, status: int) -> None:
        super().__init__(f"The page answered HTTP {status}.")
        self.status = status


@dataclass(frozen=True, slots=True)
class PageReader:
    timeout_seconds: float = 15
    max_bytes: int = MAX_PAGE_BYTES
    user_agent: str = USER_AGENT
    may_visit: Callable[[str], bool] = lambda url: True
    resolve: Callable[[str], Sequence[str]] = resolve_host
    may_connect: Callable[[str], bool] = is_public_address
    robots: Robots = field(default_factory=Robots, repr=False)

    def read(self, url: str) -> Passage:
        """The page's main text, under the address where it was found in the end, or an `OutageError`."""
        deadline = time.monotonic() + self.timeout_seconds

        def may_read(address: str) -> bool:
            if not self.may_visit(address):
                return False
            if not self.robots.allow(address, partial(self._robots_file, deadline)):
                raise OutageError("The site's robots.txt asks us not to read the page.")
            return True

        address, content_type, data = replace(self, may_visit=may_read).download(url, _PAGE_TYPES)
        try:
            page = _read_pdf(data, deadline) if is_pdf(data) else _read_text(data, content_type)
        except (InputError, ValueError, RecursionError):
            raise OutageError("The page is not readable text.") from None
        if not page.text:
            raise OutageError("The page has no text.")
        text = _shortened(page.text)
        return replace(page, text=text, url=address, published=iso_date(page.published), retrieved=now())

    def download(self, url: str, types: Sequence[str] = ()) -> tuple[str, str, bytes]:
        """The last address, the content type and the body. With `types`, any other is refused unread."""
        try:
            return self._download(httpx.URL(url), types)
        except _FAILURES as error:
            raise OutageError(f"The page could not be fetched ({type(error).__name__}).") from None

    def _robots_file(self, deadline: float, url: str) -> bytes:
        """By RFC 9309 a site with no such file allows everything, and one that fails to give it, nothing."""
        reader = replace(self, timeout_seconds=deadline - time.monotonic(), max_bytes=MAX_ROBOTS_BYTES)
        try:
            return reader.download(url)[2]
        except _StatusError as error:
            if error.status >= 500 or error.status == 429:
                raise OutageError(f"The site's robots.txt answered HTTP {error.status}.") from None
            return b""

    def _download(self, url: httpx.URL, types: Sequence[str]) -> tuple[str, str, bytes]:
        deadline = time.monotonic() + self.timeout_seconds
        # httpcore, unlike httpx, lets us make the connection, and knows no proxy that would bypass the check.
        with httpcore.ConnectionPool(tls_context(), network_backend=_Checked(self, deadline)) as pool:
            for _ in range(_MAX_REDIRECTS + 1):
                if url.scheme not in ("http", "https") or url.userinfo or not self.may_visit(str(url)):
                    raise OutageError("The page's address is not one that we visit.")
                target = httpcore.URL(
                    scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
                )
                with pool.stream("GET", target, headers=self._headers(url, types)) as response:
                    headers = httpx.Headers(response.headers)
                    if response.status in (301, 302, 303, 307, 308) and "Location" in headers:
                        url = url.join(headers["Location"])
                        continue
                    if response.status != 200:
                        raise _StatusError(response.status)
                    content_type = headers.get("Content-Type", "").lower()
                    if types and content_type.partition(";")[0].strip() not in (*types, ""):
                        raise OutageError("The page is neither HTML, text nor PDF.")
                    encoding = headers.get("Content-Encoding", "")
                    data = read_body(
                        response.iter_stream(), encoding, max_bytes=self.max_bytes, deadline=deadline
                    )
                    return str(url), content_type, data
        raise OutageError("The page redirects too often.")

    def _headers(self, url: httpx.URL, types: Sequence[str]) -> list[tuple[bytes, bytes]]:
        return [
            (b"Host", url.netloc),
            (b"User-Agent", self.user_agent.encode()),
            (b"Accept", ", ".join(types or ["*/*"]).encode()),
            (b"Accept-Encoding", ACCEPTED_ENCODING.encode()),
        ]


def _read_text(data: bytes, content_type: str) -> Passage:
    text = decode_text(data, "The page", declared_encoding(data, content_type) or encoding_of(data))
    if content_type.startswith("text/plain"):
        return Passage(with_boxes_spelt(unwrap(text)))
    return read_article(text)


def _read_pdf(data: bytes, deadline: float) -> Passage:
    try:
        reading = read_confined("pdf", data, "The page", max(1, deadline - time.monotonic()))
    except InputError as error:
        raise OutageError(str(error)) from None
    return Passage("\n".join(filter(None, reading.parts.values())), title=reading.title)


def _shortened(text: str) -> str:
    """Ends at a line's end if one is near, so that no table's row is left in part."""
    if len(text) <= _MAX_CHARACTERS:
        return text
    end = text.rfind("\n", _MAX_CHARACTERS - MAX_ROW_CHARACTERS - 1, _MAX_CHARACTERS)
    return text[:end] if end > 0 else text[:_MAX_CHARACTERS].rsplit(" ", 1)[0]


@dataclass(frozen=True)
class _Checked(httpcore.NetworkBackend):
    """Looks a name up once and connects to the very address checked, so a second answer cannot differ."""

    reader: PageReader
    deadline: float

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            addresses: Sequence[str] = [str(ipaddress.ip_address(host))]
        except ValueError:
            addresses = self.reader.resolve(host)
        if not all(map(self.reader.may_connect, addresses)):
            raise OutageError("The page is at a private address.")
        for tried, address in enumerate(addresses):
            share = _seconds_left(self.deadline) / min(2, len(addresses) - tried)
            try:
                return _Timed(httpcore.SyncBackend().connect_tcp(address, port, share), self.deadline)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        raise httpcore.ConnectError


@dataclass(frozen=True)
class _Timed(httpcore.NetworkStream):
    """Gives each read only the time that is left, so a server cannot hold us by dripping bytes."""

    stream: httpcore.NetworkStream
    deadline: float

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.stream.read(max_bytes, _seconds_left(self.deadline))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, _seconds_left(self.deadline))

    def close(self) -> None:
        self.stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        secured = self.stream.start_tls(ssl_context, server_hostname, _seconds_left(self.deadline))
        return _Timed(secured, self.deadline)

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)


def _seconds_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise httpcore.ReadTimeout
    return seconds
