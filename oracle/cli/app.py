"""The list of commands."""

import importlib
from typing import Annotated

import typer

from oracle import __version__
from oracle.cli import options

# In the order of the help: each command's name, its module, and its function or group.
_COMMANDS = (
    ("check", "check", "check"),
    ("show", "show", "show"),
    ("audit", "audit", "audit"),
    ("extract", "extract", "extract"),
    ("eval", "evaluate", "evaluate"),
    ("calibrate", "evaluate", "calibrate"),
    ("init", "init", "init"),
    ("doctor", "doctor", "doctor"),
    ("run", "run", "run"),
    ("status", "status", "status"),
    ("retry", "status", "retry"),
    ("serve", "serve", "serve"),
    ("tui", "tui", "tui"),
    ("deploy", "deploy", "deploy"),
    ("request", "request", "request"),
    ("committee", "committee", "app"),
    ("belief", "belief", "app"),
    ("trust", "trust", "app"),
    ("work", "work", "app"),
    ("install", "hosts", "install"),
    ("uninstall", "hosts", "uninstall"),
    ("hook", "hosts", "hook"),
    ("mcp", "hosts", "mcp"),
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for name, module, attribute in _COMMANDS:
        command = getattr(importlib.import_module(f"oracle.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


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
    if config:
        # `verifyme --config FILE check …` means the same as `verifyme check --config FILE …`.
        context.default_map = _defaults(context.command, {"config": config})


def _defaults(command: object, values: dict[str, object]) -> dict[str, object]:
    """`values` as the defaults of a command and of all those under it."""
    children: dict[str, object] = getattr(command, "commands", {})
    return values | {name: _defaults(child, values) for name, child in children.items()}
