"""From a post as it was typed to its plain sentences."""

import html
import re
import unicodedata
from dataclasses import dataclass

from oracle.core.claim import canonical_text
from oracle.core.text import printable, without_colour_codes
from oracle.language.sentences import sentences

MAX_POST_CHARACTERS = 40_000

_HIDDEN = re.compile(r"```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL)
_BREAK = re.compile(r"\\n|<br\s*/?>|</p>")
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,200}>")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\([^()\s]{0,500}\)")
_ADDRESS = re.compile(r"\(?\b(?:https?://|www\.)\S+")
_EMPHASIS = re.compile(r"\*{2,}|~~|`|(?<!\w)[*_]+(?=\S)|(?<=\S)[*_]+(?!\w)")
_LINE_MARK = re.compile(r"\s*(?:(?P<heading>#{1,6}\s)|(?P<item>(?:[-*•–—+→]|\d{1,2}[.)/])\s)|(?P<quote>>+))")
_LAST_HASHTAGS = re.compile(r"(?: #[^\W\d]\w*){1,30}$")
_ALL_QUOTED = re.compile(r'["“][^"“”]*["”]?[.?!]*')
# What follows "The book says:" on the next line is still the book's.
_SAYS = re.compile(r"\b(says?|said|writes|wrote|claims|claimed|reports|reported):[*_]*\s*\n[\s>]*")
_HESITATION = re.compile(r"\b(?:uh|um|erm)\b,?(?: -+)? ?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A `fragment` is a heading or a list item, which leans on its neighbours.

    A list item has a `lead`, the last sentence above its list.
    """

    text: str
    fragment: bool = False
    quoted: bool = False
    lead: str | None = None


def read_sentences(text: str) -> list[Sentence]:
    """Each sentence once, without code, markup, links or emoji."""
    text = _BREAK.sub("\n", _HIDDEN.sub("\n", text[:MAX_POST_CHARACTERS].replace("\r\n", "\n")))
    found: dict[str, Sentence] = {}
    lead = ""
    for line in _SAYS.sub(r"\1: ", html.unescape(_TAG.sub("", text))).splitlines():
        mark = _LINE_MARK.match(line)
        role = mark.lastgroup if mark else None
        for sentence in sentences(_plain(line[mark.end() if mark else 0 :])):
            if any(map(str.isalnum, sentence)):
                quoted = role == "quote" or bool(_ALL_QUOTED.fullmatch(sentence))
                fragment = role in ("heading", "item")
                lead = lead if role == "item" else sentence
                read = Sentence(sentence, fragment, quoted, lead if role == "item" else None)
                found.setdefault(sentence.lower().rstrip("."), read)
    return list(found.values())


def _plain(line: str) -> str:
    line = _LINK.sub(r"\1", without_colour_codes(line))
    line = _EMPHASIS.sub("", _ADDRESS.sub("", line))
    line = "".join(" " if _is_picture(character) else character for character in printable(line))
    line = _LAST_HASHTAGS.sub("", canonical_text(_HESITATION.sub("", line)))
    return re.sub(r" (?=[.,!?](?: |$))", "", re.sub(r"(?<!\w)#(?=[^\W\d])", "", line))


def _is_picture(character: str) -> bool:
    # The degree sign and the like, which carry meaning, all come before the arrows.
    return character == "\ufe0f" or (
        character >= "\u2190" and unicodedata.category(character) in ("So", "Sk")
    )
