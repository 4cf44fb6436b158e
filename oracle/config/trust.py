"""`[trust]` and `[trust.vouch]`."""

from datetime import timedelta
from typing import Annotated, Self

from pydantic import Field, model_validator

from oracle.config.base import Duration, Section, Url

Points = Annotated[int, Field(ge=0, le=1000)]
Percent = Annotated[int, Field(ge=0, le=100)]


class VouchSettings(Section):
    base_url: Url | None = None
    agent_name: str = Field("verifyme", min_length=1)
    auto_register: bool = False
    log_outcomes: bool = False
    counterparty: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    timeout_seconds: float = Field(5, gt=0)

    @model_validator(mode="after")
    def _outcomes_have_a_counterparty(self) -> Self:
        if self.log_outcomes and not self.counterparty:
            raise ValueError("log_outcomes needs counterparty, the hex key of whom the agent works for")
        return self


class TrustSettings(Section):
    min_score: Points = 0
    tools: dict[str, Points] = Field(default_factory=dict)
    allowlist: tuple[str, ...] = ()
    warning_threshold: Percent = 70
    block_threshold: Percent = 30
    fail_closed: bool = False
    cache_lifetime: Duration = timedelta(seconds=60)
    vouch: VouchSettings | None = None
