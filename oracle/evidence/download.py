"""What the search providers and the page reader share: certificates and dates."""

import datetime
import functools
import ssl


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Shared, as loading the certificates takes longer than most requests."""
    import httpx

    return httpx.create_ssl_context()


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
