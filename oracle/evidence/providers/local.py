"""Searching what is already on this machine: a list of passages, or a folder of documents."""

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.evidence.documents import documents_under, read_or_pass_over, within_limit
from oracle.evidence.pieces import cut
from oracle.evidence.queries import topic_of
from oracle.evidence.ranking import Index
from oracle.evidence.selection import relevant

_RESULTS = 20

Stamp = tuple[Path, int, int]


class PoolProvider:
    """Searches passages held in memory."""

    host = None

    def __init__(self, passages: Iterable[Passage], name: str = "pool") -> None:
        self.name = name
        self._index = Index([piece for passage in dict.fromkeys(passages) for piece in cut(passage)])

    def search(self, query: str) -> Sequence[Passage]:
        return [match.passage for match in relevant(self._index.search(topic_of(query)))[:_RESULTS]]


class FolderProvider:
    """Searches a folder's documents, and notices those added, changed or removed since the last search."""

    name = "folder"
    host = None

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._files: dict[Stamp, list[Passage]] = {}
        self._pool = PoolProvider(())

    def search(self, query: str) -> Sequence[Passage]:
        with self._lock:
            stamps = self._stamps()
            if stamps != list(self._files):
                known = self._files
                files = (known[stamp] if stamp in known else read_or_pass_over(stamp[0]) for stamp in stamps)
                try:
                    self._files = dict(zip(stamps, within_limit(self._path, files), strict=True))
                except InputError as error:
                    raise OutageError(str(error)) from None
                self._pool = PoolProvider(passage for file in self._files.values() for passage in file)
            pool = self._pool
        return pool.search(query)

    def _stamps(self) -> list[Stamp]:
        try:
            next(self._path.iterdir(), None)
            states = {file: file.stat() for file in documents_under(self._path)}
        except OSError as error:
            raise OutageError(f"Cannot read the folder {self._path}: {error.strerror}. Check it.") from None
        return [(file, state.st_mtime_ns, state.st_size) for file, state in states.items()]
