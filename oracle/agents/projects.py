"""An agent has a reputation in each project, wherever inside it its shell stands."""

from contextlib import suppress
from pathlib import Path

from oracle.core.text import storable


def project_of(cwd: str, started_in: str = "") -> str:
    """The repository around `cwd`, or around the folder that the host started in. Else that folder."""
    with suppress(OSError, ValueError, RuntimeError):
        folder = Path(started_in or cwd).resolve()
        return storable(str(next((at for at in (folder, *folder.parents) if (at / ".git").exists()), folder)))
    return storable(cwd)
