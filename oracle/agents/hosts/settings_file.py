"""A host's settings file, which is the user's: change our part, keep the rest, and be able to go back."""

import json
import stat
from collections.abc import Callable
from pathlib import Path

from oracle.agents.calls import Json
from oracle.core.errors import ConfigError
from oracle.files import decode_text, explained_write_errors, read_bytes, write_durably


class SettingsFile:
    """`remove_ours` takes our entries out of the settings, in place."""

    def __init__(self, path: Path, remove_ours: Callable[[Json], None]) -> None:
        # A dotfile is often a link, which must stay one.
        self.path = path.resolve()
        self.backup = self.path.with_name(f"{self.path.name}.before-verifyme")
        self._remove_ours = remove_ours

    def read(self) -> Json:
        return self._parse(read_bytes(self.path) if self.path.exists() else None)

    def add(self, add_ours: Callable[[Json], None]) -> None:
        original = read_bytes(self.path) if self.path.exists() else None
        settings = self._without_ours(original)
        add_ours(settings)
        if original is not None and self._without_ours(original) == self._parse(original):
            self._write(self.backup, original)
        self._write(self.path, _dumped(settings))

    def remove(self) -> bool:
        """False if nothing of ours was there. If nothing else changed, the file is restored byte for byte."""
        present = read_bytes(self.path) if self.path.exists() else None
        settings = self._without_ours(present)
        if settings == self._parse(present):
            return False
        original = read_bytes(self.backup) if self.backup.exists() else None
        with explained_write_errors(self.path):
            if _pruned(settings) != _pruned(self._parse(original)):
                self._write(self.path, _dumped(settings))
            elif original is None:
                self.path.unlink()
            else:
                self._write(self.path, original)
                self.backup.unlink()
        return True

    def _without_ours(self, data: bytes | None) -> Json:
        settings = self._parse(data)
        self._remove_ours(settings)
        return settings

    def _parse(self, data: bytes | None) -> Json:
        import json5

        text = decode_text(data or b"", str(self.path))
        try:
            settings = json5.loads(text) if text.strip() else {}
        except (ValueError, RecursionError) as error:
            raise ConfigError(f"{self.path} is not valid JSON ({error}). Mend it, and try again.") from None
        if not isinstance(settings, dict):
            raise ConfigError(f"{self.path} does not hold a JSON object. Mend it, and try again.")
        return settings

    def _write(self, path: Path, data: bytes) -> None:
        # The file may hold keys.
        write_durably(
            path, data, mode=stat.S_IMODE(self.path.stat().st_mode) if self.path.exists() else 0o600
        )


def section(settings: Json, *keys: str) -> Json:
    """The object under these keys, made if it is missing."""
    for key in keys:
        settings = settings.setdefault(key, {})
        if not isinstance(settings, dict):
            raise ConfigError(f'"{key}" in the host\'s settings is not an object. Mend it, and try again.')
    return settings


def drop(settings: Json, *keys: str) -> None:
    """Remove what is under these keys, and each object that this leaves empty."""
    inner = settings.get(keys[0])
    if len(keys) == 1:
        settings.pop(keys[0], None)
    elif isinstance(inner, dict) and inner:
        drop(inner, *keys[1:])
        if not inner:
            del settings[keys[0]]


def _pruned(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {key: kept for key, inner in value.items() if (kept := _pruned(inner)) not in ({}, [])}


def _dumped(settings: Json) -> bytes:
    return (json.dumps(settings, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
