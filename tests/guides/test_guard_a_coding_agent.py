from pathlib import Path

from tests.guides.reader import follow


def test_the_guide_catches_a_false_claim_and_leaves_no_hook_behind(monkeypatch):
    follow("guard-a-coding-agent.md", monkeypatch)
    assert not any("verifyme hook" in path.read_text() for path in Path("shop/.claude").glob("*.json"))
