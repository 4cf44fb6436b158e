"""Tick boxes in words. Without its box, an item that is still open would read as a fact."""

import re

from oracle.language.stems import STOP_WORDS
from oracle.language.table_rows import Cell

TICKED, UNTICKED = "☑", "☐"

_BOX = re.compile("([☐☑☒🗹🗷⬜])\ufe0f?")
_EMPTY_BOXES = "☐⬜"
_TYPED_BOX = re.compile(r"(?m)^([ \t>]*+(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+)?)\[([ \xa0xX✓✔])\](?=\s|$)")
_NO = "no (not ticked)"
_PROGRESS = re.compile(
    r"(?i)(?:done|complete|completed|finished|status|checked|passed|ok|row|column \d+)?\W*"
)
_BULLET = re.compile(r"[-*+•> ]*(?:\d{1,3}[.)] ?)?")


def draw_typed_boxes(text: str) -> str:
    """Turn `[ ]` and `[x]` at the start of a line into the boxes that they stand for."""
    return _TYPED_BOX.sub(lambda box: box[1] + (UNTICKED if box[2].isspace() else TICKED), text)


def has_box(text: str) -> bool:
    return not text.isascii() and bool(_BOX.search(text))


def spell_boxes(line: str) -> str:
    """Each box goes with the words after it or, if a box only ends the line, with the words before."""
    if not has_box(line):
        return line
    parts = [part.strip() for part in _BOX.split(line)]
    boxes, texts = parts[1::2], parts[::2]
    boxes_lead = texts[-1].strip(".") or _BULLET.fullmatch(texts[0])
    lead, labels = (texts[0], texts[1:]) if boxes_lead else ("", texts[:-1])
    items = [
        _item(label, is_ticked=box not in _EMPTY_BOXES) for box, label in zip(boxes, labels, strict=True)
    ]
    return " ".join(items if _BULLET.fullmatch(lead) else [lead, *items])


def with_open_item_denied(cells: list[Cell]) -> list[Cell]:
    """In a checklist laid out as a table, the item is the longest text of its row."""
    boxes = [name for name, value in cells if value == _NO or value.endswith("(ticked)")]
    if len(boxes) != 1 or (boxes[0], _NO) not in cells or not _PROGRESS.fullmatch(boxes[0]):
        return cells
    item = max((value for _, value in cells if value != _NO), key=len, default="")
    if item.count(" ") < 2:
        return cells
    return [(name, _item(value, is_ticked=False)[:-1] if value == item else value) for name, value in cells]


def _item(label: str, *, is_ticked: bool) -> str:
    if not (label := label.strip(" .,;:?")):
        return "yes (ticked)" if is_ticked else _NO
    if is_ticked:
        return f"{label} (ticked)."
    if " " not in label:
        return f"{label}: {_NO}."
    # Every sentence of the item is open, and any may be quoted alone.
    return " ".join(map(_denied, re.split(r"(?<=[a-z]{3})[.!?] (?=[A-Z])", label)))


def _denied(sentence: str) -> str:
    """The denial comes first, as the local judges read past one that follows a whole statement."""
    if sentence.partition(" ")[0].lower() in STOP_WORDS and sentence[:2] != "I ":
        sentence = sentence[0].lower() + sentence[1:]
    return f"Not ticked, so it is not the case that {sentence}."
