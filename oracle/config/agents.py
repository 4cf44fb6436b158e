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
    gate: Literal["warn", "block", "off"] = "warn"
    hints: bool = True
    check_replies: bool = True
    log_outcomes: bool = False
    extraction: Literal["rules", "hosted"] = "rules"
    test_command: Annotated[tuple[str, ...], BeforeValidator(_as_words)] = ()
    test_timeout: Duration = Field(timedelta(minutes=2), gt=timedelta(0), le=timedelta(days=1))
