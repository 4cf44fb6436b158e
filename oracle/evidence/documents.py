"""Reading the user's own files as evidence: text, Markdown, HTML, PDF, Word, Excel, CSV and TSV."""

import io
import logging
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.nesting import IntricateError
from oracle.core.text import printable, without_colour_codes
from oracle.evidence.confined import read_confined
from oracle.evidence.delimited import delimited_lines
from oracle.evidence.prose import tidy_characters, unwrap, with_boxes_spelt
from oracle.files import SPLIT_IT, decode_text, read_bytes

MAX_FILE_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 10 * 2**20
MAX_FOLDER_CHARACTERS = 100_000_000

_MARKDOWN = (".md", ".markdown", ".mdown", ".mdx")
_DELIMITED = (".csv", ".tsv", ".tab")
_HTML = (".html", ".htm", ".xhtml")
_OFFICE = (".docx", ".docm", ".xlsx", ".xlsm")
# A folder may also hold keys and settings, which must never reach a judge.
_FOLDER_SUFFIXES = (".txt", ".text", ".rst", ".pdf", *_OFFICE, *_DELIMITED, *_MARKDOWN, *_HTML)
_UNREAD_SUFFIXES = re.compile(r"(?i)\.(?:doc|xlsb?|pptx?|od[tsp]|rtf|epub|pages|numbers|eml|msg|mht(?:ml)?)$")
_LOOKS_LIKE_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*-->\s*)?<(?:!doctype html|html)", re.I)
_INLINED_FILE = re.compile(rb";base64,[A-Za-z0-9+/=]{256,}+")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = (_ZIP, _OLD_OFFICE, b"{\\rtf", b"From: <Saved by", b"bplist00")
_SAVE_AS = "Save it as PDF, .docx, .xlsx, HTML or plain text."
_PART_NAMES = {"pdf": "page", "workbook": "sheet"}
_WIDE_CHARACTER = re.compile("[\U00010000-\U0010ffff]")

log = logging.getLogger(__name__)


class JointLimit:
    """Counts the text of many files, until there is too much of it to index."""

    def __init__(self, what: str, fix: str) -> None:
        self._refusal = f"The text in {what} is over the limit of {MAX_FOLDER_CHARACTERS:,} characters. {fix}"
        self._room = MAX_FOLDER_CHARACTERS

    def counted(self, passages: list[Passage]) -> list[Passage]:
        characters = sum(_weight(passage.text) for passage in passages)
        if characters > self._room:
            raise InputError(self._refusal)
        self._room -= characters
        return passages


def _weight(text: str) -> int:
    """Other scripts take more memory, and one emoji makes Python hold a text at four bytes a character."""
    if text.isascii():
        return len(text)
    return max(len(text.encode()), 2 * len(text) if _WIDE_CHARACTER.search(text) else 0)


class EvidenceReader:
    """Reads the paths given for one check. They share one limit, and a file named twice is read once."""

    def __init__(self) -> None:
        self._limit = JointLimit("the evidence", "Name fewer files, or a smaller folder.")
        self._seen: set[str] = set()

    def read(self, path: Path) -> list[Passage]:
        """The text of a file, or of the documents under a folder, where unreadable ones are passed over."""
        is_folder = path.is_dir()
        files = documents_under(path, name_the_rest=True) if is_folder else [path]
        passages, repeats = [], False
        for file in files:
            if (real := os.path.realpath(file)) in self._seen:
                repeats = True
            elif found := read_or_pass_over(file) if is_folder else _read_file(file):
                self._seen.add(real)
                passages += self._limit.counted(found)
        if not passages and not repeats:
            raise InputError(f"The folder {path} has no readable document. Add a text, PDF or Office file.")
        return passages


def read_documents(*paths: Path) -> list[Passage]:
    reader = EvidenceReader()
    return [passage for path in paths for passage in reader.read(path)]


def document_text(source: Path | bytes, name: str = "") -> str:
    """A whole document's text, from a path or from bytes with a name. Pages are an empty line apart."""
    passages = _read_file(source) if isinstance(source, Path) else _read(source, Path(name), name)
    return "\n\n".join(passage.text for passage in passages)


