"""`[chain]`."""

from datetime import timedelta

from pydantic import Field

from oracle.config.base import ConfigPath, Duration, Section, Url


class ChainSettings(Section):
    rpc_url: Url | None = None
    deployment: ConfigPath | None = None
    poll: Duration = timedelta(seconds=15)
    confirmations: int | None = Field(None, ge=1)
