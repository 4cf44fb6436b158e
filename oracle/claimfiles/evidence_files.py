"""The files that a claim file's rows name as their evidence."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.text import one_line, printable
from oracle.evidence.documents import JointLimit, is_named_like_a_document, read_documents


@dataclass(frozen=True, slots=True, eq=False)
class EvidenceFile:
    """Held once, however many rows name it."""

    passages: tuple[Passage, ...]


class EvidenceFiles:
    """A claim file may come from a stranger, so it can name only documents under its own folder."""

    def __init__(self, claim_file: Path) -> None:
        self._folder = Path(os.path.realpath(claim_file.parent))
        self._limit = JointLimit(f"the files that {claim_file} names", "Split the claim file.")
        self._read: dict[Path, EvidenceFile | str] = {}

    def read(self, name: str, details: dict[str, str]) -> EvidenceFile:
        """`details` are the url, title or date that the row gives the file."""
        path = self._find(name)
        if path not in self._read:
            try:
                self._read[path] = EvidenceFile(tuple(self._limit.counted(read_documents(path))))
            except InputError as error:
                self._read[path] = str(error)
        if isinstance(file := self._read[path], str):
            raise InputError(file)
        if not details:
            return file
        return EvidenceFile(tuple(replace(passage, **details) for passage in file.passages))

    def _find(self, name: str) -> Path:
        shown = printable(one_line(name, 200))
        try:
            path = Path(os.path.realpath(self._folder / name.strip().replace("\\", "/")))
            is_file = path.is_file()
        except (OSError, ValueError):
            raise InputError(f'The evidence path "{shown}" cannot be opened. Check it.') from None
        if not path.is_relative_to(self._folder):
            raise InputError(f'The evidence "{shown}" is outside {self._folder}. Copy it into that folder.')
        if not is_file:
            raise InputError(f'There is no file "{shown}" in {self._folder}. Check the path.')
        if not is_named_like_a_document(path.relative_to(self._folder)):
            raise InputError(
                f'The evidence "{shown}" is hidden, or not named like a document, so it may hold keys. '
                "Give a text, Markdown, HTML, PDF, Word, CSV or Excel file."
            )
        return path
