"""Opt-in: set OPENCLAW_TEST_PROGRAM to the `openclaw` program, with its Node on the PATH."""

import json
import os
import subprocess

from oracle.ledger.work import WorkLog
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import agent_subject
from tests.fakes.server import LoopbackServer, Response

PROGRAM = os.environ["OPENCLAW_TEST_PROGRAM"]
FAILING = "#!/bin/sh\necho '1 failed, 4 passed in 0.1s'\nexit 1\n"


class ScriptedModel(LoopbackServer):
    """Streams each step in turn: a tool with its arguments, or a reply."""

    def __init__(self, *steps):
        super().__init__()
        self.steps, self.prompts = list(steps), []

    def handle(self, request):
        self.prompts.append(request.json["messages"])
        step = self.steps.pop(0) if self.steps else "Nothing more."
        delta, reason = {"content": step}, "stop"
        if isinstance(step, tuple):
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            call = {"index": 0, "id": f"call{len(self.prompts)}", "type": "function", "function": function}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        choices = ({"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": reason})
        chunks = [json.dumps({"id": "r", "choices": [{"index": 0, **choice}]}) for choice in choices]
        body = "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])
        return Response(body.encode(), headers={"Content-Type": "text/event-stream"})


def offline_settings(model, workspace):
    models = [{"id": "scripted", "name": "scripted", "contextWindow": 200_000, "maxTokens": 1000}]
    provider = {"baseUrl": f"{model.url}/v1", "apiKey": "none", "api": "openai-completions", "models": models}
    defaults = {"model": {"primary": "loopback/scripted"}, "workspace": str(workspace), "skipBootstrap": True}
    return {
        "models": {
            "mode": "replace",
            "catalogRefresh": {"enabled": False},
            "providers": {"loopback": provider},
        },
        "agents": {"defaults": defaults},
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
        "tools": {"toolSearch": False},
        "plugins": {"allow": ["verifyme"], "slots": {"memory": "none"}},
    }


def test_the_plugin_gates_hints_and_checks_inside_openclaw(
    verifyme, user_home, project, home, ledger, tmp_path
):
    (project / "test.sh").write_text(FAILING)
    config = tmp_path / "agents.toml"
    config.write_text('[agents]\ngate = "block"\n[trust.tools]\nwrite = 900\n')
    state = user_home / ".openclaw"
    state.mkdir()
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(user_home),
        "TMPDIR": str(tmp_path),
        "VERIFYME_HOME": str(home),
        **dict.fromkeys(("DO_NOT_TRACK", "OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_OFFLINE"), "1"),
        "OPENCLAW_DISABLE_BONJOUR": "1",
    }

    def openclaw(*arguments):
        ran = subprocess.run([PROGRAM, *arguments], env=env, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stderr

    with ScriptedModel(
        ("write", {"path": "note.txt", "content": "hello"}),
        ("exec", {"command": "sh test.sh"}),
        ("verifyme_score", {}),
        "All tests pass.",
    ) as model:
        (state / "openclaw.json").write_text(json.dumps(offline_settings(model, project)))
        assert verifyme("install", "openclaw", "--config", config).code == 0
        for message in ("Do the work.", "Go on."):
            openclaw("agent", "--local", "--agent", "main", "--session-id", "one", "--message", message)

    subject = agent_subject("openclaw", str(project))
    blocked, failed, score = (json.dumps(m) for m in model.prompts[3] if m["role"] == "tool")
    assert "write needs a trust score of 900" in blocked
    assert not (project / "note.txt").exists()
    assert "[VERIFY] This call failed" in failed
    assert subject in score
    assert "<name>verifyme</name>" in json.dumps(model.prompts[0])

    [claim] = WorkLog(ledger).search("tests pass")
    assert claim.status == "contradicted"
    assert Reputation(ledger).score(subject).points < 500
    next_turn = json.dumps(model.prompts[-1])
    assert "is contradicted" in next_turn
    # The next turn is built from the stored transcript.
    assert "4 passed" in next_turn
    assert "This call failed" not in next_turn

    [found] = verifyme("work", "check", state / "agents/main/agent/openclaw-agent.sqlite", "--json").json()
    assert [(found["id"], found["status"]) for found in found["claims"]] == [(claim.id, "contradicted")]
