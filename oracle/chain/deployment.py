"""The deployment file, which says where the contracts are."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from eth_utils.address import to_checksum_address
from pydantic import StrictInt, TypeAdapter, ValidationError

from oracle.core.errors import ConfigError, InputError, NewerFormatError
from oracle.core.nesting import load_object

DEPLOYMENT_FORMAT = 1
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")


@dataclass(frozen=True, slots=True)
class Deployment:
    """Behind Chainlink there is no `committee`. `salt` tells apart deployments at one address."""

    chain_id: StrictInt
    consumer: str
    committee: str | None
    forwarder: str | None = None
    workflow_owner: str | None = None
    block_number: StrictInt | None = None
    tx_hash: str | None = None
    salt: str | None = None

    def as_json(self) -> dict[str, Any]:
        known = {name: value for name, value in asdict(self).items() if value is not None}
        return {"format": DEPLOYMENT_FORMAT, **known, "committee": self.committee}


def parse_address(text: str, what: str) -> str:
    """Give the checksummed form. A wrong value is not repeated, as it may be a key in the wrong place."""
    text = text.strip()
    if not _ADDRESS.fullmatch(text) or not int(text, 16):
        raise InputError(f"{what} is not an address. Write 0x and 40 hexadecimal digits, not all zero.")
    address, digits = to_checksum_address(text), text[2:]
    if text != address and digits not in (digits.lower(), digits.upper()):
        raise InputError(f"{what} {text} fails its checksum, so it has a typo. Copy the address again.")
    return address


def parse_deployment(text: str, name: str) -> Deployment:
    advice = "Use the file that `verifyme deploy` wrote."
    if not (fields := load_object(text)):
        raise ConfigError(f"{name} is not a JSON object. {advice}")
    if isinstance(version := fields.get("format"), int) and version > DEPLOYMENT_FORMAT:
        raise NewerFormatError(name, version, DEPLOYMENT_FORMAT)
    for key in ("consumer", "committee", "forwarder", "workflow_owner"):
        if isinstance(fields.get(key), str):
            fields[key] = parse_address(fields[key], f"In {name}, {key}")
    if not isinstance(version, int | None):
        raise ConfigError(f"{name} has no valid format. {advice}")
    try:
        return TypeAdapter(Deployment).validate_python({"committee": None, **fields})
    except ValidationError as error:
        raise ConfigError(f"{name} has no valid {error.errors()[0]['loc'][0]}. {advice}") from None
