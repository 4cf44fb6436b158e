"""Structured logs on standard error: a line an event, as text or JSON, with secrets masked."""

import datetime
import errno
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from oracle.core.text import printable
from oracle.redaction import redact

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _Lines(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
            sys.stderr.flush()
        except (OSError, ValueError, TypeError):
            pass  # A full log disk or a closed pipe must not stop the work.

    def format(self, record: logging.LogRecord) -> str:
        fields = {name: _masked(value) for name, value in vars(record).items() if name not in _BUILT_IN}
        if record.exc_info and (failure := disk_failure(record.exc_info[1])):
            fields["reason"] = failure
        elif record.exc_info:
            fields["traceback"] = redact(logging.Formatter().formatException(record.exc_info))
        moment = datetime.datetime.fromtimestamp(record.created, datetime.UTC)
        level, event = record.levelname.lower(), redact(record.getMessage())
        if self._as_json:
            time = moment.isoformat(timespec="milliseconds")
            return json.dumps({"time": time, "level": level, "logger": record.name, "event": event} | fields)
        pairs = "".join(f" {name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
        return printable(f"{moment:%Y-%m-%dT%H:%M:%SZ} {level:<7} {' '.join(event.split())}{pairs}")


def disk_failure(error: BaseException | None) -> str | None:
    """What to say, if a disk that takes no more is behind the error. That needs no traceback."""
    while error:
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if is_full or getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return "The disk is full or failing. Free some space and try again."
        error = error.__cause__ or error.__context__
    return None


def _masked(value: object) -> object:
    return value if isinstance(value, int | float | None) else redact(str(value))


@contextmanager
def logging_to_stderr(level: str, *, as_json: bool = False) -> Iterator[None]:
    """Our own events from `level` up. Libraries, whose chatter quotes requests, only from warnings up."""
    handler = _Lines(as_json)
    root, ours, workflows = (logging.getLogger(name) for name in (None, "oracle", "dbos"))
    # DBOS would add an unmasked handler of its own to a logger that has none.
    workflows.handlers = [logging.NullHandler()]
    workflows.propagate = True
    previous = ours.level
    ours.setLevel(level.upper())
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)
        ours.setLevel(previous)
