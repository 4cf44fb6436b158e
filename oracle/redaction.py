"""Keeps secrets out of errors, logs, records and the ledger."""

import re
from urllib.parse import quote, urlsplit

_MASK = "[redacted]"
# Anything shorter is a placeholder such as "none", and masking it would garble messages.
_SHORTEST_SECRET = 6
_KEY_LIKE = re.compile(r"[\w-]{16,}")
_known: frozenset[str] = frozenset()


def protect(secret: str) -> str:
    """Have `redact` mask this value from now on, and give it back."""
    global _known
    if len(secret) >= _SHORTEST_SECRET:
        _known |= {secret, secret.removeprefix("0x"), quote(secret, safe="")}
    return secret


def protect_url(url: str) -> str:
    """Protect the parts of a URL where services put keys: password, query and long path segments."""
    parts = urlsplit(url)
    for secret in (parts.password or "", parts.query, *_KEY_LIKE.findall(f"{parts.path} {parts.query}")):
        protect(secret)
    return url


def host_of(url: str) -> str:
    """The part of a URL that is safe to show."""
    return urlsplit(url).netloc.rpartition("@")[2]


def redact(text: str) -> str:
    for secret in sorted(_known, key=len, reverse=True):
        text = text.replace(secret, _MASK)
    return text
