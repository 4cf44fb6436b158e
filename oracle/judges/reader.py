"""A hosted judge put to other work than a ballot."""

import time
from functools import partial
from typing import Any

from oracle.core.reply import Prompt, Reply
from oracle.judges.hosted import HostedJudge, timeout_message
from oracle.judges.prompt import fence, object_schema
from oracle.net.background import BackgroundCall


class HostedReader:
    """Asks one question about one outside text, under a hard deadline. Safe from many threads."""

    def __init__(self, judge: HostedJudge[Any], *, timeout_seconds: float = 30) -> None:
        self.name, self.host = judge.name, judge.host
        self._judge = judge
        self._timeout_seconds = timeout_seconds

    def read(self, instructions: str, tag: str, text: str, fields: dict[str, dict[str, Any]]) -> Reply:
        """`text` goes between tags that it cannot close. `fields` has a JSON Schema for each key."""
        judge, prompt = self._judge, Prompt(instructions, fence([(tag, text)]))
        judge.prepare()
        deadline = time.monotonic() + self._timeout_seconds
        asked = BackgroundCall(
            partial(judge.complete, prompt, object_schema(**fields), deadline), self._timeout_seconds
        )
        if asked.ends_in_time():
            return asked.result()
        return Reply(self.name, judge.provider, judge.model, error=timeout_message(self.host), down=True)
