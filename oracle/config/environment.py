"""The state folder and the secrets, which come from the environment and never from the config."""

import io
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from dotenv import dotenv_values

from oracle.files import explained_write_errors, read_text, state_folder, write_durably
from oracle.redaction import protect


class Environment:
    """Secrets never go in the config. They come from the environment, or else from `.env` in the working
    folder, or else from `.env` beside the config. Each is masked in all output, logs and records.

    - Hosted judges use `OPENAI_API_KEY`, `GEMINI_API_KEY` and `ANTHROPIC_API_KEY`.
    - Searches use `BRAVE_API_KEY`, `TAVILY_API_KEY` and `GOOGLE_FACTCHECK_API_KEY`.
    - Signing uses `VERIFYME_PRIVATE_KEY`, except on the embedded chain, which has its own key.
    - Each other service names its variable in `api_key_env`.
    """

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = dict(variables)

    @classmethod
    def load(cls, *folders: Path) -> "Environment":
        """The process's variables, over those of a `.env` in each folder; a later folder wins."""
        variables: dict[str, str] = {}
        for path in (folder / ".env" for folder in folders):
            if path.is_file():
                values = dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
                variables |= {name: value for name, value in values.items() if value}
        return cls(variables | dict(os.environ))

    def get(self, name: str) -> str | None:
        return self._variables.get(name, "").strip() or None

    def secret(self, name: str) -> str | None:
        """Like `get`, and the value is masked in all output from now on."""
        value = self.get(name)
        return protect(value) if value else None

    def kept_secret(self, file_name: str, make: Callable[[], str]) -> str:
        """The secret in this file of the state folder. The first process to miss it makes it."""
        from filelock import FileLock

        path = self.home / file_name
        if not path.exists():
            with explained_write_errors(path):
                self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
                with FileLock(path.with_suffix(".lock")):
                    if not path.exists():
                        write_durably(path, f"{make()}\n".encode(), mode=0o600)
        return protect(read_text(path).strip())

    @property
    def home(self) -> Path:
        """The state folder."""
        return state_folder(self.get("VERIFYME_HOME"))

    def at_home(self, home: Path) -> "Environment":
        return Environment(self._variables | {"VERIFYME_HOME": str(home.expanduser().absolute())})
