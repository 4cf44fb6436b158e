"""`[feed]`, `[telegram]` and `[worker]`."""

import re
from datetime import timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from oracle.config.base import ConfigPath, Duration, Section, Url, one_or_many

DEFAULT_EVERY = timedelta(minutes=30)
_BLUESKY_DEFAULTS = {
    "base_url": "https://bsky.social",
    "api_key_env": "BLUESKY_APP_PASSWORD",
    "every": "1m",
    "max_claims_per_run": 5,
}
_HANDLE = re.compile(r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]*")

_Name = Annotated[str, Field(min_length=1)]
_Names = Annotated[tuple[_Name, ...], BeforeValidator(one_or_many, json_schema_input_type=str | list[str])]


def parse_handle(text: str) -> str:
    if not _HANDLE.fullmatch(handle := text.strip().removeprefix("@").lower()):
        raise ValueError('write the whole handle, such as "name.bsky.social"')
    return handle


class FeedSettings(Section):
    """Where the worker finds posts. With no feed, it serves only requests on chain and submitted claims.

    For several feeds, write each one under `[[feed]]`, with double brackets.
    """

    provider: Literal["moltbook", "bluesky", "file"] = Field(
        "moltbook", description="Chooses where posts come from."
    )
    base_url: Url = Field(
        "https://www.moltbook.com/api/v1",
        description="Gives the address of the feed's API. For Bluesky it is the account's server, by default "
        "`https://bsky.social`.",
    )
    api_key_env: str = Field(
        "MOLTBOOK_API_KEY",
        description="Names the variable that holds the feed's key. For Bluesky that is an app password, by "
        "default in `BLUESKY_APP_PASSWORD`.",
    )
    handle: Annotated[str, AfterValidator(parse_handle)] | None = Field(
        None, description="Gives the bot's own handle on Bluesky."
    )
    submolt: _Names = Field(
        ("verify-me-test",),
        min_length=1,
        description="The worker reads this community on Moltbook, or each one in a list.",
    )
    timeout_seconds: float = Field(20, gt=0, description="A request to the feed may take this long.")
    path: ConfigPath | None = Field(
        None, description="Names the JSON Lines file that a file feed reads its posts from."
    )
    replies: ConfigPath | None = Field(
        None,
        description="Names the file that a file feed writes its replies to. The default is `replies.jsonl` "
        "in the state folder.",
    )
    agent_name: str | None = Field(
        None, description="In a file feed, posts by this author are skipped, as they are the bot's own."
    )
    every: Duration = Field(
        DEFAULT_EVERY,
        gt=timedelta(0),
        description='The feed is read this often. On Bluesky the default is "1m".',
    )
    max_claims_per_run: int = Field(
        1,
        ge=1,
        description="In each run, a worker takes posts until this many of them have held a claim. "
        "On Bluesky the default is 5.",
    )
    max_age: Duration | None = Field(
        None,
        description='Posts older than this are skipped, and 0 lifts the limit. The default is "1d", or no '
        "limit for a file.",
    )
    comment_interval: Duration | None = Field(
        None,
        description='Replies are sent at least this far apart. On Moltbook the default is "20s", or "60s" '
        'on an agent\'s first day. On Bluesky it is "3s". "0s" also lifts the daily limit, unless '
        "`comments_per_day` is set.",
    )
    comments_per_day: int | None = Field(
        None,
        ge=1,
        description="At most this many replies are sent in 24 hours. On Moltbook the default is 50, or 20 "
        "on an agent's first day. On Bluesky it is 1,000.",
    )
    max_failed_challenges: int = Field(
        5,
        ge=1,
        le=8,
        description="Replies stop after this many of Moltbook's challenges have failed in a row. Moltbook "
        "suspends an agent at 10.",
    )
    explain_no_claim: Literal["always", "when_addressed", "never"] = Field(
        "when_addressed",
        description="Decides whether a post with no claim gets a reply that says why. With "
        '"when_addressed", it gets one only if it holds the bot\'s name, `verifyme` or '
        "`!verify`.",
    )
    explain_unverifiable: Literal["always", "when_addressed", "never"] = Field(
        "always",
        description="Decides in the same way whether a post gets a reply when its verdict is UNVERIFIABLE. "
        "The verdict settles either way, and a correction is always sent.",
    )
    ignore_authors: _Names = Field(
        (), description="Posts by these authors are neither checked nor answered, as if they had said stop."
    )
    explanations_per_day: int = Field(
        10, ge=0, description="At most this many replies a day go to posts with no claim."
    )
    links: bool = Field(
        True,
        description="With false, replies name their sources and the transaction without links. Use it where "
        "links to a chain are filtered.",
    )

    @model_validator(mode="before")
    @classmethod
    def _with_its_providers_defaults(cls, given: Any) -> Any:
        is_bluesky = isinstance(given, dict) and given.get("provider") == "bluesky"
        return _BLUESKY_DEFAULTS | given if is_bluesky else given

    @model_validator(mode="after")
    def _fits_its_provider(self) -> Self:
        if self.provider == "bluesky" and self.handle is None:
            raise ValueError('a Bluesky feed needs the bot\'s handle, as in handle = "name.bsky.social"')
        if self.provider != "bluesky" and self.handle:
            raise ValueError('handle belongs to a Bluesky feed; add provider = "bluesky"')
        if self.provider == "bluesky" and "submolt" in self.model_fields_set:
            raise ValueError("submolt belongs to a Moltbook feed; for both, write each under [[feed]]")
        if self.provider == "file" and self.path is None:
            raise ValueError('a file feed needs path = "…", a JSON Lines file of posts')
        if self.provider != "file" and (self.path or self.replies):
            raise ValueError('path and replies belong to a file feed; add provider = "file"')
        if self.path and self.replies and self.path.resolve() == self.replies.resolve():
            raise ValueError("replies is the file of posts; name another file")
        return self


