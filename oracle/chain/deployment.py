"""The deployment file, which says where the contracts are."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from eth_utils.address import to_checksum_address

from oracle.core.errors import ConfigError, InputError, NewerFormatError
from oracle.core.nesting import load_object

DEPLOYMENT_FORMAT = 1
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")


@dataclass(frozen=True, slots=True)
class Deployment:
    """Behind Chainlink there is no `committee`. `salt` tells apart deployments at one address."""

    chain_id: int
    consumer: str
    committee: str | None
    forwarder: str | None = None
    workflow_owner: str | None = None
    block_number: int | None = None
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

    def field(key: str, kind: type, *, required: bool = False) -> Any:
        value = fields.get(key)
        if type(value) is not kind and (required or value is not None):
            raise ConfigError(f"{name} has no valid {key}. {advice}")
        return value

    def address(key: str, *, required: bool = False) -> Any:
        value = field(key, str, required=required)
        return None if value is None else parse_address(value, f"In {name}, {key}")

    if (version := field("format", int) or 1) > DEPLOYMENT_FORMAT:
        raise NewerFormatError(name, version, DEPLOYMENT_FORMAT)
    return Deployment(
        chain_id=field("chain_id", int, required=True),
        consumer=address("consumer", required=True),
        committee=address("committee"),
        forwarder=address("forwarder"),
        workflow_owner=address("workflow_owner"),
        block_number=field("block_number", int),
        tx_hash=field("tx_hash", str),
        salt=field("salt", str),
    )
