"""The document to scan, from a file, an address, bytes or a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.text import storable
from oracle.evidence.documents import MAX_FILE_BYTES, document_text
from oracle.files import SPLIT_IT, encoding_of, read_bytes
from oracle.language.sentences import sentences
from oracle.language.words import words

MAX_DOCUMENT_CHARACTERS = 1_000_000

_FETCH_SECONDS = 30
_CONVERTED = (".pdf", ".docx", ".xlsx", ".html", ".htm", ".xhtml", ".csv", ".tsv", ".tab")
_SIGNATURES = ("%pdf-", "pk\x03\x04", "<!doctype html", "<html", "<?xml")


@dataclass(frozen=True, slots=True)
class Document:
    """Places count the code points of `text`. That is the file's own, unless `is_converted`."""

    text: str
    name: str = "The text"
    url: str | None = None
    is_converted: bool = False

    def __post_init__(self) -> None:
        if len(self.text) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(
                f"{self.name} has {len(self.text):,} characters, and the limit for a scan is "
                f"{MAX_DOCUMENT_CHARACTERS:,}. Scan it in parts."
            )
        if not any(map(str.isalnum, self.text)):
            raise InputError(f"{self.name} is empty: it has no words to check. Give a document with text.")
        object.__setattr__(self, "text", storable(self.text))


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def read_file(path: Path) -> Document:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one document, and give its sources with --evidence.")
    data = read_bytes(path, max_bytes=MAX_FILE_BYTES, fix=SPLIT_IT)
    return read_data(data, path.name, path.resolve().as_uri())


def read_data(data: bytes, name: str, url: str | None = None) -> Document:
    if not data.strip():
        return Document("", name)
    # This also refuses what is damaged, encrypted, binary or too large, whatever its format.
    converted = document_text(data, name)
    if name.lower().endswith(_CONVERTED) or not (encoding := encoding_of(data)):
        return Document(converted, name, url, is_converted=True)
    # Line ends stay as they are, or every place after the first would be off.
    own = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    if own[:1024].lstrip().lower().startswith(_SIGNATURES):
        return Document(converted, name, url, is_converted=True)
    return Document(own, name, url)


def fetch(url: str) -> Document:
    """The user typed the address, so it may be a private one. A public page cannot lead to one."""
    from oracle.evidence.markup import declared_encoding, read_article
    from oracle.evidence.pages import PageReader, is_public_address
    from oracle.files import decode_text

    reached: list[str] = []

    def may_connect(address: str) -> bool:
        reached.append(address)
        return is_public_address(address) or not is_public_address(reached[0])

    try:
        address, content_type, data = PageReader(_FETCH_SECONDS, may_connect=may_connect).download(url)
    except OutageError as error:
        raise InputError(
            f"Cannot read {url}. {error} Check the address, or save the page as a file."
        ) from None
    if "html" not in content_type:
        return read_data(data, PurePosixPath(urlsplit(address).path).name or url, address)
    try:
        page = read_article(decode_text(data, url, declared_encoding(data, content_type)))
    except (ValueError, RecursionError):
        raise InputError(f"{url} has markup too intricate to read. Save it as PDF or text.") from None
    return Document(page.text, page.title or url, address, is_converted=True)


def other_than(document: Document, given: Sequence[Passage]) -> tuple[Passage, ...]:
    """The evidence without the document itself, or a copy of it under another name."""
    from oracle.documents.blocks import read_blocks

    own = words(document.text)
    shown = words("\n".join(block.text for block in read_blocks(document.text)))
    # An answer of one sentence may well be its source's very words.
    copies = (own, shown) if len(sentences(document.text[:2000])) > 1 else ()
    others: list[Passage] = []
    for place, group in groupby(given, lambda passage: _file_of(passage.url) or id(passage)):
        parts = list(group)
        is_near = sum(len(part.text) for part in parts) <= 2 * len(document.text)
        is_copy = is_near and words("\n".join(part.text for part in parts)) in copies
        if place != _file_of(document.url) and not is_copy:
            others += parts
    if given and not others:
        raise InputError("A document is never evidence for itself. Give its sources as the evidence.")
    return tuple(others)


def _file_of(url: str | None) -> str:
    return (url or "").partition("#")[0]
