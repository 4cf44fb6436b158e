"""Sets each host up to call us, and undoes that."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from oracle.agents.calls import Json, blocks, mapping, string
from oracle.agents.hosts.settings_file import SettingsFile, drop, section
from oracle.core.errors import ConfigError, InputError
from oracle.files import explained_write_errors, write_durably

_NAME = "verifyme"
# In seconds. The check of a turn may rerun the tests.
_CLAUDE_EVENTS = {"PreToolUse": 15, "PostToolUse": 15, "PostToolUseFailure": 15, "Stop": 180}
_OUR_HOOK = re.compile(r"(?:verifyme(?:\.exe)?'?|-m oracle) hook claude-code\b")
_PLUGIN = Path(__file__).parent / "openclaw_plugin"


def command(config: Path | None, *words: str) -> list[str]:
    """By its full path, as a host's PATH seldom has our environment."""
    script = shutil.which(_NAME, path=Path(sys.executable).parent)
    program = [script] if script else [sys.executable, "-P", "-m", "oracle"]
    return [*program, *words, *(("--config", str(config.absolute())) if config else ())]


def server_entry(config: Path | None) -> Json:
    program, *arguments = command(config, "mcp")
    return {"command": program, "args": arguments}


def install_claude_code(config: Path | None, project: Path | None) -> Path:
    def add(settings: Json) -> None:
        line = shlex.join(command(config, "hook", "claude-code"))
        for event, timeout in _CLAUDE_EVENTS.items():
            groups = section(settings, "hooks").setdefault(event, [])
            if not isinstance(groups, list):
                raise ConfigError(f"hooks.{event} in {file.path} is not a list. Mend it, and try again.")
            matcher = {} if event == "Stop" else {"matcher": "*"}
            groups.append({**matcher, "hooks": [{"type": "command", "command": line, "timeout": timeout}]})

    file = _claude_settings(project)
    file.add(add)
    return file.path


def uninstall_claude_code(project: Path | None) -> bool:
    return _claude_settings(project).remove()


def install_openclaw(config: Path | None, *, fail_closed: bool) -> Path:
    """`fail_closed` is for the plugin itself, in case it cannot start us at all."""
    from oracle.agents.tools import descriptions

    def add(settings: Json) -> None:
        entry = section(settings, "plugins", "entries", _NAME)
        entry |= {"enabled": True, "hooks": {"allowConversationAccess": True}, "config": options}
        # An empty list allows every plugin, so naming ours would shut the others out.
        if isinstance(allowed := settings["plugins"].get("allow"), list) and (allowed or was_allowed):
            allowed.append(_NAME)

    file, folder = _openclaw_settings(), _openclaw_folder() / "extensions" / _NAME
    plugins = mapping(file.read().get("plugins"))
    was_allowed = plugins.get("allow") == [_NAME]
    options = {"command": command(config, "hook", "openclaw"), "failClosed": fail_closed}
    for source in filter(Path.is_file, _PLUGIN.rglob("*")):
        write_durably(folder / source.relative_to(_PLUGIN), source.read_bytes())
    write_durably(folder / "tools.json", json.dumps(descriptions(), indent=2).encode())
    file.add(add)
    return file.path


def uninstall_openclaw() -> bool:
    was_set_up, folder = _openclaw_settings().remove(), _openclaw_folder() / "extensions" / _NAME
    if (folder / "openclaw.plugin.json").exists():
        with explained_write_errors(folder):
            shutil.rmtree(folder)
        return True
    return was_set_up


def install_mcp(config: Path | None, path: Path) -> Path:
    file = _mcp_settings(path)
    file.add(lambda settings: section(settings, "mcpServers").update({_NAME: server_entry(config)}))
    return file.path


def uninstall_mcp(path: Path) -> bool:
    return _mcp_settings(path).remove()


def _mcp_settings(path: Path) -> SettingsFile:
    return SettingsFile(path, lambda settings: drop(settings, "mcpServers", _NAME))


def _claude_settings(project: Path | None) -> SettingsFile:
    def remove(settings: Json) -> None:
        for event, groups in list(mapping(settings.get("hooks")).items()):
            for group in blocks(groups):
                if ours := [hook for hook in blocks(group.get("hooks")) if _is_ours(hook)]:
                    group["hooks"] = [hook for hook in group["hooks"] if hook not in ours]
                    if not group["hooks"]:
                        groups.remove(group)
                    if not groups:
                        drop(settings, "hooks", event)

    if project and not project.is_dir():
        raise InputError(f"{project} is not a folder. Give --project the project's folder.")
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    return SettingsFile(
        project / ".claude/settings.local.json" if project else folder / "settings.json", remove
    )


def _is_ours(hook: Json) -> bool:
    return bool(_OUR_HOOK.search(string(hook.get("command"))))


def _openclaw_folder() -> Path:
    home = os.environ.get("OPENCLAW_HOME") or "~"
    return Path(os.environ.get("OPENCLAW_STATE_DIR") or f"{home}/.openclaw").expanduser()


def _openclaw_settings() -> SettingsFile:
    def remove(settings: Json) -> None:
        if isinstance(allowed := mapping(settings.get("plugins")).get("allow"), list) and _NAME in allowed:
            allowed.remove(_NAME)
        drop(settings, "plugins", "entries", _NAME)

    named = os.environ.get("OPENCLAW_CONFIG_PATH")
    return SettingsFile(Path(named).expanduser() if named else _openclaw_folder() / "openclaw.json", remove)
