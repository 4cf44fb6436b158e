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
    """One judge. With no entry, the panel is each provider whose key is set, filled up to three with local
    judges. On any chain but a development one, the judges must be listed.
    """

    provider: Literal["openai", "gemini", "anthropic", "local"] = Field(
        description='Chooses the API. "openai" also serves Ollama, llama.cpp and any other server with '
        'OpenAI\'s chat completions. "local" runs a small model inside VerifyMe.'
    )
    model: str | None = Field(
        None,
        min_length=1,
        description="Names the model. The default is the provider's own, or for a local judge the next "
        "default model that the panel lacks. A model that is listed twice gets two ballots.",
    )
    base_url: Url | None = Field(
        None,
        description="Gives another address for the provider. Without it, the judge follows "
        "`OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` or `GOOGLE_GEMINI_BASE_URL`, and sends the "
        "usual key there.",
    )
    api_key_env: str | None = Field(
        None,
        description="Names the variable that holds the key to send to `base_url`. Without it, the "
        "provider's usual key is sent only to the provider, or to a proxy on this machine for "
        "one of the provider's own models.",
    )
    input_usd_per_million: float | None = Field(
        None,
        ge=0,
        allow_inf_nan=False,
        description="Gives the price of a million input tokens, for the cost in reports. Only `gpt-6-luna` "
        "has a built-in price.",
    )
    output_usd_per_million: float | None = Field(
        None,
        ge=0,
        allow_inf_nan=False,
        description="Gives the price of a million output tokens. Set both prices or neither.",
    )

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
    """How the judges are asked, and which of their answers count."""

    timeout_seconds: float = Field(
        30,
        gt=0,
        le=86400,
        description="A hosted judge has this long for a ballot, retries included. Time spent in VerifyMe's "
        "own queue does not count, and local judges have no deadline.",
    )
    max_concurrency: int = Field(
        64,
        ge=1,
        description="At most this many requests are open to one host. Below this ceiling, VerifyMe adapts "
        "to the provider's rate limit.",
    )
    local_models: Literal["default", "small"] = Field(
        "default",
        # An evaluation's journal is named by these settings' repr, and by the judges, which show this one.
        repr=False,
        description='Chooses the models of local judges that name none. "small" downloads 2.3 GB in place of '
        "4.5 GB, and abstains more often.",
    )
    require_quotes: bool = Field(
        True, description="A TRUE or FALSE ballot counts only if it quotes a passage."
    )
    settle_outages: bool = Field(
        False,
        description="Settles UNVERIFIABLE when judges or searches are down. By default nothing is settled, "
        "and the claim waits.",
    )


class ExtractSettings(Section):
    """How claims are found in posts and documents."""

    method: Literal["auto", "local"] = Field(
        "auto",
        description='With "auto", the panel\'s first hosted judge helps to find the claims, if the panel has '
        'one. With "local", the rules work alone.',
    )
