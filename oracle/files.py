"""Reading files as people save them, and writing files that survive a crash."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from oracle.core.errors import ConfigError, InputError, OutageError
from oracle.core.text import printable

MAX_SETTINGS_BYTES = 2**20
"""For the config, `.env`, keys and other small files."""
SPLIT_IT = "Split it into smaller files."

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def state_folder(chosen: str | None) -> Path:
    if chosen:
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("verifyme", False)


def read_bytes(
    path: Path, *, max_bytes: int | None = MAX_SETTINGS_BYTES, fix: str = "Check that it is the right file."
) -> bytes:
    """`fix` says what to do about a file that is too large. Only files that we write have no limit."""
    with explained_read_errors(path), path.open("rb") as file:
        data = file.read() if max_bytes is None else read_at_most(file, max_bytes)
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


def decode_text(data: bytes, name: str, encoding: str | None = None, *, fix: str = "save it as UTF-8") -> str:
    """The text, with line ends as `\\n`. With no `encoding` named, it is Unicode or else Windows-1252."""
    if not encoding:
        if (encoding := encoding_of(data)) is None:
            raise InputError(f"{name} is binary, or text in an unknown encoding. If it is text, {fix}.")
        if encoding == "cp1252":
            import logging

            message = "%s is not Unicode, so Windows-1252 was assumed. If that is wrong, %s."
            logging.getLogger(__name__).warning(message, printable(name), fix)
    try:
        text = data.decode(encoding).removeprefix("\ufeff").removesuffix("\x1a")
    except LookupError:
        raise InputError(f'"{encoding}" is not an encoding. Name one such as utf-8 or cp1250.') from None
    except UnicodeError as error:
        raise InputError(f"{name} is not {encoding} text: {error}. To read it, {fix}.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "")


def encoding_of(data: bytes) -> str | None:
    """A form of Unicode, or Windows-1252. None for binary data."""
    # chardet takes these codes for signs of a binary file or of UTF-16, but saved logs and exports have them.
    strays = b"\x1b\x1a" + (b"\0" if data.count(0) * 10 < len(data) else b"")
    sample = data.translate(bytes.maketrans(strays, b" " * len(strays)))
    # chardet takes 130 ms to start, which every hook and command would pay to read its config.
    if sample.isascii() and b"\0" not in sample:
        return "ascii"
    import chardet

    return chardet.detect(
        sample,
        max_bytes=len(data),
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]


@contextmanager
def explained_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file that you may read.") from None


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
