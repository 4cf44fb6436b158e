"""What was filled in or marked on a PDF's page: form fields, typed notes and struck-out words."""

from collections.abc import Iterator
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import apply_matrix_rect, decode_text

from oracle.evidence.pdf_drawing import Box, Drawing, Word
from oracle.evidence.pdf_lines import Phrase, lines_of
from oracle.evidence.tick_boxes import TICKED, UNTICKED

_HIDDEN = 0b100010
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16
_NEAR_POINTS = 25


def text_of(value: Any) -> str:
    match value := resolve1(value):
        case bytes() if value.startswith(b"\xef\xbb\xbf"):
            return value.decode("utf-8-sig", "replace")
        case bytes():
            return decode_text(value)
        case PSLiteral():
            return value.name if isinstance(value.name, str) else text_of(value.name)
        case PDFStream():
            return text_of(value.get_data())
        case list():
            return ", ".join(map(text_of, value))
        case _:
            return "" if value is None else str(value)


def drop_struck_out(page: PDFPage, drawing: Drawing) -> None:
    """An editor's mark, or a line through words, as Word prints a tracked deletion."""
    struck: set[int] = set()
    for note, box in _annotations(page, drawing, "StrikeOut"):
        points = [float(resolve1(number)) for number in resolve1(note.get("QuadPoints")) or ()]
        quads = [(points[at : at + 8 : 2], points[at + 1 : at + 8 : 2]) for at in range(0, len(points), 8)]
        boxes = [Box(*apply_matrix_rect(drawing.matrix, (min(x), min(y), max(x), max(y)))) for x, y in quads]
        struck |= {id(word) for word in drawing.words if any(part.holds(word) for part in boxes or [box])}
    by_height: dict[int, list[Word]] = {}
    for word in drawing.words:
        for height in range(
            round(word.baseline + 0.2 * word.size), round(word.baseline + 0.45 * word.size) + 1
        ):
            by_height.setdefault(height, []).append(word)
    for rule in (rule for rule in drawing.rules if rule.top == rule.bottom):
        level = by_height.get(round(rule.top), ())
        crossed = [w for w in level if w.is_upright and rule.left - 1 < w.left and w.right < rule.right + 1]
        # A table's or a chart's line runs on past the words that it meets.
        if sum(word.right - word.left + 0.7 * word.size for word in crossed) > rule.right - rule.left:
            struck.update(map(id, crossed))
    drawing.words = [word for word in drawing.words if id(word) not in struck]


def fill_in(page: PDFPage, drawing: Drawing) -> list[str]:
    """Put each value beside its label. Gives the lines of those that have none, under the field's name."""
    fields = list(_annotations(page, drawing, "Widget", "FreeText"))
    # A form may print an empty box under the one that is ticked.
    boxes = [box for field, box in fields if _value(field) in (TICKED, UNTICKED)]
    printed = (word for word in drawing.words if word.text == UNTICKED)
    covered = {id(word) for word in printed if any(box.holds(word) for box in boxes)}
    drawing.words = [word for word in drawing.words if id(word) not in covered]
    phrases = [phrase for line in lines_of(drawing.words) for phrase in line] if fields else []
    apart = []
    for field, box in fields:
        if not (value := _value(field)):
            continue
        is_box = value in (TICKED, UNTICKED)
        label, is_after = _label(box, phrases, is_box=is_box)
        if label is None:
            name = (
                text_of(_inherited(field, "TU") or _inherited(field, "T")) if "Contents" not in field else ""
            )
            apart.append(f"{value} {name}" if is_box else f"{name}: {value}" if name else value)
        elif is_after:
            label.text = f"{value} {label.text}"
        else:
            label.text = label.text.rstrip("_") + (" " if is_box or label.text[-1] in ":?$£€" else ": ")
            label.text += value if is_box or value[-1] in ".!?" else f"{value}."
    return apart


def _annotations(page: PDFPage, drawing: Drawing, *kinds: str) -> Iterator[tuple[dict[str, Any], Box]]:
    for note in map(resolve1, resolve1(page.annots) or ()):
        is_wanted = isinstance(note, dict) and text_of(note.get("Subtype")) in kinds and "Rect" in note
        if is_wanted and not int(resolve1(note.get("F")) or 0) & _HIDDEN:
            x0, y0, x1, y1 = (float(resolve1(number)) for number in resolve1(note["Rect"]))
            yield note, Box(*apply_matrix_rect(drawing.matrix, (x0, y0, x1, y1)))


def _inherited(field: Any, key: str) -> Any:
    for _ in range(20):
        if not isinstance(field, dict):
            break
        if key in field:
            return resolve1(field[key])
        field = resolve1(field.get("Parent"))
    return None


def _value(field: dict[str, Any]) -> str:
    kind, flags = text_of(_inherited(field, "FT")), int(_inherited(field, "Ff") or 0)
    value = text_of(_inherited(field, "V") if kind else field.get("Contents"))
    if kind == "Sig" or flags & (_PASSWORD | _PUSH_BUTTON):
        return ""
    if kind == "Btn":
        # The buttons of a group share one value, and each shows its own state.
        state = text_of(field.get("AS")) or value
        return UNTICKED if state.lstrip("/") in ("", "Off") else TICKED
    options = (option for option in map(resolve1, _inherited(field, "Opt") or ()) if isinstance(option, list))
    return " ".join({text_of(pair[0]): text_of(pair[-1]) for pair in options}.get(value, value).split())


def _label(box: Box, phrases: list[Phrase], *, is_box: bool) -> tuple[Word | None, bool]:
    """The word that the value goes beside, and whether that word comes after it."""
    words = [word for phrase in phrases for word in phrase.words if word.text.strip("_.")]
    level = [word for word in words if box.bottom - 3 <= word.baseline + word.size / 3 <= box.top + 3]
    left = max((w for w in level if w.left < box.left), key=lambda word: word.right, default=None)
    right = min((w for w in level if w.left >= box.right - 3), key=lambda word: word.left, default=None)
    right_gap = right.left - box.right if right else _NEAR_POINTS
    if is_box and right_gap < _NEAR_POINTS and not (left and box.left - left.right < right_gap):
        return right, True
    above = [
        phrase
        for phrase in phrases
        if abs(phrase.left - box.left) < _NEAR_POINTS and -10 < phrase.main.baseline - box.top < 12
    ]
    if above and not (left and left.right < box.left + 3):
        return min(above, key=lambda phrase: abs(phrase.main.baseline - box.top)).words[-1], False
    return left, False
