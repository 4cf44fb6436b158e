"""A text's headings, paragraphs, list items and table rows, as plain words that know their places.

Any text may hold Markdown, as a chatbot's answer does. Parsers of Markdown give no places within a line.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import Self

from oracle.core.text import Span
from oracle.evidence.prose import tidy, unwrap
from oracle.language.table_rows import parse_row

_MOST_HEADING_CHARACTERS = 80
_LEAST_RUNNING_HEADS = 3
_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+|(?<=\n)(?=\r?\n)|(?<=\r)(?=\r)")
_UNREAD = re.compile(
    r"\A---\r?\n\w[\w-]*:(?s:.{0,5000}?)\n(?:---|\.\.\.)(?=\r?\n)"
    r"|^ *(?P<fence>```|~~~)[^`\n]*\n(?s:.*?)^ *(?P=fence)"
    r"|^<!--(?s:(?!<!--).){0,5000}?-->",
    re.MULTILINE,
)
_MARK = re.compile(
    r"[\s>]*+(?:(?P<hashes>#{1,6})\s+|(?P<bullet>[-*+•◦▪‣–]|\(?(?:\d{1,2}|[a-z](?=\)))[.)])\s+)?"
)
_RULE = re.compile(r"\s*+([-=_*~])(?: ?\1){2,}+\s*+|\s*+\[[^]]{1,99}\]: +\S+\s*+")
_TABLE_RULE = re.compile(r"(?=.*\|)[\s|:]*+-[-\s|:]*+")
_CELL = re.compile(r"(?:\\\||[^|])+")
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,99}\)){0,500}+\)"
_INLINE = re.compile(
    rf"!\[[^][\n]{{0,200}}\]{_TARGET}|\[\^?\d{{1,3}}\](?!\()|\[(?P<label>[^][\n]{{1,200}})\]{_TARGET}"
    r"|\*\*+|`+|(?<![\w*])[*_]++(?=\S)|(?<=[^\s*_])[*_]++(?!\w)|\\(?=[^\w\s])"
    r"|\x1b\[[0-9;]*m|[\x00\ufffd\xad\u200b\ufeff]"
)
_ODD_SPACE = re.compile(r"[^\S ]")
_SENTENCE_END = re.compile(r"""[.!?:;,。！？]["'”’)\]]*$""")


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    ROW = "row"
    CODE = "code"


@dataclass(slots=True)
class Block:
    """`places` has the place in the document of each character of `text`. A row is "Name: value; …"."""

    kind: Kind
    level: int = 0
    bullet: str = ""
    text: str = ""
    places: "array[int]" = field(default_factory=lambda: array("I"))

    def place_of(self, span: Span) -> Span:
        return self.places[span[0]], self.places[span[1] - 1] + 1

    def add(self, words: str, place: int) -> None:
        """Words that the document does not have at this place."""
        self.text += words
        self.places.extend([place] * len(words))

    def copy(self, document: str, span: Span) -> Self:
        """Take the words of a line, without their markup."""
        line = _ODD_SPACE.sub(" ", document[slice(*span)])
        kept, at = list[Span](), len(line) - len(line.lstrip())
        for markup in _INLINE.finditer(line, at):
            kept += [(at, markup.start()), *([markup.span("label")] if markup["label"] else [])]
            at = markup.end()
        kept.append((at, len(line.rstrip())))
        self.text += "".join(line[start:end] for start, end in kept)
        for start, end in kept:
            self.places.extend(range(span[0] + start, span[0] + end))
        return self


def read_blocks(text: str, *, is_converted: bool = False) -> list[Block]:
    """A converted text has a paragraph on each line, and an empty line between its pages."""
    blocks, at, is_wrapped = list[Block](), 0, not is_converted
    for unread in _UNREAD.finditer(text):
        blocks += _prose(text, at, unread.start(), is_wrapped)
        blocks.append(Block(Kind.CODE, text=unread[0], places=array("I", range(*unread.span()))))
        at = unread.end()
    blocks += _prose(text, at, len(text), is_wrapped)
    blocks = [block for block in blocks if block.text.strip()]
    if is_converted:
        blocks = _across_pages(blocks, text)
    _guess_kinds(blocks)
    return blocks


def _across_pages(blocks: Sequence[Block], text: str) -> list[Block]:
    """Leave out running heads and page numbers, and join the sentences that a page's end cuts."""
    pages = [page.split("\n") for page in text.split("\n\n")]
    edges = Counter(line for page in pages for line in {_unnumbered(page[0]), _unnumbered(page[-1])})
    kept: list[Block] = []
    for block in blocks:
        start, end = block.place_of((0, len(block.text)))
        is_at_edge = text[max(0, start - 2) : start] in ("", "\n\n") or text[end : end + 2] in ("", "\n\n")
        if is_at_edge and edges[_unnumbered(block.text)] >= _LEAST_RUNNING_HEADS and _is_open(block):
            continue
        if kept and _runs_on(kept[-1], block) and "\n\n" in text[kept[-1].places[-1] : start]:
            kept[-1].add(" ", start)
            kept[-1].text += block.text
            kept[-1].places += block.places
        else:
            kept.append(block)
    return kept


