"""`verifyme install`, `uninstall`, `hook` and `mcp`: the ways into an agent's host."""

import shlex
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import options
from oracle.cli.output import emit, note, say
from oracle.core.errors import InputError


class Host(StrEnum):
    CLAUDE_CODE = "claude-code"
    OPENCLAW = "openclaw"
    MCP = "mcp"


HostName = Annotated[
    Host, typer.Argument(metavar="HOST", help="Write claude-code, openclaw, or mcp for any MCP client.")
]
Project = Annotated[
    Path | None,
    typer.Option(
        "--project",
        metavar="FOLDER",
        help="With claude-code, change only this project's .claude/settings.local.json.",
    ),
]
File = Annotated[
    Path | None,
    typer.Option(
        "--file", metavar="FILE", help="With mcp, change this file of the client's. Default: ./.mcp.json."
    ),
]
_MCP_FILE = Path(".mcp.json")


def install(
    host: HostName,
    project: Project = None,
    file: File = None,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Add VerifyMe to Claude Code, OpenClaw or an MCP client.

    For claude-code this changes ~/.claude/settings.json. For openclaw it changes openclaw.json and
    adds extensions/verifyme. The host's other settings are kept, but its comments survive only in a
    copy of the file whose name ends in .before-verifyme.

    With --config, the host always uses that file. Otherwise it uses $VERIFYME_CONFIG, or the project's
    verifyme.toml.
    """
    from oracle.agents.hosts import installers
    from oracle.config.settings import load_config

    _refuse_misplaced(host, project, file)
    settings, _ = load_config(config)
    if host is Host.CLAUDE_CODE:
        changed = installers.install_claude_code(config, project)
    elif host is Host.OPENCLAW:
        changed = installers.install_openclaw(config, fail_closed=settings.trust.fail_closed)
    else:
        changed = installers.install_mcp(config, file or _MCP_FILE)
    if json:
        emit({"host": host, "installed": True, "settings": str(changed)})
        return
    say(f"Added VerifyMe to {changed}. Restart the host to load it; `verifyme uninstall {host}` undoes this.")
    if host is not Host.MCP and settings.agents.gate == "warn":
        where = config or "the project's verifyme.toml"
        note(f'The gate only warns. To let it block, set gate = "block" under [agents] in {where}.')
    if host is Host.CLAUDE_CODE:
        server = shlex.join(installers.command(config, "mcp"))
        note(f"For the agent's tools too: claude mcp add verifyme -- {server}")


def uninstall(host: HostName, project: Project = None, file: File = None, json: options.Json = False) -> None:
    """Remove VerifyMe from Claude Code, OpenClaw or an MCP client.

    If nothing else has changed, the host's settings are restored exactly. The ledger is kept.
    """
    from oracle.agents.hosts import installers

    _refuse_misplaced(host, project, file)
    if host is Host.CLAUDE_CODE:
        removed = installers.uninstall_claude_code(project)
    elif host is Host.OPENCLAW:
        removed = installers.uninstall_openclaw()
    else:
        removed = installers.uninstall_mcp(file or _MCP_FILE)
    if json:
        emit({"host": host, "removed": removed})
    else:
        say(f"Removed VerifyMe from {host}." if removed else f"VerifyMe was not installed in {host}.")


def hook(
    host: Annotated[str, typer.Argument(metavar="HOST", help="Write claude-code or openclaw.")],
    config: options.Config = None,
) -> None:
    """Answer one event from an agent's host, given as JSON on standard input.

    The host runs this itself, after `verifyme install`.
    """
    from oracle.wiring.hooks import HOSTS, run_hook

    if host not in HOSTS:
        raise InputError(f"There is no hook for {host}. Name one of {', '.join(HOSTS)}.")
    raise typer.Exit(run_hook(host, config))


def mcp(
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Serve this agent. Default: the agent that last worked in this project."
        ),
    ] = None,
    config: options.Config = None,
) -> None:
    """Serve the agent's tools over MCP, on standard input and output."""
    from oracle.agents.events import Session
    from oracle.agents.hosts.mcp_server import serve
    from oracle.agents.journal import latest_session
    from oracle.agents.projects import project_of
    from oracle.wiring.agents import build_tools, load_for_host
    from oracle.wiring.ledger import open_ledger

    settings, env = load_for_host(config, named=config is not None)
    project = project_of(".")

    def current() -> Session:
        latest = latest_session(env.home, project)
        if latest and agent in (None, latest.agent):
            return latest
        return Session("mcp", agent or "agent", project, project=project)

    with closing(open_ledger(settings, env)) as ledger:
        serve(build_tools(settings, env, ledger, current))


def _refuse_misplaced(host: Host, project: Path | None, file: Path | None) -> None:
    if project and host is not Host.CLAUDE_CODE:
        raise InputError("--project is for claude-code. Leave it out.")
    if file and host is not Host.MCP:
        raise InputError("--file is for mcp. Leave it out.")
