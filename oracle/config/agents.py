"""`[agents]`."""

import shlex
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from oracle.config.base import Duration, Section


def _as_words(command: object) -> object:
    words = shlex.split(command) if isinstance(command, str) else command
    if isinstance(words, list) and any(word in ("&&", "||", "|", ";") for word in words):
        raise ValueError(
            'it runs with no shell. Put several commands in a script, or write ["sh", "-c", "…"]'
        )
    return words


class AgentSettings(Section):
    """How hooks and the MCP server check a coding agent's claims about its own work."""

    gate: Literal["warn", "block", "off"] = Field(
        "warn",
        description='With "block", a tool is refused when the agent\'s score is too low for it under '
        '`[trust]`. With "warn" the tool runs with a warning, and with "off" the score is not '
        "looked at.",
    )
    hints: bool = Field(
        True,
        description="Sends the agent a `[VERIFY]` line after a failed call, a silent command, a hidden exit "
        "status, a write or a cron call. A session starts with four hints, and earns one more "
        "for every 15 tool results.",
    )
    check_replies: bool = Field(
        True,
        description="Checks the agent's messages at the end of each turn, and hands a false claim back to "
        "it.",
    )
    log_outcomes: bool = Field(
        False,
        description="Writes each tool call's outcome and masked error to `logs/tool-outcomes.jsonl` in the "
        "state folder.",
    )
    extraction: Literal["rules", "hosted"] = Field(
        "rules",
        description='With "hosted", the first hosted judge reads the sentences that the rules are unsure '
        "of. Hooks and the MCP server follow this only in a config named by `--config` or "
        "`$VERIFYME_CONFIG`.",
    )
    test_command: Annotated[tuple[str, ...], BeforeValidator(_as_words)] = Field(
        (),
        description='This command, such as "pytest -q", is run with no shell when the last reply says that '
        "the tests pass and no run shows it. A cloned repository may bring its own config, so "
        "the command is run only from a config named by `--config` or `$VERIFYME_CONFIG`.",
    )
    test_timeout: Duration = Field(
        timedelta(minutes=2),
        gt=timedelta(0),
        le=timedelta(days=1),
        description="The test command is stopped after this long. Keep it under the time that the host "
        "gives a hook, which is 180 seconds in Claude Code and 150 in OpenClaw.",
    )
