"""`[web]`."""

from pydantic import Field

from oracle.config.base import Section


class WebSettings(Section):
    """The explorer and the HTTP API, which `verifyme serve` runs."""

    name: str = Field(
        "VerifyMe", min_length=1, max_length=80, description="The site's pages carry this name."
    )
    host: str = Field("127.0.0.1", min_length=1, description="The server listens on this address.")
    port: int = Field(8000, ge=0, le=65535, description="The server listens on this port.")
    api_key_env: str = Field(
        "VERIFYME_API_TOKEN",
        description="Names the variable that holds the operator's token. If it is not set, a token is made "
        "and kept as `web.token` in the state folder.",
    )
    contact: str | None = Field(
        None,
        min_length=1,
        max_length=200,
        description="Each verdict's page names this address, for readers who find a mistake.",
    )
    objections: bool | None = Field(
        None,
        description="Readers can object to a verdict from its page. By default this is on if you name a "
        "contact.",
    )
    submissions_per_minute: int = Field(
        30, ge=1, description="Each server process accepts this many submitted claims a minute."
    )
    max_waiting: int = Field(
        1000, ge=1, description="New submissions are refused while this many are unfinished."
    )