def _unnumbered(line: str) -> str:
    return re.sub(r"\d+|\b[ivx]+$", "", line).strip()


def _runs_on(block: Block, following: Block) -> bool:
    is_cut = _is_open(block) or block.text.endswith(",")
    return is_cut and following.kind is Kind.PARAGRAPH and following.text[0].islower()


def _is_open(block: Block) -> bool:
    return not _SENTENCE_END.search(block.text[-8:])


def _prose(text: str, start: int, end: int, is_wrapped: bool) -> Iterator[Block]:
    def is_blank(span: Span) -> bool:
        line = text[slice(*span)]
        return not tidy(line).strip("> ") or bool(_RULE.fullmatch(line))

    for blank, run in groupby((line.span() for line in _LINE.finditer(text, start, end)), is_blank):
        if not blank:
            lines = list(run)
            rules = (at for at, span in enumerate(lines) if at and _TABLE_RULE.fullmatch(text, *span))
            table = next(rules, len(lines) + 1) - 1
            yield from _paragraphs(text, lines[:table], is_wrapped)
            if lines[table:]:
                yield from _rows(text, lines[table], lines[table + 2 :])


def _paragraphs(text: str, lines: Sequence[Span], is_wrapped: bool) -> list[Block]:
    blocks: list[Block] = []
    words = [text[slice(*span)].lstrip(" \t>") for span in lines]
    joints = _joints(words) if is_wrapped and len(lines) > 1 else ["\n"] * len(lines)
    for (start, end), joint in zip(lines, joints, strict=False):
        mark = _MARK.match(text, start, end)
        assert mark, "The pattern matches the empty text."
        if mark["hashes"]:
            blocks.append(Block(Kind.HEADING, len(mark["hashes"])))
        elif mark["bullet"] and (joint == "\n" or not mark["bullet"][0].isalnum()):
            blocks.append(Block(Kind.ITEM, bullet=mark["bullet"]))
        elif joint == "\n" or blocks[-1].kind is Kind.HEADING:
            blocks.append(Block(Kind.PARAGRAPH))
        else:
            blocks[-1].add(joint, start)
            blocks[-1].copy(text, (mark.start("bullet") if mark["bullet"] else mark.end(), end))
            continue
        blocks[-1].copy(text, (mark.end(), end))
    return blocks


def _joints(lines: Sequence[str]) -> list[str]:
    """What `unwrap` puts before each line: a line break, a space or nothing."""
    joined, at, joints = unwrap("\n".join(lines)), 0, ["\n"]
    for line in lines:
        at += len(tidy(line))
        joints.append(joined[at] if joined[at : at + 1].isspace() else "")
        at += len(joints[-1])
    return joints


def _rows(text: str, header: Span, lines: Sequence[Span]) -> Iterator[Block]:
    def cells(span: Span) -> list[Span]:
        start = span[0] + text[slice(*span)].find("|") if text[slice(*span)].lstrip()[0] == "|" else span[0]
        return [cell.span() for cell in _CELL.finditer(text, start, span[1])]

    names = [Block(Kind.ROW).copy(text, cell).text[:_MOST_HEADING_CHARACTERS] for cell in cells(header)]
    for line in lines:
        row = Block(Kind.ROW)
        for name, cell in zip(names, cells(line), strict=False):
            if (value := Block(Kind.ROW).copy(text, cell)).text:
                row.add("; " * bool(row.text) + f"{name}: " * bool(name), value.places[0])
                row.copy(text, cell)
        yield row


def _guess_kinds(blocks: Sequence[Block]) -> None:
    """Plain text and the text of a page or a PDF do not mark what a line is."""
    in_list = False
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        is_open = _is_open(block)
        if block.kind is Kind.PARAGRAPH and parse_row(block.text):
            block.kind = Kind.ROW
        elif block.kind is Kind.PARAGRAPH and is_open and in_list:
            block.kind = Kind.ITEM
        elif block.kind is Kind.PARAGRAPH and is_open and following and _may_head(block, following):
            block.kind, block.level = Kind.HEADING, 1 if block is blocks[0] else 6
        in_list = block.text.endswith(":") or (in_list and block.kind is Kind.ITEM and not block.bullet)


def _may_head(line: Block, following: Block) -> bool:
    is_short = len(line.text) <= _MOST_HEADING_CHARACTERS and ": " not in line.text
    is_body = following.kind is not Kind.PARAGRAPH or not _is_open(following)
    return is_short and (is_body or not re.search(r"\d", line.text))
