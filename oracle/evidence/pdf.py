"""The text of a PDF, page by page."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser

from oracle.core.text import one_line
from oracle.evidence.confined import Reading, UnreadableError, check_length
from oracle.evidence.grids import grid_lines, starts_a_table, unmarked_header_rows
from oracle.evidence.pdf_drawing import UNKNOWN_LETTER, Drawing, drawing_of
from oracle.evidence.pdf_fields import drop_struck_out, fill_in, text_of
from oracle.evidence.pdf_lines import line_text
from oracle.evidence.pdf_tables import Table, blocks_of
from oracle.evidence.prose import mend_hyphenation, tidy_characters, unwrap, with_boxes_spelt
from oracle.language.sentences import sentence_spans

MAX_PAGES = 5000
DAMAGED = "is a damaged PDF. Download it or export it again."

_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page )?(\d+)(?: ?(?:of|/) ?\d+)?[-– ]*")
_HEAD_ROWS = 6

Page = list[str | Table]


def read(data: bytes) -> Reading:
    try:
        # Many PDFs are encrypted only to forbid editing, and open with no password.
        document = PDFDocument(PDFParser(io.BytesIO(data)))
    except PDFEncryptionError:
        raise UnreadableError(
            "is encrypted. Open it with its password and save a copy without one."
        ) from None
    sources = list(islice(PDFPage.create_pages(document), MAX_PAGES + 1))
    if len(sources) > MAX_PAGES:
        raise UnreadableError(f"has over {MAX_PAGES:,} pages. Split it into smaller files.")
    pages, unread = _read_pages(sources)
    texts = [with_boxes_spelt(unwrap(mend_hyphenation(text))) for text in _written(_without_margins(pages))]
    check_length(sum(map(len, texts)))
    _close_sentences(texts)
    if not any(texts):
        if not sources or unread["damaged"]:
            raise UnreadableError(DAMAGED)
        raise UnreadableError("has no text, so it may be a scan. Run OCR on it, such as ocrmypdf.")
    title = one_line(text_of(document.info[0].get("Title")), 200) if document.info else ""
    return Reading(
        {str(number): text for number, text in enumerate(texts, 1)},
        title or None,
        [f"page {one_line(', '.join(numbers), 100)} ({why})" for why, numbers in unread.items() if numbers],
    )


def _read_pages(sources: list[PDFPage]) -> tuple[list[Page], dict[str, list[str]]]:
    pages: list[Page] = []
    unread: dict[str, list[str]] = {"damaged": [], "a scan or a picture: run OCR": []}
    damaged, scanned = unread.values()
    fonts, characters = PDFResourceManager(), 0
    for number, source in enumerate(sources, 1):
        pages.append([])
        try:
            drawing = drawing_of(source, fonts)
            drop_struck_out(source, drawing)
            fields = fill_in(source, drawing)
        except MemoryError:
            raise
        except Exception:  # One bad page, which can fail in nearly any way, need not cost the others.
            damaged.append(str(number))
            continue
        letters = "".join(word.text for word in drawing.words)
        check_length(characters := characters + len(letters))
        is_garbled = letters.count(UNKNOWN_LETTER) * 2 > len(letters)
        if is_garbled or (len(letters) < 100 and _is_mostly_picture(source, drawing, has_text=bool(letters))):
            scanned.append(str(number))
        if not is_garbled:
            pages[-1] = [
                block if isinstance(block, Table) else line_text(block) for block in blocks_of(drawing)
            ]
            pages[-1] += [Table([[field]], [], has_bold_head=False) for field in fields]
    return pages, unread


def _is_mostly_picture(source: PDFPage, drawing: Drawing, *, has_text: bool) -> bool:
    left, bottom, right, top = source.mediabox
    return drawing.picture_area > (abs((right - left) * (top - bottom)) / 3 if has_text else 0)


def _without_margins(pages: list[Page]) -> list[Page]:
    """Drop page numbers, and all but the first of each running head and foot."""

    def edges(page: Page) -> set[str]:
        return {line for line in page[:2] + page[-2:] if isinstance(line, str)}

    repeats = Counter(line for page in pages for line in edges(page))
    seen: set[str] = set()
    for number, page in enumerate(pages, 1):
        for edge in (0, 0, -1, -1):
            if len(page) < 2 or not isinstance(line := page[edge], str):
                continue
            numbered = _PAGE_NUMBER.fullmatch(line[:30])
            is_running = line in seen and repeats[line] > max(2, len(pages) // 2)
            if is_running or (numbered and abs(int(numbered[1]) - number) <= len(pages) // 5):
                del page[edge]
        seen |= edges(page)
    return pages


def _written(pages: list[Page]) -> Iterator[str]:
    """A table that runs over a page break keeps its headings, whether or not the page repeats them."""
    unfinished: Table | None = None
    for page in pages:
        parts = []
        above, unfinished = unfinished, None
        for at, block in enumerate(page):
            if isinstance(block, str):
                parts.append(block)
                continue
            # A running head may stand above the rest of a table, and a foot or a note below its start.
            goes_on = above and at < 2 and not block.has_bold_head and _has_same_columns(above, block)
            start = above if goes_on else None
            parts.append("\n" + "\n\n".join(_table_lines(block, start)) + "\n")
            is_new = start is None or starts_a_table(block.rows[0], start.rows[-1])
            unfinished = (block if is_new else start) if len(page) - at <= 4 else None
            above = None
        yield tidy_characters("\n".join(parts).replace("\xad\n", ""))


def _has_same_columns(one: Table, other: Table) -> bool:
    pairs = zip(one.columns, other.columns, strict=False)
    return len(one.columns) == len(other.columns) and all(a[0] < b[1] and b[0] < a[1] for a, b in pairs)


def _table_lines(table: Table, start: Table | None) -> list[str]:
    first = start or table
    header_rows = unmarked_header_rows(first.rows, is_bold=first.has_bold_head)
    if start is None:
        return list(grid_lines(table.rows, header_rows))
    head = start.rows[:_HEAD_ROWS]
    written = set(grid_lines(head, header_rows))
    return [line for line in grid_lines([*head, [], *table.rows], header_rows) if line not in written]


def _close_sentences(pages: list[str]) -> None:
    """Move the end of a sentence that runs over a page break to the page where it starts."""
    for number in range(len(pages) - 1):
        page, following = pages[number : number + 2]
        if page[-1:].isalnum() and following[:1].islower():
            end = sentence_spans(following)[0][1]
            pages[number : number + 2] = f"{page} {following[:end]}", following[end:].strip()
