"""The text of a PDF, page by page."""

import io
import logging
import re
import time
from collections import Counter

import pypdf
from pypdf.errors import LimitReachedError
from pypdf.generic import IndirectObject, PdfObject, StreamObject

from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.text import one_line
from oracle.evidence.prose import mend_hyphenation, tidy, unwrap
from oracle.files import SPLIT_IT
from oracle.language.sentences import sentence_spans

MAX_PAGES = 5000
MAX_CHARACTERS = 20_000_000
MAX_UNPACKED_BYTES = 400 * 2**20
# A real file unpacks to a few times its size, and takes seconds a MiB. Each is a start, and a rate by MiB.
UNPACKED_MIB = (16, 30)
CPU_SECONDS = (20, 60)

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


class _TooLarge(BaseException):
    """Not an `Exception`, which pypdf would take for a damaged part, and go on."""


class _Reader(pypdf.PdfReader):
    """pypdf limits each stream, but a small file can hold many, or draw the same one again and again."""

    def __init__(self, data: bytes) -> None:
        mib = len(data) / 2**20
        self._room = min(MAX_UNPACKED_BYTES, (UNPACKED_MIB[0] + UNPACKED_MIB[1] * mib) * 2**20)
        self._deadline = time.thread_time() + CPU_SECONDS[0] + CPU_SECONDS[1] * mib
        self._counted: set[int] = set()
        super().__init__(io.BytesIO(data))

    def get_object(self, indirect_reference: int | IndirectObject) -> PdfObject | None:
        if time.thread_time() > self._deadline:
            raise _TooLarge("takes far too long to read for its size")
        found = super().get_object(indirect_reference)
        if isinstance(found, StreamObject) and id(found) not in self._counted:
            self._counted.add(id(found))
            if found.get("/Subtype") != "/Image":
                self._count(found)
        return found

    def texts(self) -> list[str]:
        # Unpacking is quick beside reading, so all of it comes first.
        for page in self.pages:
            contents = page.get("/Contents") and page["/Contents"]
            for part in contents if isinstance(contents, list) else ():
                part.get_object()
        texts, characters = [], 0
        for page in self.pages:
            texts.append(page.extract_text())
            if (characters := characters + len(texts[-1])) > MAX_CHARACTERS:
                raise _TooLarge(f"is over the limit of {MAX_CHARACTERS:,} characters")
        return texts

    def _count(self, stream: StreamObject) -> None:
        try:
            self._room -= len(stream.get_data())
        except LimitReachedError:
            self._room = -1
        except Exception:  # Whatever needs this stream will meet the damage itself.
            return
        if self._room < 0:
            raise _TooLarge("unpacks to far more than its size")


def _extract(data: bytes, name: str) -> tuple[str | None, list[str]]:
    try:
        reader = _Reader(data)
        # Many PDFs are encrypted only to forbid editing, and open with no password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name} is encrypted. Open it with its password and save a copy without one.")
        if len(reader.pages) > MAX_PAGES:
            raise InputError(f"{name} has over {MAX_PAGES:,} pages. {SPLIT_IT}")
        title = one_line(str(reader.metadata.title or ""), 200) if reader.metadata else ""
        return title or None, reader.texts()
    except InputError:
        raise
    except (_TooLarge, LimitReachedError) as error:
        cause = error if isinstance(error, _TooLarge) else "has a part that is too large to read"
        raise InputError(f"{name} {cause}. Save the pages that you need as a new PDF, or as text.") from None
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
