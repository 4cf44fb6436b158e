"""How long a reply may be on each feed."""

import regex  # type: ignore[import-untyped]

from oracle.feeds.rich_text import as_shown

BLUESKY = "bluesky"
MAX_GRAPHEMES = 300
MAX_BYTES = 3000


def graphemes(text: str) -> list[str]:
    """The characters as a reader counts them: a flag or a family emoji is one."""
    return list(regex.findall(r"\X", text))


def why_too_long(feed: str, text: str) -> str | None:
    """`feed` is the feed's name in the ledger. Only Bluesky has a limit that a reply comes near."""
    if feed != BLUESKY:
        return None
    text = as_shown(text)
    if (size := len(text.encode())) > MAX_BYTES:
        return f"The reply has {size:,} bytes, and Bluesky takes {MAX_BYTES:,}. Shorten it."
    if (count := len(graphemes(text))) > MAX_GRAPHEMES:
        return f"The reply has {count:,} characters, and Bluesky takes {MAX_GRAPHEMES}. Shorten it."
    return None
