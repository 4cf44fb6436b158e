"""Reading an HTTP body that may be endless, slow, or a small file that unpacks into a huge one."""

import math
import time
import zlib
from collections.abc import Callable, Iterable
from typing import Any

from oracle.core.errors import OutageError

ACCEPTED_ENCODING = "gzip"
MAX_ANSWER_BYTES = 32 * 2**20
"""For an RPC server, Moltbook, Telegram and Vouch."""


class OversizeError(OutageError):
    """The server sends more than the limit."""


class SlowAnswerError(OutageError):
    """A read timeout starts again with each byte, so alone it never stops a server that trickles."""


def read_body(chunks: Iterable[bytes], encoding: str, *, max_bytes: int, deadline: float) -> bytes:
    """Unpack raw chunks, never holding more than `max_bytes`. `deadline` is on `time.monotonic`."""
    encoding = encoding.strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
        raise OutageError("The answer is compressed in a way that we did not ask for.")
    unpacker = None if encoding in ("", "identity") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    body, received = bytearray(), 0
    for chunk in chunks:
        received += len(chunk)
        try:
            body += unpacker.decompress(chunk, max_bytes + 1 - len(body)) if unpacker else chunk
        except zlib.error:
            raise OutageError("The answer is damaged.") from None
        if max(received, len(body)) > max_bytes:
            raise OversizeError(f"The answer is over the limit of {max_bytes / 2**20:g} MiB.")
        if time.monotonic() > deadline:
            raise SlowAnswerError("The answer came too slowly.")
    return bytes(body)


def bounded_answers() -> dict[str, list[Callable[[Any], None]]]:
    """The `event_hooks` that make an httpx client raise a `DecodingError` for an oversized answer."""
    import httpx

    def before(request: httpx.Request) -> None:
        request.headers["Accept-Encoding"] = ACCEPTED_ENCODING

    def after(response: httpx.Response) -> None:
        packed = response.stream
        assert isinstance(packed, httpx.SyncByteStream)
        encoding = response.headers.pop("Content-Encoding", "")
        try:
            body = read_body(packed, encoding, max_bytes=MAX_ANSWER_BYTES, deadline=math.inf)
        except OutageError as error:
            raise httpx.DecodingError(str(error)) from None
        packed.close()
        response.stream = httpx.ByteStream(body)

    return {"request": [before], "response": [after]}


def cause_of(error: Exception) -> str:
    """A few words on a failed call. Other errors' own messages may hold the address, and so a key."""
    import httpx

    if isinstance(error, httpx.DecodingError):
        return str(error).replace("The", "the", 1).rstrip(".")
    return type(error).__name__
