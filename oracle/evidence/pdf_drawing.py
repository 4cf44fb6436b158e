"""What a PDF's page draws, and where: words, ruled lines and pictures. pdfminer interprets the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import Matrix, apply_matrix_pt, apply_matrix_rect

from oracle.evidence.tick_boxes import TICKED, UNTICKED

UNKNOWN_LETTER = "\ufffd"
WORD_GAP = 0.14
"""In ems, as are the other distances between words."""

_THIN = 2.5
# Their other squares are the usual bullets.
_SYMBOL_BOXES = {
    "dingbats": dict.fromkeys(b"o", UNTICKED) | dict.fromkeys(b"34", "✓"),
    "wingdings": dict.fromkeys(b"o\xa8", UNTICKED) | dict.fromkeys(b"x\xfd\xfe", TICKED),
}


@dataclass(slots=True)
class Word:
    """Letters of one size that touch. Places are in points, along and across the line of writing."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    is_upright: bool = True
    follows_space: bool = False


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, word: Word) -> bool:
        x, y = (word.left + word.right) / 2, word.baseline + word.size / 3
        return word.is_upright and self.left <= x <= self.right and self.bottom <= y <= self.top


@dataclass(slots=True)
class Drawing:
    """`words` are in the order drawn, nearly always that of reading. A rule is a box with no area."""

    matrix: Matrix
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    picture_area: float = 0


def drawing_of(page: PDFPage, fonts: PDFResourceManager) -> Drawing:
    recorder = _Recorder(fonts)
    PDFPageInterpreter(fonts, recorder).process_page(page)
    return recorder.drawing


class _Recorder(PDFTextDevice):
    """pdfminer's own layout objects take several times as long to make."""

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self.drawing = Drawing(ctm)
        self._after_space = False
        self._outer: list[Any] = []

    def begin_figure(self, name: str, bbox: Any, matrix: Matrix) -> None:
        self._outer.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self._outer.pop()

    def render_image(self, name: str, stream: Any) -> None:
        left, bottom, right, top = apply_matrix_rect(self.ctm or self.drawing.matrix, (0, 0, 1, 1))
        self.drawing.picture_area += (right - left) * (top - bottom)

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        letter = _letter(font, cid)
        if letter.isspace():
            self._after_space = True
            return advance
        a, b, c, d, x, y = matrix
        size = abs(fontsize) * math.hypot(c, d)
        if font.is_vertical():
            a, b = -c, -d
        stretch = math.hypot(a, b) or 1
        x, y, width = x + c * rise, y + d * rise, abs(advance) * stretch
        left, baseline = (x * a + y * b) / stretch, (y * a - x * b) / stretch
        if isinstance(font, PDFType3Font) and not width / 3 < size < width * 8:
            size = 2 * width  # Such a font has units of its own.
        words = self.drawing.words
        if words and not self._after_space and _touches(last := words[-1], left, baseline, size):
            last.text, last.right = last.text + letter, left + width
        else:
            is_bold = any(sign in str(font.fontname) for sign in ("Bold", "BX", "Black", "Medi"))
            is_upright = a > 0 and abs(b) < a / 20
            words.append(
                Word(letter, left, left + width, baseline, size, is_bold, is_upright, self._after_space)
            )
        self._after_space = False
        return advance

    def paint_path(self, state: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]) -> None:
        parts: list[list[tuple[float, float]]] = []
        for kind, *numbers in path:
            if kind == "h" and parts:
                parts[-1].append(parts[-1][0])
            elif numbers:
                if kind != "l" or not parts:
                    parts.append([])
                parts[-1].append(apply_matrix_pt(self.ctm or self.drawing.matrix, (numbers[-2], numbers[-1])))
        for points in parts:
            # A filled shape is a rule only if it is thin. Any other is shading.
            pairs = pairwise(points) if stroke else [(min(points), max(points))]
            for (x0, y0), (x1, y1) in pairs:
                if abs(y1 - y0) < _THIN < abs(x1 - x0):
                    self.drawing.rules.append(Box(min(x0, x1), (y0 + y1) / 2, max(x0, x1), (y0 + y1) / 2))
                elif abs(x1 - x0) < _THIN < abs(y1 - y0):
                    self.drawing.rules.append(Box((x0 + x1) / 2, min(y0, y1), (x0 + x1) / 2, max(y0, y1)))


def _letter(font: PDFFont, cid: int) -> str:
    try:
        letter = str(font.to_unichr(cid))
    except PDFUnicodeNotDefined:
        letter = UNKNOWN_LETTER
    if "ding" in (name := str(getattr(font, "basefont", font.fontname)).lower()) and len(letter) == 1:
        code = ord(letter) & 0xFF if ord(letter) >> 8 in (0, 0xF0) else cid
        return next(
            (boxes.get(code, letter) for kind, boxes in _SYMBOL_BOXES.items() if kind in name), letter
        )
    return letter


def _touches(word: Word, left: float, baseline: float, size: float) -> bool:
    return (
        -0.5 * size < left - word.right < WORD_GAP * size
        and abs(baseline - word.baseline) < 0.1 * size
        and abs(size - word.size) < 0.1 * size
    )
