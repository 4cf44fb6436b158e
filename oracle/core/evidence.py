"""Passages, their origins, and the searches that found them."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from oracle.core.text import storable

UNKNOWN_ORIGIN = "unknown"

_ARCHIVED = re.compile(
    r"https?://(?:(?:web\.|wayback\.)?archive\.org/web|archive\.(?:today|ph|is|li|vn|md|fo)"
    r"|wayback\.archive-it\.org/\w+)/(?:\d[\w.*-]*|newest|oldest|\*)/(?:https?:/+)?(?P<rest>.+)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of evidence. A file has a `file:` URL; dates are ISO 8601."""

    text: str
    url: str | None = None
    title: str | None = None
    published: str | None = None
    retrieved: str | None = None

    def __post_init__(self) -> None:
        for name in self.__dataclass_fields__:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, storable(value))

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    @property
    def is_public(self) -> bool:
        """Whether it comes from the web, and not from a file or an unnamed source."""
        return (self.url or "").lower().startswith(("http://", "https://"))


@dataclass(frozen=True, slots=True)
class Search:
    """One query put to one provider, and how it went. `look` is 2 where it followed an abstention."""

    provider: str
    query: str
    results: int = 0
    error: str | None = None
    look: int = 1


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the judges see, best first. Evidence that the user gave has no searches."""

    passages: tuple[Passage, ...] = ()
    searches: tuple[Search, ...] = ()

    @property
    def is_from_the_web(self) -> bool:
        """With no passage to tell by, a claim that was only looked for in the user's files is not."""
        if self.passages:
            return all(passage.is_public for passage in self.passages)
        return any(search.provider != "folder" for search in self.searches)

    @property
    def every_search_failed(self) -> bool:
        return bool(self.searches) and all(search.error is not None for search in self.searches)


def unarchived(url: str) -> str:
    """The address that a web archive's copy was taken from; any other address as it is."""
    while match := _ARCHIVED.fullmatch(url):
        url = "https://" + match["rest"]
    return url


def origin_of(url: str | None) -> str:
    """The file, or the publisher's registered domain. Passages with no address share one origin."""
    address = unarchived((url or "").strip())
    if address.lower().startswith("file:"):
        return address.partition("#")[0]
    try:
        host = urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return UNKNOWN_ORIGIN
    parts = _split_host()(host)
    if parts.suffix and parts.domain:
        return f"{parts.domain}.{parts.suffix}"
    if parts.ipv4 or ":" in host:
        return host
    return ".".join(host.rstrip(".").split(".")[-2:]) or UNKNOWN_ORIGIN


@functools.cache
def _split_host() -> Callable[[str], Any]:
    import tldextract

    # The bundled suffix list only: no download and no cache folder.
    return tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
