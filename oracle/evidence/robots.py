"""What each site's robots.txt lets us read."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass

import httpx
from protego import Protego

from oracle.net import USER_AGENT

MAX_ROBOTS_BYTES = 512 * 2**10

_PRODUCT = USER_AGENT.partition("/")[0]
_KEPT_SECONDS = 3600
_KEPT_SITES = 100


@dataclass(slots=True)
class _Site:
    rules: Protego | None = None
    until: float = 0


class Robots:
    """Keeps the rules of the latest sites for an hour. Threads may share it."""

    def __init__(self) -> None:
        self._site: Callable[[str], _Site] = functools.lru_cache(_KEPT_SITES)(lambda address: _Site())

    def allow(self, url: str, fetch: Callable[[str], bytes]) -> bool:
        address = str(httpx.URL(url).join("/robots.txt"))
        site = self._site(address)
        if site.rules is None or time.monotonic() >= site.until:
            site.rules = Protego.parse(fetch(address).decode("utf-8-sig", errors="replace"))
            site.until = time.monotonic() + _KEPT_SECONDS
        return bool(site.rules.can_fetch(url, _PRODUCT))
