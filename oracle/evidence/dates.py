"""The dates of search results and pages."""

import datetime


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


def iso_date(value: object) -> str | None:
    """The day in a service's date, or None where it is missing or in words such as "2 days ago"."""
    from email.utils import parsedate_to_datetime

    if not isinstance(value, str):
        return None
    try:
        return datetime.date.fromisoformat(value[:10]).isoformat()
    except ValueError:
        try:
            return parsedate_to_datetime(value).date().isoformat()
        except (ValueError, OverflowError):
            return None
