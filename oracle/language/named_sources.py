"""The web pages that a market's rules name, and whether the rules let any other source decide."""

import re
from collections.abc import Sequence

from oracle.core.question import is_web_address
from oracle.language.sentences import sentences

ADDRESS = re.compile(
    r"""(?:https?://|\bwww\.)(?:[^\s<>"“”()\[\]]|\([^\s<>"()]{0,200}\))+"""
    r"""|(?<![\w@./-])(?P<bare>(?:[a-z\d-]{1,63}\.){1,4}(?:com|org|gov|net|edu|int)(?:\.[a-z]{2})?\b"""
    r"""(?:/[^\s<>"“”()\[\]]*)?)"""
)
_PLACE = re.compile(r"URL(\d+)X")
_SOURCE = r"(?:sources?|pages?|(?:web)?sites?|URL\d+X)"
_DECIDES = re.compile(
    r"\b(?:resolution|settlement|official) sources?\b|\bsources? ?(?::|is\b|will be\b|of truth\b)"
    r"|\bused? to (?:resolve|settle)\b|\b(?:binding|authoritative)\b"
    r"|\b(?:resol(?:ves?|ved|ution)|settle[sd]?|determined|decided)\b.{0,200}"
    r"\b(?:according to|based (?:\w+ )?on|by|using|from|per|on|at)\b",
    re.IGNORECASE,
)
_ALONE = re.compile(
    rf"\b(?:only|solely|exclusively|sole|must)\b.{{0,100}}\b{_SOURCE}|\b{_SOURCE}.{{0,40}}\b(?:only|alone)\b"
    r"|\bno other sources?\b|\bother \w*\s?sources?\b.{0,40}\b(?:not|ignored)\b|\bbinding\b",
    re.IGNORECASE,
)
_OTHERS_COUNT = re.compile(
    r"\bconsensus\b|\b(?:credible|reputable|reliable) (?:\w+ )?(?:report|source|media|news)"
    r"|\bprimary (?:resolution )?source|\b(?:may|can|will) also (?:be used|suffice|count)"
    r"|\b(?:not |non-?)binding\b|\bother sources? (?:may|can)(?! not)\b",
    re.IGNORECASE,
)


def named_sources(text: str, given: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The `given` addresses with those in the text, and those of them that alone may decide.

    A source is binding where the text resolves by it, and allows no other. Binding words that come with no
    address are about the given sources or, if they shut out all others, about every page that is named.
    """
    found: list[re.Match[str]] = []

    def placeholder(address: re.Match[str]) -> str:
        found.append(address)
        return f"URL{len(found) - 1}X{address[0][len(_trimmed(address[0])) :]}"

    parts = sentences(ADDRESS.sub(placeholder, _PLACE.sub("", text)))
    allows_others = any(_OTHERS_COUNT.search(part) and not _shuts_out(part) for part in parts)
    named, binding, binds_all = list(given), list[str](), False
    for part in parts:
        is_alone, decides = _shuts_out(part), bool(_DECIDES.search(part))
        matches = [found[int(number)] for number in _PLACE.findall(part) if int(number) < len(found)]
        # "Amazon.com" is a company, unless the sentence resolves by it.
        urls = [_url(match[0]) for match in matches if decides or is_alone or not match["bare"]]
        named += (urls := list(filter(is_web_address, urls)))
        if is_alone or (decides and not allows_others):
            binding += urls or (given if re.search(rf"(?i)\b{_SOURCE}\b", part) else ())
            binds_all |= is_alone
    return tuple(dict.fromkeys(named)), tuple(dict.fromkeys(binding or (named if binds_all else ())))


def _shuts_out(sentence: str) -> bool:
    """Not so a fallback, as in "If there is ambiguity, only the official results count"."""
    is_open = re.match(r"(?i)\W*(?:if|in (?:the )?(?:case|event))\b", sentence)
    is_open = is_open or re.search(r"(?i)\b(?:not |non-?)binding|\bconsensus\b", sentence)
    return bool(_ALONE.search(sentence)) and not is_open


def _trimmed(address: str) -> str:
    return address.rstrip(".,;:!?'’*_")


def _url(address: str) -> str:
    # Markdown escapes an underscore, and HTML an ampersand.
    url = _trimmed(address).replace("&amp;", "&").replace("\\", "")
    return url if url.startswith(("http://", "https://")) else f"https://{url}"
