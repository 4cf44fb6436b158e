"""`[trust]` and `[trust.vouch]`."""

from datetime import timedelta
from typing import Annotated, Self

from pydantic import Field, model_validator

from oracle.config.base import Duration, Section, Url

Points = Annotated[int, Field(ge=0, le=1000)]
Percent = Annotated[int, Field(ge=0, le=100)]


class VouchSettings(Section):
    """With this section, the gate takes its score from a Vouch server and not from the ledger. Requests
    are signed by NIP-98 with `VOUCH_NSEC`, which is an nsec1 key or 64 hex digits. Without that
    variable, a key is made and kept as `vouch.key` in the state folder.
    """

    base_url: Url | None = Field(
        None, description="Gives the server's address. The default is `VOUCH_API_URL`."
    )
    agent_name: str = Field("verifyme", min_length=1, description="The agent is registered under this name.")
    auto_register: bool = Field(
        False, description="Registers the agent when the server does not know its key."
    )
    log_outcomes: bool = Field(
        False,
        description="Reports each shell, write, http, email and message call to the server. A report holds "
        "only the tool's class, the call's id and whether it succeeded. A failure to send it "
        "never stops the tool.",
    )
    counterparty: str | None = Field(
        None,
        pattern="^[0-9a-f]{64}$",
        description="Gives the hex key of the party that the agent works for, which `log_outcomes` needs.",
    )
    timeout_seconds: float = Field(5, gt=0, description="A request to the server may take this long.")

    @model_validator(mode="after")
    def _outcomes_have_a_counterparty(self) -> Self:
        if self.log_outcomes and not self.counterparty:
            raise ValueError("log_outcomes needs counterparty, the hex key of whom the agent works for")
        return self


class TrustSettings(Section):
    """Which score an agent needs for which tools. An entry in `tools` or `allowlist` is a tool's name, a
    name that ends in `*`, or one of the classes shell, write, http, email, message, cron, read and
    plan. Case does not count.
    """

    min_score: Points = Field(
        0,
        description="Every tool needs this score, out of 1000. A newcomer has 500, and anyone can become a "
        "newcomer by taking a new name.",
    )
    tools: dict[str, Points] = Field(
        default_factory=dict,
        description="Gives the score that single tools need, as in `{ shell = 700, write = 400 }`. A name "
        "outranks a class. An unknown tool takes the class that a word of its name suggests, so "
        "`mcp__crm__send_email` counts as email.",
    )
    allowlist: tuple[str, ...] = Field(
        (), description="These tools always pass. Here the class of an unknown tool is never guessed."
    )
    warning_threshold: Percent = Field(
        70,
        description="Under this score, out of 100, a tool passes with a warning. It applies only once a "
        "claim has been contradicted, and not to scores from Vouch.",
    )
    block_threshold: Percent = Field(
        30,
        description="Under this score, out of 100, every tool outside the read class is refused. It applies "
        "only once a claim has been contradicted, and not to scores from Vouch.",
    )
    fail_closed: bool = Field(
        False,
        description="Refuses a tool when the score cannot be read. By default the tool passes with a "
        "warning.",
    )
    cache_lifetime: Duration = Field(
        timedelta(seconds=60), description="A score from Vouch or Postgres is kept this long."
    )
    vouch: VouchSettings | None = None
