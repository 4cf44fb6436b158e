"""Reading the user's own files as evidence: text, Markdown, HTML and PDF."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.nesting import IntricateError
from oracle.core.text import without_colour_codes
from oracle.evidence.delimited import delimited_lines
from oracle.evidence.prose import tidy_characters, unwrap
from oracle.files import SPLIT_IT, decode_text, read_bytes

MAX_FILE_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 10 * 2**20
MAX_FOLDER_CHARACTERS = 100_000_000

_MARKDOWN = (".md", ".markdown", ".mdown", ".mdx")
_DELIMITED = (".csv", ".tsv", ".tab")
_HTML = (".html", ".htm", ".xhtml")
# A folder may also hold keys and settings, which must never reach a judge.
_FOLDER_SUFFIXES = (".txt", ".text", ".rst", ".pdf", *_DELIMITED, *_MARKDOWN, *_HTML)
_LOOKS_LIKE_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*-->\s*)?<(?:!doctype html|html)", re.I)
_INLINED_FILE = re.compile(rb";base64,[A-Za-z0-9+/=]{256,}+")
_OTHER_FORMATS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"From: <Saved by", b"bplist00")

log = logging.getLogger(__name__)


def read_documents(path: Path) -> list[Passage]:
    """The text of a file, or of the documents under a folder, where unreadable ones are passed over."""
    if not path.is_dir():
        return _read_file(path)
    files = within_limit(path, map(read_or_pass_over, documents_under(path)))
    passages = [passage for file in files for passage in file]
    if not passages:
        raise InputError(f"The folder {path} has no readable text, Markdown, HTML or PDF file. Add one.")
    return passages


def document_text(source: Path | bytes, name: str = "") -> str:
    """A whole document's text, from a path or from bytes with a name. Pages are an empty line apart."""
    passages = _read_file(source) if isinstance(source, Path) else _read(source, Path(name), name)
    return "\n\n".join(passage.text for passage in passages)


def documents_under(folder: Path) -> list[Path]:
    """The files under `folder` that are named like documents, hidden ones aside, in a steady order."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if is_named_like_a_document(Path(name))]
    return sorted(file for file in found if file.is_file())


def is_named_like_a_document(relative: Path) -> bool:
    is_hidden = any(part.startswith((".", "~$")) for part in relative.parts)
    return not is_hidden and relative.name.lower().endswith(_FOLDER_SUFFIXES)


class JointLimit:
    """Counts the text of many files, until there is too much of it to index."""

    def __init__(self, what: str, fix: str) -> None:
        self._refusal = f"The text in {what} is over the limit of {MAX_FOLDER_CHARACTERS:,} characters. {fix}"
        self._room = MAX_FOLDER_CHARACTERS

    def counted(self, passages: list[Passage]) -> list[Passage]:
        characters = sum(len(passage.text) for passage in passages)
        if characters > self._room:
            raise InputError(self._refusal)
        self._room -= characters
        return passages


def within_limit(folder: Path, files: Iterable[list[Passage]]) -> Iterator[list[Passage]]:
    return map(JointLimit(str(folder), "Name a smaller folder.").counted, files)


def read_or_pass_over(file: Path) -> list[Passage]:
    try:
        return _read_file(file)
    except InputError as error:
        log.warning("Passed over: %s", error)
        return []


def _read_file(path: Path) -> list[Passage]:
    return _read(read_bytes(path, max_bytes=MAX_FILE_BYTES, fix=SPLIT_IT), path, path.resolve().as_uri())


def _read(data: bytes, path: Path, url: str) -> list[Passage]:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB. {SPLIT_IT}")
    if re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", data) or (
        path.suffix.lower() == ".pdf" and b"%PDF-" in data[:1024]
    ):
        from oracle.evidence.pdf import read_pdf

        passages = read_pdf(data, str(path), url)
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


def _read_text(data: bytes, path: Path) -> Passage:
    from oracle.evidence import markup

    if data.startswith(_OTHER_FORMATS):
        raise InputError(f"{path} is a binary or word-processor file. Save it as PDF, HTML or plain text.")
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
        return Passage("\n".join(delimited_lines(tidy_characters(text), str(path))))
    return markup.read_markdown(text) if suffix in _MARKDOWN else Passage(unwrap(text))