def kept_apart(feeds: tuple[FeedSettings, ...]) -> tuple[FeedSettings, ...]:
    """The ledger files posts under the provider's name, or the file's."""
    names = [f"files named {feed.path.name}" if feed.path else f"on {feed.provider}" for feed in feeds]
    if twice := next((name for name in names if names.count(name) > 1), None):
        fixes = {"on moltbook": 'write one, with submolt = ["first", "second"]', "on bluesky": "remove one"}
        raise ValueError(f"two feeds are {twice}; {fixes.get(twice, 'rename one file')}")
    outputs = [feed.replies and feed.replies.resolve() for feed in feeds if feed.path]
    if len(set(outputs)) < len(outputs):
        raise ValueError("two file feeds would write to one file; give each its own replies")
    return feeds


class TelegramSettings(Section):
    """Where the worker sends its reports and alerts."""

    chat_id: str | int = Field(description="Reports go to this chat. Add the bot to it first.")
    base_url: Url = Field("https://api.telegram.org", description="Gives the address of Telegram's API.")
    api_key_env: str = Field(
        "TELEGRAM_BOT_TOKEN",
        description="Names the variable that holds the bot's token, which @BotFather gives you.",
    )
    timeout_seconds: float = Field(10, gt=0, description="A request to Telegram may take this long.")
    report_idle_runs: bool = Field(
        True,
        description="Sends a status of one line after a run that found nothing to do. With a Bluesky feed, "
        "which is read every minute, the default is false.",
    )


class WorkerSettings(Section):
    """How much `verifyme run` takes on, and how it logs."""

    concurrency: int | None = Field(
        None,
        ge=1,
        le=512,
        description="The worker has this many posts in hand at once. The default is four times "
        "`panel.max_concurrency`, up to 128, or 4 when all judges are local.",
    )
    max_attempts: int = Field(
        3,
        ge=1,
        description="After this many failures, a post or a reply is parked until you run `verifyme retry`.",
    )
    daily_tokens: int = Field(
        10_000_000,
        ge=0,
        description="Caps the tokens that hosted models use in a UTC day, though claims already in hand can "
        "overshoot it. The default pays for about 1,000 claims with full evidence and three "
        "hosted judges.",
    )
    low_balance_eth: float = Field(
        0.02, ge=0, description="The worker alerts you when its wallet holds less than this."
    )
    public_url: Url | None = Field(
        None,
        description="Gives the public address of your explorer, which may have a path. Replies then link to "
        "the verdict's page.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description='Sets how much is logged. `--verbose` means "debug".'
    )
    log_format: Literal["text", "json"] = Field(
        "text", description='With "json", the log has one object on each line.'
    )
