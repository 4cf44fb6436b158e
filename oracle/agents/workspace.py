"""The project's files and git, read only inside the workspace."""

import os
import subprocess
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from oracle.agents.calls import finished
from oracle.agents.events import ToolCall
from oracle.core.errors import InputError

_NOT_THE_PROJECT = {".git", "node_modules", ".venv", "venv", "__pycache__", ".tox", ".mypy_cache"}
_MOST_FILES = 200_000
_LARGEST_FILE = 2**21


class Workspace:
    """`recorded_root` is where the project was when the agent worked, if it has moved since."""

    def __init__(
        self, root: Path, recorded_root: str, test_command: Sequence[str], test_timeout_seconds: float
    ) -> None:
        if not root.is_dir():
            raise InputError(f"The workspace {root} is not a folder. Name the project's folder.")
        self.root = root.resolve()
        self._roots = [PurePosixPath(name) for name in (self.root.as_posix(), recorded_root) if name]
        self._test_command = test_command
        self._test_timeout_seconds = test_timeout_seconds

    def locate(self, path: str) -> Path | None:
        """Where a path that the agent named is now. None if that is outside, by a link too."""
        named = PurePosixPath(path)
        if path.startswith(("~", "$")) or "\0" in path:
            return None
        named = next((named.relative_to(root) for root in self._roots if named.is_relative_to(root)), named)
        try:
            found = (self.root / named).resolve()
            found.exists()
        except (OSError, RuntimeError, ValueError):
            return None
        return found if found.is_relative_to(self.root) else None

    def find(self, path: str) -> list[Path] | None:
        """The files that a name may mean, as agents shorten paths. None if we cannot know."""
        exact = self.locate(path)
        if exact is None:
            return None
        if exact.exists():
            return [exact]
        if self._by_name is None or _NOT_THE_PROJECT & set(exact.relative_to(self.root).parts):
            return None
        named = [self.locate(file) for file in self._by_name.get(exact.name.casefold(), [])]
        return None if None in named else [file for file in named if file and file.exists()]

    def read(self, file: Path) -> str | None:
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= _LARGEST_FILE:
                data = file.read_bytes()
                return None if b"\0" in data else data.decode(errors="replace")
        return None

    def name_of(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def differs_from_git(self, file: Path) -> bool | None:
        """Whether a tracked file differs from its last commit. None if git does not track it."""
        name = self.name_of(file)
        # Comparing hashes runs none of the filters that a repository's own config could name.
        committed = self._git("rev-parse", "--verify", "--quiet", f"HEAD:./{name}")
        present = (
            self._git("hash-object", "--no-filters", "--", name) if committed and file.is_file() else None
        )
        return committed != present if present else None

    def committed_at(self, file: Path) -> float:
        seconds = self._git("log", "-1", "--no-show-signature", "--format=%ct", "--", self.name_of(file))
        return float(seconds or 0)

    @cached_property
    def rerun(self) -> ToolCall | None:
        """The result of the user's own test command, run at most once."""
        if not self._test_command:
            return None
        # It has no shell and is known to be a test run, whatever its name.
        call = ToolCall("rerun", "rerun", command="pytest")
        try:
            ran = subprocess.run(
                self._test_command,
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=self._test_timeout_seconds,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return finished(call, str(error), running=True)
        return finished(call, ran.stdout.decode(errors="replace"), exit_code=ran.returncode)

    @cached_property
    def _by_name(self) -> dict[str, list[str]] | None:
        index: dict[str, list[str]] = {}
        count = 0
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if name not in _NOT_THE_PROJECT]
            if (count := count + len(files)) > _MOST_FILES:
                return None
            for name in files + folders:
                # "The README" leaves the extension out.
                plain = unicodedata.normalize("NFC", name).casefold()
                for key in {plain, plain.rpartition(".")[0]}:
                    index.setdefault(key, []).append(f"{folder}/{name}")
        return index

    def _git(self, *arguments: str) -> str | None:
        command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
        try:
            ran = subprocess.run(command, cwd=self.root, capture_output=True, timeout=10, check=True)
        except (OSError, subprocess.SubprocessError):
            return None
        return ran.stdout.decode(errors="replace").strip()
