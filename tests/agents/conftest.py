import io
import json
import os
import sys

import pytest

from tests.agents.scripts import write_transcript

collect_ignore = [] if os.environ.get("OPENCLAW_TEST_PROGRAM") else ["test_real_openclaw.py"]


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    """No test may see a real host's folder."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE_", "CODEX_", "OPENCLAW_", "XDG_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "user"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture
def project(tmp_path):
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def judge(tmp_path, project):
    """The findings for a script. With `files`, they are made, and the workspace is looked at."""
    from oracle.agents.review import Reviewer
    from oracle.agents.transcripts import read_transcript

    def run(*script, files=None, host="claude-code", **reviewer):
        for name, text in (files or {}).items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        [(session, events)] = read_transcript(write_transcript(tmp_path / "t.jsonl", script, project, host))
        return Reviewer(**reviewer).review(session, None if files is None else project).read(events)

    return run


@pytest.fixture
def hook(verifyme, project, monkeypatch):
    """Send one event as Claude Code does, and give the answer."""

    def send(event, *options, **fields):
        request = {"hook_event_name": event, "session_id": "s1", "cwd": str(project), **fields}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(request).encode())))
        result = verifyme("hook", "claude-code", *options)
        assert result.code == 0
        assert "Error(" not in result.err
        return json.loads(result.out or "{}")

    return send
