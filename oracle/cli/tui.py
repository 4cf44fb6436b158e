"""`verifyme tui`."""

import sys

import typer

from oracle.cli import options
from oracle.cli.opening import opened_ledger


def tui(config: options.Config = None) -> None:
    """Browse agents' sessions, claims, evidence and trust.

    Move with the arrows or with j and k, open with Enter, and go back with Esc. Press e for the
    evidence, v for the session as a graph, t for the agent's trust, / to search, r to reload and q to
    quit. Lists show the latest 500 entries, in local time. Nothing is changed.
    """
    from oracle.core.errors import InputError
    from oracle.tui.app import Viewer

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("`verifyme tui` needs a terminal. In a script, use `verifyme work` with --json.")
    with opened_ledger(config) as ledger:
        viewer = Viewer(ledger)
        viewer.run()
    raise typer.Exit(viewer.return_code or 0)
