"""`[[search]]` and `[evidence]`."""

import re
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from oracle.config.base import ConfigPath, Duration, Section, Url


def _domain(text: str) -> str:
    """Take a domain as people paste it: with a scheme, "www.", "*." or a closing slash."""
    name = re.sub(r"^(?:https?://)?(?:www\.|\*?\.)?|\.?/?$", "", text.strip().lower())
    if not re.fullmatch(r"[\w-]{1,63}(?:\.[\w-]{1,63})*", name):
        raise ValueError('write a domain with no path, such as "example.org"')
    return name.encode("idna").decode()


def _contact(text: str) -> str:
    if not re.fullmatch(r"[ -~]+", text):
        raise ValueError("write an e-mail or web address in plain ASCII")
    return text


Domain = Annotated[str, AfterValidator(_domain)]


class SearchSettings(Section):
    provider: Literal["brave", "tavily", "searxng", "wikipedia", "factcheck", "folder"]
    base_url: Url | None = None
    api_key_env: str | None = None
    path: ConfigPath | None = None

    @model_validator(mode="after")
    def _has_its_place(self) -> Self:
        if self.provider == "folder" and self.path is None:
            raise ValueError('a folder needs a path. Add path = "…"')
        if self.provider != "folder" and self.path is not None:
            raise ValueError(f'{self.provider} takes no path. Remove it, or write provider = "folder"')
        if self.provider == "searxng" and self.base_url is None:
            raise ValueError('searxng needs the address of your instance. Add base_url = "http://…"')
        return self


class EvidenceSettings(Section):
    fetch_pages: bool = True
    min_origins: int = Field(1, ge=1)
    max_characters: int = Field(8000, ge=1200)
    max_passages: int = Field(6, ge=1)
    max_per_origin: int = Field(3, ge=1)
    max_pages: int = Field(5, ge=1, le=50)
    second_look_queries: int = Field(2, ge=0, le=5, repr=False)
    timeout_seconds: float = Field(15, gt=0, le=3600)
    cache_lifetime: Duration = Field(timedelta(hours=6), le=timedelta(days=3650))
    daily_searches: int | None = Field(None, ge=0)
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    allow_domains: tuple[Domain, ...] = ()
    block_domains: tuple[Domain, ...] = ()
    domain_weights: dict[Domain, Annotated[float, Field(ge=0, le=100)]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.min_origins > self.max_passages:
            raise ValueError("min_origins is over max_passages, so no verdict could be firm. Lower it")
        return self
