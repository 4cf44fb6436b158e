"""`[chain]`."""

from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, Field

from oracle.config.base import ConfigPath, Duration, Section, Url


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


class ChainSettings(Section):
    rpc_url: Annotated[tuple[Url, ...], BeforeValidator(_as_list), Field(min_length=1)] | None = None
    """One URL or several, in order of preference. None is the embedded chain."""
    deployment: ConfigPath | None = None
    keystore: ConfigPath | None = None
    explorer_url: Url | None = None
    poll: Duration = timedelta(seconds=15)
    min_request_fee_eth: float = Field(0, ge=0, allow_inf_nan=False)
    """A worker passes over requests that earn less, unless an operator made them."""
    max_daily_unpaid_eth: float = Field(0.01, ge=0, allow_inf_nan=False)
    """For requests that do not earn their gas. With a `min_request_fee_eth` there is no such allowance."""
    confirmations: int | None = Field(None, ge=1)
    max_fee_gwei: float = Field(200, gt=0, allow_inf_nan=False)
    max_daily_fees_eth: float | None = Field(None, ge=0, allow_inf_nan=False)
    rpc_timeout: Duration = Field(timedelta(seconds=10), gt=timedelta(0))
    replace_after: Duration | None = Field(None, gt=timedelta(0))
    confirm_timeout: Duration = timedelta(minutes=5)
