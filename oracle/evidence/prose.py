"""Turning laid-out text back into running prose, with a line break only where a paragraph ends."""

import itertools
import re
import unicodedata

from oracle.core.text import composed
from oracle.evidence.raised import level_raised_digits
from oracle.evidence.tick_boxes import draw_typed_boxes, has_box, spell_boxes

# Joiners stay, as Persian and the Indic scripts are spelt with them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\U000e0000-\U000e007f]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LIST_ITEM = re.compile(r"(?:[-*+•◦▪‣–#>|]+|\(?(?:\d{1,2}|[a-z])[.)])\s|[A-Z][\w ]{0,20}:\s")
_RULE = re.compile(r"[-=_*~]{3,}")
_SENTENCE_MARK = re.compile(r"""[.!?]["'”’)\]]*(?:\s|$)|[。！？]""")
_LEFT_HANGING = re.compile(r"(?:,|\b(?:an?|the|of|in|on|at|to|by|for|from|with|and|or|is|was|not|than))$")
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)-\n([a-z]+)")
_SPACELESS = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_NARROWEST_WRAP = 30


def tidy(text: str) -> str:
    """Drop invisible characters and empty lines, and collapse the white space inside each line."""
    return "\n".join(line for line in _lines(text) if line)


def with_boxes_spelt(text: str) -> str:
    """For evidence, once each item is on one line."""
    drawn = draw_typed_boxes(text)
    return "\n".join(map(spell_boxes, drawn.split("\n"))) if has_box(drawn) else text


def unwrap(text: str) -> str:
    """Rejoin hard-wrapped lines. Headings, list items and one-line entries keep their own lines."""
    lines = ["" if _RULE.fullmatch(line) else line for line in _lines(text)]
    blocks = [block.strip("\n").split("\n") for block in re.split(r"\n{2,}", "\n".join(lines))]
    return tidy("\n".join(map(_unwrap_block, blocks)))


def mend_hyphenation(text: str) -> str:
    """Undo a typesetter's hyphens at line ends, but for words that the text also hyphenates elsewhere."""
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mend(match: re.Match[str]) -> str:
        compound = f"{match[1]}-{match[2]}"
        return compound if compound.lower() in compounds else match[1] + match[2]

    return _BROKEN_WORD.sub(mend, text.replace("\xad\n", ""))


def tidy_characters(text: str) -> str:
    """Drop invisible characters, write each letter one way, and keep raised digits off numbers."""
    plain = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", text))
    return level_raised_digits(composed(plain))


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in tidy_characters(text).splitlines()]


def _unwrap_block(lines: list[str]) -> str:
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    is_prose = any(_SENTENCE_MARK.search(line) for line in lines)
    parts = [lines[0]]
    for line, following in itertools.pairwise(lines):
        may_run_on = is_prose or _LEFT_HANGING.search(line) or has_box(draw_typed_boxes(line[:8]))
        parts += [_joint(line, following, width) if may_run_on else "\n", following]
    return "".join(parts)


def _joint(line: str, following: str, width: int) -> str:
    if has_box(draw_typed_boxes(following[:8])) or has_box(line[-1]) or following.startswith("[note "):
        return "\n"
    if _LIST_ITEM.match(following) and not (_LEFT_HANGING.search(line) and following[0].isalnum()):
        return "\n"
    # Type of uneven width fills a line with fewer characters, hence the slack.
    is_full = len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * width
    if is_full and _SPACELESS.match(line[-1]) and _SPACELESS.match(following):
        return ""
    runs_on = following[0].islower() and not _SENTENCE_MARK.match(line[-1])
    if runs_on or _LEFT_HANGING.search(line) or (is_full and width >= _NARROWEST_WRAP):
        return "" if re.search(r"\w-$", line[-2:]) else " "
    return "\n"
