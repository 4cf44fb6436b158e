"""`[feed]`, `[telegram]` and `[worker]`."""

from datetime import timedelta
from typing import Literal, Self

from pydantic import Field, model_validator

from oracle.config.base import ConfigPath, Duration, Section, Url

DEFAULT_EVERY = timedelta(minutes=30)


class FeedSettings(Section):
    """Where a default is None, the provider has its own."""

    provider: Literal["moltbook", "file"] = "moltbook"
    base_url: Url = "https://www.moltbook.com/api/v1"
    api_key_env: str = "MOLTBOOK_API_KEY"
    submolt: str = Field("verify-me-test", min_length=1)
    timeout_seconds: float = Field(20, gt=0)
    path: ConfigPath | None = None
    replies: ConfigPath | None = None
    agent_name: str | None = None
    every: Duration = Field(DEFAULT_EVERY, gt=timedelta(0))
    max_claims_per_run: int = Field(1, ge=1)
    max_age: Duration | None = None
    comment_interval: Duration | None = None
    comments_per_day: int | None = Field(None, ge=1)
    max_failed_challenges: int = Field(5, ge=1, le=8)
    explain_no_claim: Literal["always", "when_addressed", "never"] = "always"
    explanations_per_day: int = Field(10, ge=0)
    links: bool = True

    @model_validator(mode="after")
    def _fits_its_provider(self) -> Self:
        if self.provider == "file" and self.path is None:
            raise ValueError('a file feed needs path = "…", a JSON Lines file of posts')
        if self.provider != "file" and (self.path or self.replies):
            raise ValueError('path and replies belong to a file feed; add provider = "file"')
        if self.path and self.replies and self.path.resolve() == self.replies.resolve():
            raise ValueError("replies is the file of posts; name another file")
        return self


class TelegramSettings(Section):
    chat_id: str | int
    base_url: Url = "https://api.telegram.org"
    api_key_env: str = "TELEGRAM_BOT_TOKEN"
    timeout_seconds: float = Field(10, gt=0)
    report_idle_runs: bool = True


class WorkerSettings(Section):
    concurrency: int | None = Field(None, ge=1, le=512)
    max_attempts: int = Field(3, ge=1)
    daily_tokens: int = Field(10_000_000, ge=0)
    low_balance_eth: float = Field(0.02, ge=0)
    public_url: Url | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