def documents_under(folder: Path, *, name_the_rest: bool = False) -> list[Path]:
    """The files under `folder` that are named like documents, hidden ones aside, in a steady order."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if is_named_like_a_document(Path(name))]
        for name in filter(_UNREAD_SUFFIXES.search, names if name_the_rest else ()):
            log.warning("Passed over: %s is in a format that is not read. %s", Path(parent, name), _SAVE_AS)
    return sorted(file for file in found if file.is_file())


def is_named_like_a_document(relative: Path) -> bool:
    is_hidden = any(part.startswith((".", "~$")) for part in relative.parts)
    return not is_hidden and relative.name.lower().endswith(_FOLDER_SUFFIXES)


def within_limit(folder: Path, files: Iterable[list[Passage]]) -> Iterator[list[Passage]]:
    return map(JointLimit(str(folder), "Name a smaller folder.").counted, files)


def read_or_pass_over(file: Path) -> list[Passage]:
    try:
        return _read_file(file)
    except InputError as error:
        log.warning("Passed over: %s", error)
        return []


def is_pdf(data: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", data))


def _read_file(path: Path) -> list[Passage]:
    return _read(read_bytes(path, max_bytes=MAX_FILE_BYTES, fix=SPLIT_IT), path, path.resolve().as_uri())


def _read(data: bytes, path: Path, url: str) -> list[Passage]:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB. {SPLIT_IT}")
    if reader := _reader_for(data, path):
        passages = _read_parts(reader, data, path, url)
    else:
        try:
            passages = [_read_text(data, path)]
        except IntricateError as error:
            raise InputError(f"{path} is {error}. Split it, or save it as plain text.") from None
        except (ValueError, RecursionError):
            raise InputError(f"{path} has markup too intricate to read. Save it as PDF or text.") from None
    if not any(character.isalnum() for passage in passages for character in passage.text):
        raise InputError(f"{path} is empty: it has no text to read. Name a file that holds the evidence.")
    return [
        replace(passage, url=passage.url or url, title=passage.title or path.name) for passage in passages
    ]


def _reader_for(data: bytes, path: Path) -> str | None:
    """The module that reads the format, by the content and not the name. None for the text formats."""
    if is_pdf(data) or (path.suffix.lower() == ".pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(f"{path} is encrypted. Open it with its password and save a copy without one.")
    if data.startswith(_ZIP):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                folders = {name.partition("/")[0] for name in archive.namelist()}
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise InputError(f"{path} is damaged or cut short. {_SAVE_AS}") from None
        if folders & {"word", "xl"}:
            return "word" if "word" in folders else "workbook"
    if data.startswith(_OTHER_FORMATS):
        raise InputError(
            f"{path} is a binary or word-processor file in a format that is not read. {_SAVE_AS}"
        )
    return None


def _read_parts(reader: str, data: bytes, path: Path, url: str) -> list[Passage]:
    """A passage for each page or sheet that has text, named in the URL's fragment."""
    reading = read_confined(reader, data, str(path))
    if reading.unread:
        log.warning("Not read in %s: %s.", path, printable("; ".join(reading.unread)))
    return [
        Passage(text, f"{url}#{_PART_NAMES[reader]}={quote(part)}" if part else url, reading.title)
        for part, text in reading.parts.items()
        if text
    ]


def _read_text(data: bytes, path: Path) -> Passage:
    from oracle.evidence import markup

    # A saved page or an exported document may carry its pictures, which are most of its size.
    data = _INLINED_FILE.sub(b";base64,", data)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MiB of text. {SPLIT_IT}")
    suffix = path.suffix.lower()
    if suffix in _HTML:
        return markup.read_html(decode_text(data, str(path), markup.declared_encoding(data)))
    text = without_colour_codes(decode_text(data, str(path)))
    if _LOOKS_LIKE_HTML.match(text):
        return markup.read_html(text)
    if suffix in _DELIMITED:
        return Passage(_table_text(text, path))
    return markup.read_markdown(text) if suffix in _MARKDOWN else Passage(with_boxes_spelt(unwrap(text)))


def _table_text(text: str, path: Path) -> str:
    written = io.StringIO()
    for line in delimited_lines(tidy_characters(text), str(path)):
        written.write(f"{line}\n")
        if written.tell() > MAX_FOLDER_CHARACTERS:
            raise InputError(
                f"With its column names, {path} is over the limit of {MAX_FOLDER_CHARACTERS:,} characters. "
                + SPLIT_IT
            )
    return written.getvalue().rstrip("\n")
