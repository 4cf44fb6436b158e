"""The Bluesky session, kept in a file between runs. An account may log in only 300 times a day."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from oracle.core.errors import NewerFormatError
from oracle.core.nesting import load_object
from oracle.files import explained_write_errors, read_bytes, write_durably
from oracle.redaction import protect

SESSION_FORMAT = 1
RETRY_PASSWORD_MINUTES = 15


@dataclass(frozen=True, slots=True)
class Session:
    did: str
    handle: str
    access: str = field(repr=False)
    refresh: str = field(repr=False)

    def __post_init__(self) -> None:
        protect(self.access)
        protect(self.refresh)


class SessionFile:
    """What it holds for another server or handle is ignored, so that no token goes to the wrong place."""

    def __init__(self, path: Path, base_url: str, handle: str) -> None:
        self._path = path
        self._login = f"{handle} at {base_url.rstrip('/')}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A renewal spends the refresh token, so threads and processes take turns."""
        with explained_write_errors(self._path):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock")):
                yield

    def session(self) -> Session | None:
        try:
            return Session(**self._read()["session"])
        except (KeyError, TypeError):
            return None

    def keep(self, session: Session) -> None:
        self._write(session=asdict(session))

    def note_refusal(self, password: str) -> None:
        self._write(refused=_fingerprint(password))

    def was_just_refused(self, password: str) -> bool:
        if self._read().get("refused") != _fingerprint(password):
            return False
        return abs(time.time() - self._path.stat().st_mtime) < RETRY_PASSWORD_MINUTES * 60

    def _read(self) -> dict[str, Any]:
        fields = load_object(read_bytes(self._path)) if self._path.exists() else {}
        if isinstance(format := fields.get("format"), int) and format > SESSION_FORMAT:
            raise NewerFormatError(str(self._path), format, SESSION_FORMAT)
        return fields if fields.get("login") == self._login else {}

    def _write(self, **fields: object) -> None:
        text = json.dumps({"format": SESSION_FORMAT, "login": self._login, **fields})
        write_durably(self._path, text.encode(), mode=0o600)


def _fingerprint(password: str) -> str:
    """Enough to tell that the password was changed, and too little to test guesses with."""
    return hashlib.sha256(password.encode()).hexdigest()[:4]
