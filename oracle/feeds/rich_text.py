"""Links and mentions on Bluesky. Each is a "facet": a range of the text's UTF-8 bytes, and its target."""

import re
from collections.abc import Callable
from typing import Any

_FEATURE = "app.bsky.richtext.facet#"
_LINK_OR_MENTION = re.compile(
    r"(?P<link>https?://[^\s<>“”\"]*[^\s<>“”\".,;:!?)'’…])"
    r"|(?<![^\s(])@(?P<handle>(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]*)",
    re.IGNORECASE | re.ASCII,
)
_PATH_CHARACTERS = 16


def with_facets(text: str, did_of: Callable[[str], str | None]) -> tuple[str, list[dict[str, Any]]]:
    """The text as it is posted, with each link cut short as Bluesky's own app does, and its facets."""
    shown, facets, position = "", [], 0
    for match in _LINK_OR_MENTION.finditer(text):
        shown += text[position : match.start()]
        start, position = len(shown.encode()), match.end()
        if link := match["link"]:
            if link.count("(") > link.count(")") and text[position : position + 1] == ")":
                link, position = link + ")", position + 1
            shown += _short(link)
            feature = {"$type": _FEATURE + "link", "uri": link}
        else:
            shown += match[0]
            if not (did := did_of(match["handle"].lower())):
                continue
            feature = {"$type": _FEATURE + "mention", "did": did}
        facets.append({"index": {"byteStart": start, "byteEnd": len(shown.encode())}, "features": [feature]})
    return shown + text[position:], facets


def as_shown(text: str) -> str:
    return with_facets(text, lambda handle: None)[0]


def spelt_out(text: str, facets: object, handles: dict[str, str]) -> str:
    """Someone's text with each link in full, and each mention of a DID in `handles` by that handle."""
    data, spelt, position = text.encode(errors="replace"), b"", 0
    targets = (_target(facet, handles) for facet in facets) if isinstance(facets, list) else ()
    for start, end, target in sorted(filter(None, targets)):
        # Servers accept any range.
        if position <= start < end <= len(data):
            words = data[start:end]
            # A link may also lie on words of the sentence, which must stay.
            keeps_words = not re.fullmatch(rb"@\S+|\S+\.\S+", words)
            spelt += data[position:start] + (words + b" ") * keeps_words + target.encode(errors="replace")
            position = end
    return (spelt + data[position:]).decode(errors="replace")


def _target(facet: object, handles: dict[str, str]) -> tuple[int, int, str] | None:
    match facet:
        case {"index": {"byteStart": int(start), "byteEnd": int(end)}, "features": [feature, *_]}:
            match feature:
                case {"uri": str(link)}:
                    return start, end, link
                case {"did": str(did)} if did in handles:
                    return start, end, f"@{handles[did]}"
    return None


def _short(link: str) -> str:
    host, slash, path = link.partition("://")[2].partition("/")
    return host + (slash + path if len(path) <= _PATH_CHARACTERS else f"/{path[: _PATH_CHARACTERS - 3]}...")
