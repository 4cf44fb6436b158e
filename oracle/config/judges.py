"""`[[judges]]`, `[panel]` and `[extract]`."""

from typing import Literal

from pydantic import Field

from oracle.config.base import Section, Url


class JudgeSettings(Section):
    provider: Literal["openai", "gemini", "anthropic", "local"]
    model: str | None = None
    base_url: Url | None = None
    api_key_env: str | None = None


class PanelSettings(Section):
    timeout_seconds: float = Field(30, gt=0)
    require_quotes: bool = True
    settle_outages: bool = False


class ExtractSettings(Section):
    method: Literal["auto", "local"] = "auto"
