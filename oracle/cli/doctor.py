"""`verifyme doctor`."""

import typer

from oracle.cli import options
from oracle.cli.output import emit, say

_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red"}


def doctor(config: options.Config = None, json: options.Json = False) -> None:
    """Try every configured service, and say what to fix.

    Each hosted judge and search gets one small request, and Telegram one message. Nothing is settled or
    posted.
    """
    from oracle.config.settings import load_config
    from oracle.wiring.checkup import check_up

    codes = set()
    for finding in check_up(*load_config(config)):
        codes.add(finding.exit_code)
        if json:
            emit({"check": finding.subject, "status": finding.status, "detail": finding.detail})
        else:
            say(
                (f"{finding.status:<6}", _STYLES[finding.status]),
                (finding.subject, "bold"),
                f": {finding.detail}",
            )
    # Something to mend (2) outranks something to wait for (75).
    raise typer.Exit(min(codes - {0}, default=0))
