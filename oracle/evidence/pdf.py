"""The text of a PDF, page by page."""

import io
import logging
import re
from collections import Counter

import pypdf

from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.text import one_line, sentence_spans
from oracle.evidence.prose import mend_hyphenation, tidy, unwrap

MAX_PAGES = 3000

_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page )?(\d+)(?: ?(?:of|/) ?\d+)?[-– ]*")

# pypdf warns of each flaw that it mends, and a user can do nothing about those.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(data: bytes, name: str, url: str) -> list[Passage]:
    """A passage for each page that has text, with the page as the URL's fragment."""
    title, raw_pages = _extract(data, name)
    pages = [unwrap(mend_hyphenation(page)) for page in _without_margins(raw_pages)]
    _close_sentences(pages)
    if not any(pages):
        raise InputError(f"{name} has no text, so it may be a scan. Run OCR on it, such as ocrmypdf.")
    return [Passage(text, f"{url}#page={number}", title) for number, text in enumerate(pages, 1) if text]


def _extract(data: bytes, name: str) -> tuple[str | None, list[str]]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        # Many PDFs are encrypted only to forbid editing, and open with no password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name} is encrypted. Open it with its password and save a copy without one.")
        if len(reader.pages) > MAX_PAGES:
            raise InputError(f"{name} has over {MAX_PAGES:,} pages. Split it into smaller files.")
        title = one_line(str(reader.metadata.title or ""), 200) if reader.metadata else ""
        return title or None, [page.extract_text() for page in reader.pages]
    except InputError:
        raise
    except Exception:  # A damaged file makes pypdf raise nearly any kind of error.
        raise InputError(f"{name} is a damaged PDF. Download it or export it again.") from None


def _without_margins(pages: list[str]) -> list[str]:
    """Drop page numbers, and all but the first of each running head and foot."""
    page_lines = [tidy(page.replace("\xad\n", "")).split("\n") for page in pages]
    repeats = Counter(line for lines in page_lines for line in {*lines[:1], *lines[-2:]})
    seen: set[str] = set()
    kept = []
    for number, lines in enumerate(page_lines, 1):
        for edge in (0, -1, -1):
            if len(lines) < 2:
                break
            line = lines[edge]
            numbered = _PAGE_NUMBER.fullmatch(line[:30])
            is_running = line in seen and repeats[line] > max(2, len(pages) // 2)
            if is_running or (numbered and abs(int(numbered[1]) - number) <= len(pages) // 5):
                del lines[edge]
        seen.update(lines[:1] + lines[-2:])
        kept.append("\n".join(lines))
    return kept


def _close_sentences(pages: list[str]) -> None:
    """Move the end of a sentence that runs over a page break to the page where it starts."""
    for number in range(len(pages) - 1):
        page, following = pages[number : number + 2]
        if page[-1:].isalnum() and following[:1].islower():
            end = sentence_spans(following)[0][1]
            pages[number : number + 2] = f"{page} {following[:end]}", following[end:].strip()
