"""`[[judges]]`, `[panel]` and `[extract]`."""

import re
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from oracle.config.base import Section, Url

SDK_URL_VARIABLES = {
    "openai": "OPENAI_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class JudgeSettings(Section):
    provider: Literal["openai", "gemini", "anthropic", "local"]
    model: str | None = Field(None, min_length=1)
    base_url: Url | None = None
    api_key_env: str | None = None
    input_usd_per_million: float | None = Field(None, ge=0, allow_inf_nan=False)
    output_usd_per_million: float | None = Field(None, ge=0, allow_inf_nan=False)

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        # Errors show this name, so a key that was pasted here must not get that far.
        looks_like_key = name and len(name) >= 30 and name not in (name.upper(), name.lower())
        if name is not None and (looks_like_key or not re.fullmatch(r"[A-Za-z_]\w*", name)):
            raise ValueError("give the name of a variable, such as OPENAI_API_KEY, and not the key itself")
        return name

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.input_usd_per_million is None) != (self.output_usd_per_million is None):
            raise ValueError("give both input_usd_per_million and output_usd_per_million, or neither")
        if self.provider == "local" and (self.base_url or self.api_key_env):
            raise ValueError(
                'a local judge takes no base_url or api_key_env. For Ollama or vLLM, use provider = "openai"'
            )
        return self


class PanelSettings(Section):
    timeout_seconds: float = Field(30, gt=0, le=86400)
    max_concurrency: int = Field(64, ge=1)
    require_quotes: bool = True
    settle_outages: bool = False


class ExtractSettings(Section):
    method: Literal["auto", "local"] = "auto"
