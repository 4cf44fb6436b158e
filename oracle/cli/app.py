"""The list of commands. Only the one that is run is imported."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from oracle import __version__
from oracle.cli import options

# In the order of the help: where each command's function or group is, and its line in the help.
COMMANDS = {
    "check": ("check.check", "Check a claim and settle its verdict on chain."),
    "scan": ("scan.scan", "Check every claim in a document, and show it marked up."),
    "resolve": ("resolve.resolve", "Answer a market's question under its rules."),
    "show": ("show.show", "Read a verdict from the chain."),
    "audit": ("audit.audit", "Check a record against the chain."),
    "extract": ("extract.extract", "Find the claim in a post, or say why it has none."),
    "eval": ("evaluate.evaluate", "Score the panel and each judge on labelled claims or questions."),
    "calibrate": ("evaluate.calibrate", "Fit the local judges' confidence to your own labelled claims."),
    "init": ("init.init", "Write a commented config and a new key."),
    "doctor": ("doctor.doctor", "Try every configured service, and say what to fix."),
    "run": ("run.run", "Check the feed's posts, settle the verdicts and reply."),
    "status": ("status.status", "Show the worker's runs, queue and spend."),
    "retry": ("status.retry", "Put parked posts back in the queue, or resume replies."),
    "pending": ("pending.app", "Approve or reject what waits for a person."),
    "correct": ("correct.correct", "Correct a verdict with evidence or with a ruling."),
    "questions": ("questions.app", "Show the questions and bonds on reality.eth."),
    "serve": ("serve.serve", "Serve the verdict explorer and the HTTP API."),
    "tui": ("tui.tui", "Browse agents' sessions, claims, evidence and trust."),
    "deploy": ("deploy.deploy", "Deploy the contracts, and write the deployment file."),
    "request": ("request.request", "Ask the committee, on chain."),
    "committee": ("committee.app", "Manage the committee's operators, owner, requests and fees."),
    "belief": ("belief.app", "Track how well statements are known, and whether to act on them."),
    "trust": ("trust.app", "Show who has earned trust, and which tools they may use."),
    "work": ("work.app", "Check agents' claims about their own work."),
    "install": ("hosts.install", "Add VerifyMe to Claude Code, OpenClaw or an MCP client."),
    "uninstall": ("hosts.uninstall", "Remove VerifyMe from Claude Code, OpenClaw or an MCP client."),
    "hook": ("hosts.hook", "Answer one event from an agent's host, which runs this itself."),
    "mcp": ("hosts.mcp", "Serve the agent's tools over MCP, on standard input and output."),
}


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # The names are enough to list the commands, and to suggest one for a typo.
        self.commands = dict.fromkeys(COMMANDS)  # type: ignore[assignment]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in COMMANDS and self.commands[cmd_name] is None:
            self.commands[cmd_name] = _load(cmd_name)
        return self.commands.get(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


def build_app() -> typer.Typer:
    app = _typer(cls=_LazyGroup, no_args_is_help=True)
    app.callback()(_root)
    return app


def _typer(**settings: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **settings
    )


def _load(name: str) -> Any:
    module, attribute = COMMANDS[name][0].split(".")
    command, holder = getattr(importlib.import_module(f"oracle.cli.{module}"), attribute), _typer()
    if isinstance(command, typer.Typer):
        holder.add_typer(command, name=name)
    else:
        holder.command(name)(command)
    return typer.main.get_group(holder).commands[name]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"verifyme {__version__}")
        raise typer.Exit


def _root(
    context: typer.Context,
    config: options.Config = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Check claims with three models, and settle the verdicts on chain."""
    if config and (name := context.invoked_subcommand):
        # `verifyme --config FILE check …` means the same as `verifyme check --config FILE …`.
        context.default_map = {name: _defaults(_load(name), {"config": config})}


def _defaults(command: object, values: dict[str, object]) -> dict[str, object]:
    """`values` as the defaults of a command and of all those under it."""
    children: dict[str, object] = getattr(command, "commands", {})
    return values | {name: _defaults(child, values) for name, child in children.items()}
