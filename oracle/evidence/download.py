"""Reading an HTTP body that may be endless, slow, or a small file that unpacks into a huge one."""

import datetime
import functools
import ssl
import time
import zlib
from collections.abc import Iterable

from oracle.core.errors import OutageError

ACCEPTED_ENCODING = "gzip"


def read_body(chunks: Iterable[bytes], encoding: str, *, max_bytes: int, deadline: float) -> bytes:
    """Unpack raw chunks, never holding more than `max_bytes`. `deadline` is on `time.monotonic`."""
    encoding = encoding.strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
        raise OutageError("The answer is packed in a way that we did not ask for.")
    unpacker = None if encoding in ("", "identity") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    body, received = bytearray(), 0
    for chunk in chunks:
        received += len(chunk)
        try:
            body += unpacker.decompress(chunk, max_bytes + 1 - len(body)) if unpacker else chunk
        except zlib.error:
            raise OutageError("The answer is damaged.") from None
        if max(received, len(body)) > max_bytes:
            raise OutageError(f"The answer is over the limit of {max_bytes:,} bytes.")
        if time.monotonic() > deadline:
            raise OutageError("The answer came too slowly.")
    return bytes(body)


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
