import asyncio
import json
import os
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from tests.agents.scripts import FAIL
from tests.fakes.models import FakePanel, vote

THEIRS = {"model": "x", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}


@pytest.fixture
def settings(user_home):
    (user_home / ".claude").mkdir()
    return user_home / ".claude/settings.json"


def test_installing_twice_keeps_the_users_settings_and_is_undone_to_the_byte(verifyme, settings):
    settings.write_text(original := json.dumps(THEIRS, indent=8))
    for _ in range(2):
        assert verifyme("install", "claude-code").code == 0
    installed = json.loads(settings.read_text())
    theirs, ours = installed["hooks"]["Stop"]
    assert (installed["model"], theirs) == ("x", THEIRS["hooks"]["Stop"][0])

    request = json.dumps({"hook_event_name": "PostToolUseFailure", "tool_name": "Write", "error": "no"})
    ran = subprocess.run(
        ours["hooks"][0]["command"], shell=True, input=request, capture_output=True, text=True
    )
    assert "[VERIFY]" in ran.stdout

    verifyme("uninstall", "claude-code")
    assert settings.read_text() == original
    assert list(settings.parent.iterdir()) == [settings]


def test_uninstalling_keeps_what_the_user_added_since(verifyme, settings):
    verifyme("install", "claude-code")
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"model": "y"}))
    verifyme("uninstall", "claude-code")
    assert json.loads(settings.read_text()) == {"model": "y"}


@pytest.mark.parametrize("text", ["{oops", "[]", '{"hooks": 3}', '{"hooks": {"Stop": {}}}'])
def test_settings_that_cannot_be_understood_are_left_alone(verifyme, settings, text):
    settings.write_text(text)
    assert verifyme("install", "claude-code").code == 2
    assert settings.read_text() == text


def test_a_linked_settings_file_stays_a_link(verifyme, settings, tmp_path):
    (tmp_path / "dotfile.json").write_text("{}")
    settings.symlink_to(tmp_path / "dotfile.json")
    verifyme("install", "claude-code")
    assert settings.is_symlink()
    assert "PreToolUse" in settings.read_text()


def test_the_openclaw_plugin_is_installed_and_removed(verifyme, user_home):
    state = user_home / ".openclaw"
    state.mkdir()
    (state / "openclaw.json").write_text(original := "{ // mine\n plugins: { allow: ['other'], }, }")
    verifyme("install", "openclaw")
    assert json.loads((state / "openclaw.json").read_text())["plugins"]["allow"] == ["other", "verifyme"]
    plugin = state / "extensions/verifyme"
    declared = json.loads((plugin / "openclaw.plugin.json").read_text())["contracts"]["tools"]
    assert declared == [
        f"verifyme_{tool['name']}" for tool in json.loads((plugin / "tools.json").read_text())
    ]
    assert (plugin / "skills/verifyme/SKILL.md").exists()
    verifyme("uninstall", "openclaw")
    assert (state / "openclaw.json").read_text() == original
    assert not plugin.exists()


def test_the_installed_mcp_server_serves_its_tools_over_stdio(verifyme, hook, project, tmp_path):
    hook(
        "PostToolUseFailure", tool_name="Bash", tool_input=FAIL.arguments, error=f"Exit code 1\n{FAIL.output}"
    )
    hook("Stop", last_assistant_message="All tests pass.")
    fact = "The Danube flows into the Black Sea."

    async def use(server):
        async with Client(server) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            assert len((await client.list_tools()).tools) == 7
            [lie] = (await call("verify"))["claims"]
            assert lie["status"] == "contradicted"
            assert [claim["id"] for claim in (await call("audit"))["claims"]] == [lie["id"]]
            assert "1 failed" in (await call("expand", claim_id=lie["id"]))["receipts"][0]["excerpt"]
            assert "No claim has the id" in await call("expand", claim_id="nothing")
            assert (await call("verify", claim="I created a.py."))["claims"][0]["status"] == "contradicted"
            assert (await call("score"))["contradicted"] == 1
            assert (await call("guard", belief="The backup is safe."))["verdict"] == "CAUTION"
            assert (await call("verify", claim=fact, evidence=fact))["answer"] == "TRUE"
            [found] = (await call("scan", text=f"Is it so? {fact}", evidence=[fact]))["claims"]
            assert (found["start"], found["answer"], found["quotes"][0]["quote"]) == (10, "TRUE", fact)
            panel.openai.script = vote("Yes")
            resolved = await call("resolve", question="Is it so?", evidence=fact)
            assert (resolved["outcome"], resolved["quotes"][0]["text"]) == ("Yes", fact)
            assert (await call("resolve", question="Is it so?", after="2999-01-01"))["status"] == "too_early"

    with FakePanel() as panel:
        (tmp_path / "panel.toml").write_text(panel.openai.toml * 3)
        verifyme("install", "mcp", "--config", "panel.toml")
        entry = json.loads((tmp_path / ".mcp.json").read_text())["mcpServers"]["verifyme"]
        asyncio.run(use(StdioServerParameters(**entry, cwd=project, env={**os.environ, **panel.env})))
    verifyme("uninstall", "mcp")
    assert not (tmp_path / ".mcp.json").exists()
