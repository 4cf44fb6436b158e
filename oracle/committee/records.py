"""Getting the records to audit: from a file, from an address, or from where operators publish theirs."""

from dataclasses import dataclass
from pathlib import Path

from oracle.chain.committee import Committee
from oracle.core.errors import InputError, OutageError
from oracle.core.settlement import Settlement
from oracle.files import read_bytes
from oracle.redaction import host_of

MAX_RECORD_BYTES = 16 * 2**20
_TIMEOUT_SECONDS = 20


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


def download(url: str, *, private: bool, what: str = "record") -> bytes:
    """The body, byte for byte, over the page reader's connections, which check every address."""
    from oracle.evidence.pages import PageReader, is_public_address

    may_connect = (lambda address: True) if private else is_public_address
    try:
        place = host_of(url)
    except ValueError:
        raise InputError(f"The {what}'s address is not a valid URL. Correct it.") from None
    try:
        return PageReader(_TIMEOUT_SECONDS, MAX_RECORD_BYTES, may_connect=may_connect).download(url)[2]
    except OutageError as error:
        raise OutageError(f"The {what} at {place} could not be fetched. {error}") from None
