"""`[web]`."""

from pydantic import Field

from oracle.config.base import Section


class WebSettings(Section):
    name: str = Field("VerifyMe", min_length=1, max_length=80)
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8000, ge=0, le=65535)
    api_key_env: str = "VERIFYME_API_TOKEN"
    submissions_per_minute: int = Field(30, ge=1)
    max_waiting: int = Field(1000, ge=1)
