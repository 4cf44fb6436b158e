"""A hosted judge put to other work than a ballot."""

import threading
import time
from functools import partial
from typing import Any

from oracle.core.reply import Prompt, Reply
from oracle.judges.background import in_background
from oracle.judges.hosted import HostedJudge, timeout_message
from oracle.judges.prompt import fence, object_schema


class HostedReader:
    """Asks one question about one outside text, under a hard deadline. Safe from many threads."""

    def __init__(
        self, judge: HostedJudge[Any], *, timeout_seconds: float = 30, max_concurrency: int = 8
    ) -> None:
        self.name, self.host = judge.name, judge.host
        self._judge = judge
        self._timeout_seconds = timeout_seconds
        self._turns = threading.Semaphore(max_concurrency)

    def read(self, instructions: str, tag: str, text: str, fields: dict[str, dict[str, Any]]) -> Reply:
        """`text` goes between tags that it cannot close. `fields` has a JSON Schema for each key."""
        judge, prompt = self._judge, Prompt(instructions, fence([(tag, text)]))
        judge.prepare()
        with self._turns:
            deadline = time.monotonic() + self._timeout_seconds
            asked = in_background(partial(judge.complete, prompt, object_schema(**fields), deadline))
            try:
                return asked.result(self._timeout_seconds)
            except TimeoutError:
                return Reply(
                    self.name, judge.provider, judge.model, error=timeout_message(self.host), down=True
                )
