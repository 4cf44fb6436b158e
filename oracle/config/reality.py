"""`[reality]`."""

import re
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from oracle.config.base import Duration, Section

_NOBODY = "0x" + "0" * 40


def _checksummed(text: str) -> str:
    from eth_utils.address import to_checksum_address

    if not re.fullmatch("0x[0-9a-fA-F]{40}", text := text.strip()):
        raise ValueError("write an address as 0x and 40 hexadecimal digits")
    address: str = to_checksum_address(text)
    if text[2:] not in (address[2:], address[2:].lower(), address[2:].upper()):
        raise ValueError("an address has a mistyped character, as its capitals show. Copy it again")
    return address


_Address = Annotated[str, AfterValidator(_checksummed)]


class RealitySettings(Section):
    """The worker follows questions on reality.eth. It needs `chain.rpc_url` and a key, but no deployment."""

    address: _Address = Field(
        description="This is the contract, of version 3.0 or 3.2, with bonds in the chain's own coin."
    )
    from_block: int | None = Field(
        None,
        ge=0,
        lt=2**63,
        description="Questions are followed from this block on. The default is the block at the first start.",
    )
    arbitrators: tuple[_Address, ...] = Field(
        min_length=1, description="A question with any other arbitrator is left alone."
    )
    askers: tuple[_Address, ...] | None = Field(
        None,
        min_length=1,
        description='Only these accounts\' questions are served. "answer" mode needs the list, and the other '
        "modes serve anyone's without it.",
    )
    mode: Literal["watch", "challenge", "answer"] = Field(
        "watch",
        description='"watch" only alerts, "challenge" outbids wrong answers, and "answer" also goes first.',
    )
    min_timeout: Duration = Field(
        timedelta(hours=12),
        description="No bond goes on a question with a shorter timeout, as a person needs time to step in.",
    )
    max_timeout: Duration = Field(
        timedelta(days=7),
        description="No bond goes on a question with a longer timeout, which would lock it up for as long.",
    )
    min_confidence: int = Field(
        90, ge=0, le=100, description="A bond needs a unanimous panel with at least this confidence."
    )
    max_bond_eth: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        description='No one bond is larger. Only "watch" mode can do without it.',
    )
    max_at_risk_eth: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        description="This caps all bonds that are not yet won back, and lost ones too until a person clears "
        'them. Only "watch" mode can do without it.',
    )
    max_daily_research: int = Field(
        200,
        ge=1,
        description="The panel is asked this often in a day at most, and half as often about questions that "
        "nobody has answered. A question on which we have a bond is always researched.",
    )

    @model_validator(mode="after")
    def _fits_its_mode(self) -> Self:
        if self.min_timeout > self.max_timeout:
            raise ValueError("min_timeout is longer than max_timeout, so lower it or raise that")
        if self.mode == "watch":
            return self
        if self.max_bond_eth is None or self.max_at_risk_eth is None:
            raise ValueError(f'"{self.mode}" mode stakes money, so set both max_bond_eth and max_at_risk_eth')
        if self.mode == "answer" and self.askers is None:
            raise ValueError('"answer" mode needs askers = ["0x…"], or anyone could draw a bond from us')
        if _NOBODY in self.arbitrators:
            raise ValueError("with no arbitrator the richest side wins, so remove the zero address")
        return self
