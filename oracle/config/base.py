"""The types that every section of the config is made of."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from oracle.redaction import protect_url

_DURATION = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)")
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def parse_duration(value: object) -> timedelta:
    """Read "20s", "30m", "2h" or "1d". A bare number counts seconds."""
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if match := _DURATION.fullmatch(text) or _DURATION.fullmatch(text + "s"):
        return timedelta(seconds=float(match[1]) * _UNIT_SECONDS[match[2]])
    raise ValueError('write a duration such as "20s", "30m", "2h" or "1d"')


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write a whole address that starts with http:// or https://")
    return protect_url(url.strip())


def one_or_many(value: object) -> object:
    """For a list whose one entry may stand alone."""
    return () if value is None else value if isinstance(value, list | tuple) else (value,)


Duration = Annotated[timedelta, BeforeValidator(parse_duration)]
ConfigPath = Annotated[Path, AfterValidator(_beside_config)]
"""A relative path starts at the config file's folder."""
Url = Annotated[str, AfterValidator(_web_address)]
