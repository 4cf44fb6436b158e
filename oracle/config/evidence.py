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
    """One search provider. With no entry, VerifyMe searches Wikipedia and each provider whose key is set."""

    provider: Literal["brave", "tavily", "searxng", "wikipedia", "factcheck", "folder"] = Field(
        description='Chooses the service. "factcheck" is Google Fact Check Tools, and "folder" searches '
        "your own files."
    )
    base_url: Url | None = Field(
        None,
        description="Gives another address for the service, such as the Wikipedia of another language. "
        "SearXNG needs one.",
    )
    api_key_env: str | None = Field(
        None, description="Names the variable that holds the key, if it is not the provider's usual one."
    )
    path: ConfigPath | None = Field(
        None,
        description='Names the folder that provider "folder" searches. Changed files are noticed at each '
        "search.",
    )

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
    """How passages are found and chosen for the judges. The settings for domains do not apply to evidence
    that you give.
    """

    fetch_pages: bool = Field(
        True,
        description="Reads the pages behind the best search results. With false, the judges see only what "
        "the search returned, which for Wikipedia is an article's introduction.",
    )
    min_origins: int = Field(
        1,
        ge=1,
        description="TRUE or FALSE needs quotes from this many different origins. An origin is a file or a "
        "registered domain.",
    )
    max_characters: int = Field(
        8000,
        ge=1200,
        description="All the passages for one claim hold at most this many characters. Given evidence that "
        "fits reaches the judges whole.",
    )
    max_passages: int = Field(
        6, ge=1, description="At most this many passages are kept from a search or from a long file."
    )
    max_per_origin: int = Field(
        3, ge=1, description="A search keeps at most this many passages from one origin."
    )
    max_pages: int = Field(5, ge=1, le=50, description="At most this many pages are read for a claim.")
    second_look_queries: int = Field(
        2,
        ge=0,
        le=5,
        repr=False,
        description="When the panel abstains or splits, each provider gets up to this many more queries. 0 "
        "turns the second look off.",
    )
    timeout_seconds: float = Field(
        15,
        gt=0,
        le=3600,
        description="The searches for a claim may take this long, and so may the reading of its pages.",
    )
    cache_lifetime: Duration = Field(
        timedelta(hours=6),
        le=timedelta(days=3650),
        description='The ledger keeps search results and pages this long. "0s" keeps none.',
    )
    daily_searches: int | None = Field(
        None,
        ge=0,
        description="Caps the queries sent in a UTC day by all who share the ledger. Cached answers, "
        "retries and folders do not count. By default there is no cap.",
    )
    contact: Annotated[str, AfterValidator(_contact)] | None = Field(
        None,
        description="Gives your e-mail or web address, which is sent to Wikipedia only. Without it, "
        "Wikipedia serves about one claim a minute.",
    )
    allow_domains: tuple[Domain, ...] = Field(
        (),
        description="If this list is not empty, only these domains and their subdomains count as evidence.",
    )
    block_domains: tuple[Domain, ...] = Field(
        (), description="These domains and their subdomains never count as evidence."
    )
    domain_weights: dict[Domain, Annotated[float, Field(ge=0, le=100)]] = Field(
        default_factory=dict,
        description='Multiplies the ranking score of a domain\'s passages, as in `{ "gov" = 1.5, '
        '"example.org" = 0.5 }`. The longest match decides, and 0 blocks the domain.',
    )

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.min_origins > self.max_passages:
            raise ValueError("min_origins is over max_passages, so nothing could be TRUE or FALSE. Lower it")
        return self
