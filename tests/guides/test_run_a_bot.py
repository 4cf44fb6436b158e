import json
from pathlib import Path

import pytest

from tests.guides.reader import follow

pytestmark = pytest.mark.models


def test_the_guide_ends_in_a_reply_and_its_correction(monkeypatch):
    follow("run-a-bot.md", monkeypatch)
    reply, correction = map(json.loads, Path("replies.jsonl").read_text().splitlines())
    assert correction["parent_id"] == reply["id"]
