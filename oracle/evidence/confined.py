"""Running a format's reader in a process of its own, with limits on its memory and time.

A small PDF or Office file can unpack to gigabytes, or draw for ever, in more ways than can be checked first.
"""

import contextlib
import importlib
import json
import logging
import os
import subprocess
import sys
from dataclasses import asdict, dataclass, field

from oracle.core.errors import InputError

# Each is a start, and a rate for each MiB of the file.
MEMORY_MIB = (500, 4)
CPU_SECONDS = (30, 120)
MAX_CHARACTERS = 20_000_000

_SAVE_LESS = "Save the part that you need as a new file, or as text."


@dataclass(frozen=True, slots=True)
class Reading:
    """`parts` are the text of each page or sheet, by its name. `unread` names what was left out."""

    parts: dict[str, str]
    title: str | None = None
    unread: list[str] = field(default_factory=list)


class UnreadableError(Exception):
    """The message follows the file's name, and ends with the fix."""


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(f"is over the limit of {MAX_CHARACTERS:,} characters. {_SAVE_LESS}")


def read_confined(reader: str, data: bytes, name: str, seconds: float | None = None) -> Reading:
    """`reader` is a module beside this one, with `read(data) -> Reading` and the message `DAMAGED`."""
    mib = len(data) / 2**20
    memory = int((MEMORY_MIB[0] + MEMORY_MIB[1] * mib) * 2**20)
    cpu_seconds = int(CPU_SECONDS[0] + CPU_SECONDS[1] * mib)
    start = f"from {__name__} import _serve; _serve({reader!r}, {memory}, {cpu_seconds})"
    # It gets no keys, and imports nothing from the folder of the files that it reads.
    environment = {key: os.environ[key] for key in ("SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ}
    environment |= {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", start],
            input=data,
            capture_output=True,
            env=environment,
            timeout=seconds or 10 * cpu_seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{name} takes far too long to read for its size. {_SAVE_LESS}") from None
    if done.returncode < 0:
        raise InputError(f"{name} takes far too much time or memory to read for its size. {_SAVE_LESS}")
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"The reader for {name} could not run ({cause}). Install VerifyMe again.")
    answer = json.loads(done.stdout)
    if isinstance(answer, str):
        raise InputError(f"{name} {answer}")
    return Reading(**answer)


def _serve(reader: str, memory: int, cpu_seconds: int) -> None:
    # The libraries tell of each flaw that they mend, and a user can do nothing about those.
    logging.disable()
    module = importlib.import_module(f"{__package__}.{reader}")
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: cpu_seconds, resource.RLIMIT_CORE: 0}
        for kind, limit in limits.items():
            # A lower limit may be in force already.
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(kind, (limit, limit))
    too_large = f"unpacks to far more than its size. {_SAVE_LESS}"
    answer: object
    try:
        answer = asdict(module.read(sys.stdin.buffer.read()))
    except UnreadableError as error:
        answer = str(error)
    except MemoryError:
        answer = too_large
    except Exception as error:  # A damaged file makes a reader raise nearly any kind of error.
        answer = too_large if "memory" in str(error).lower() else module.DAMAGED
    sys.stdout.write(json.dumps(answer))
