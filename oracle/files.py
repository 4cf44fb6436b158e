"""Reading files as people save them, and writing files that survive a crash."""

import codecs
import errno
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from oracle.core.errors import ConfigError, InputError, OutageError

MAX_SETTINGS_BYTES = 2**20
"""For the config, `.env`, keys and other small files."""
SPLIT_IT = "Split it into smaller files."

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL_CODES = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


def read_bytes(
    path: Path, *, max_bytes: int | None = MAX_SETTINGS_BYTES, fix: str = "Check that it is the right file."
) -> bytes:
    """`fix` says what to do about a file that is too large. Only files that we write have no limit."""
    try:
        with path.open("rb") as file:
            data = file.read() if max_bytes is None else read_at_most(file, max_bytes)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file that you may read.") from None
    if max_bytes is not None and len(data) > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes / 2**20:g} MiB. {fix}")
    return data


def read_at_most(file: BinaryIO, max_bytes: int) -> bytes:
    """Stops a little past `max_bytes`. One call of `read` would set that much aside for any file."""
    whole = io.BytesIO()
    while whole.tell() <= max_bytes and (chunk := file.read(2**18)):
        whole.write(chunk)
    return whole.getvalue()


def read_text(path: Path, *, max_bytes: int | None = MAX_SETTINGS_BYTES) -> str:
    return decode_text(read_bytes(path, max_bytes=max_bytes), str(path))


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, with line ends as `\\n`. Binary data is refused."""
    refusal = InputError(f"{name} is binary, or text in an unknown encoding. Save it as UTF-8 text.")
    try:
        text = data.decode(_encoding(data)).removesuffix("\x1a")
    except UnicodeDecodeError:
        raise refusal from None
    # Exports leave the odd NUL or control code in text; binary data is full of them.
    if len(_CONTROL_CODES.findall(text, 0, 4096)) * 50 > min(max(len(text), 50), 4096):
        raise refusal
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "")


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if high.count(0) > len(high) // 2 and low.count(0) <= len(low) // 10:
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        # Windows-1252 accepts nearly anything, but real Western text is mostly ASCII.
        return "cp1252" if sum(byte > 127 for byte in head) <= len(head) // 4 else "utf-8"
    return "utf-8"


@contextmanager
def explained_write_errors(path: Path) -> Iterator[None]:
    """Turn a full disk or a forbidden folder into an error that says what to do."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise OutageError(
                f"The disk is full: cannot write {path}. Free some space and try again."
            ) from None
        raise ConfigError(
            f"Cannot write {path}: {error.strerror}. Choose a place that you may write to."
        ) from None


def write_durably(path: Path, data: bytes, *, mode: int = 0o644) -> None:
    with replacing(path, mode=mode) as file:
        file.write(data)


@contextmanager
def replacing(path: Path, *, mode: int = 0o644) -> Iterator[BinaryIO]:
    """Replace `path` in one step, on disk when this ends. A failure leaves the old file as it was."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    with explained_write_errors(path):
        _make_folder(path.parent)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(path.parent)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and needs no such step.
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
