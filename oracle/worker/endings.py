"""How a turn at an item can end, and what each failure means."""

import logging
from typing import Literal, TypedDict

from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.core.record import Record
from oracle.core.text import one_line, storable
from oracle.feeds.base import PostClosedError
from oracle.logs import disk_failure
from oracle.redaction import redact

log = logging.getLogger(__name__)


class Ending(TypedDict):
    """How a turn ended. An `outage` or a `setup` fault spends no attempt; a `failure` spends one.

    An item is `unservable` if a service that works for others keeps failing on it, and is then parked.
    """

    kind: Literal[
        "settled",
        "no_claim",
        "skipped",
        "pending",
        "held",
        "rejected",
        "parked",
        "outage",
        "setup",
        "failure",
        "unservable",
    ]
    reason: str | None


def ending_of(error: Exception) -> Ending:
    """The one place that decides what a failure means."""
    if isinstance(error, PostClosedError):
        return Ending(kind="skipped", reason=str(error))
    reason = describe(error)
    if isinstance(error, OutageError) or disk_failure(error):
        return Ending(kind="outage", reason=reason)
    return Ending(kind="setup" if isinstance(error, ConfigError) else "failure", reason=reason)


def describe(error: Exception) -> str:
    """One line without secrets. A bug also goes to the log in full."""
    if not isinstance(error, VerifyMeError):
        if failure := disk_failure(error):
            return failure
        log.error("unexpected error", exc_info=error)
    text = str(error) if isinstance(error, VerifyMeError) else f"{type(error).__name__}: {error}"
    return one_line(storable(redact(text)), 500)


def what_was_down(record: Record | None) -> str:
    down = [(ballot.judge, ballot.error) for ballot in record.ballots if ballot.down] if record else []
    if record and record.evidence.every_search_failed:
        down = [(search.provider, search.error) for search in record.evidence.searches]
    names_by_error: dict[str, list[str]] = {}
    for name, error in dict.fromkeys(down):
        names_by_error.setdefault(str(error).rstrip("."), []).append(name)
    causes = (f"{', '.join(names)}: {error}." for error, names in names_by_error.items())
    return one_line(" ".join(["Judges or searches were down.", *causes]), 500)
