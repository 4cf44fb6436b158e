"""Getting the records to audit: from a file, from an address, or from where operators publish theirs."""

import time
from dataclasses import dataclass
from pathlib import Path

from oracle.chain.committee import Committee
from oracle.core.errors import InputError, OutageError
from oracle.core.settlement import Settlement
from oracle.files import read_bytes
from oracle.redaction import host_of

MAX_RECORD_BYTES = 16 * 2**20
_TIMEOUT_SECONDS = 20
_MAX_REDIRECTS = 5


@dataclass(frozen=True, slots=True)
class RecordFile:
    """`source` says where the bytes came from, for people to read."""

    data: bytes
    source: str


def named_record(place: str | Path) -> RecordFile:
    """The file or URL that the user named, who may point us at a private address."""
    if isinstance(place, str) and place.lower().startswith(("http://", "https://")):
        return RecordFile(download(place, private=True), place)
    return RecordFile(read_bytes(Path(place).expanduser(), max_bytes=MAX_RECORD_BYTES), str(place))


def published_records(committee: Committee, settlement: Settlement) -> tuple[list[RecordFile], list[str]]:
    """The records of the votes that made a round, and why any are missing. Raises if there is none."""
    found, missing, any_published = [], [], False
    for vote in settlement.votes:
        if not (base := committee.contract.read("recordsUrl", vote.operator)):
            missing.append(f"{vote.operator} has published no records URL.")
            continue
        any_published, url = True, f"{base.rstrip('/')}/{vote.record_hash}"
        try:
            found.append(RecordFile(download(url, private=False), url))
        except (OutageError, InputError) as error:
            missing.append(f"{vote.operator}: {error}")
    if not found:
        kind = OutageError if any_published else InputError
        raise kind(f"There is no record to audit. {' '.join(missing)} Give one with --record FILE or URL.")
    return found, missing


def download(url: str, *, private: bool) -> bytes:
    """The body, byte for byte, over the page reader's connections, which check every address."""
    import httpcore
    import httpx

    from oracle.evidence import pages
    from oracle.evidence.download import read_body, tls_context

    reader = pages.PageReader(may_connect=(lambda address: True) if private else pages.is_public_address)
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    try:
        address = httpx.URL(url)
        with httpcore.ConnectionPool(tls_context(), network_backend=pages._Checked(reader, deadline)) as pool:
            for _ in range(_MAX_REDIRECTS + 1):
                if address.scheme not in ("http", "https") or address.userinfo:
                    raise InputError("The record's address is not a plain http or https URL. Correct it.")
                headers = {"User-Agent": reader.user_agent, "Accept": "application/json"}
                with pool.stream("GET", str(address), headers=list(headers.items())) as response:
                    answer = httpx.Headers(response.headers)
                    if response.status == 200:
                        body, encoding = response.iter_stream(), answer.get("Content-Encoding", "")
                        return read_body(body, encoding, max_bytes=MAX_RECORD_BYTES, deadline=deadline)
                    if response.status // 100 != 3 or "Location" not in answer:
                        raise OutageError(f"It answered HTTP {response.status}.")
                    address = address.join(answer["Location"])
            raise OutageError("It redirects too often.")
    except (httpx.InvalidURL, ValueError):
        raise InputError("The record's address is not a valid URL. Correct it.") from None
    except (OutageError, *pages._FAILURES) as error:
        cause = str(error) if isinstance(error, OutageError) else f"It failed with {type(error).__name__}."
        raise OutageError(f"The record at {host_of(url)} could not be fetched. {cause}") from None
