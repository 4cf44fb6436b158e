"""`[[search]]` and `[evidence]`."""

from typing import Literal

from pydantic import Field

from oracle.config.base import ConfigPath, Section, Url


class SearchSettings(Section):
    provider: Literal["brave", "tavily", "searxng", "wikipedia", "factcheck", "folder"]
    base_url: Url | None = None
    api_key_env: str | None = None
    path: ConfigPath | None = None


class EvidenceSettings(Section):
    fetch_pages: bool = True
    min_origins: int = Field(1, ge=1)
