"""Results go to standard output, progress to standard error, and outside text stays text in both."""

import io
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from oracle.core.text import printable
from oracle.redaction import redact

if TYPE_CHECKING:
    from collections.abc import Callable

    from rich.console import Console

Styled = str | tuple[str, str]
"""Text, or text with a Rich style. Markup in it is never read."""

_LABEL_WIDTH = 10

# The console of the progress bar on show, if any. Only it can print above the bar without tearing it.
_bar_consoles: list["Console"] = []


def _console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    if _bar_consoles and (stderr or sys.stdout.isatty()):
        return _bar_consoles[-1]
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(*parts: Styled, stderr: bool = False) -> None:
    """Print one line of a result."""
    # A terminal or pipe that lacks a character must not lose the whole result.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors != "backslashreplace":
        sys.stdout.reconfigure(errors="backslashreplace")
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    line = [(printable(redact(text)), style) for text, style in styled]
    stream = sys.stderr if stderr else sys.stdout
    if _bar_consoles or stream.isatty() or "FORCE_COLOR" in os.environ:
        from rich.text import Text

        _console(stderr=stderr).print(Text.assemble(*line))
    else:
        # Rich would give the same bytes, and take a twentieth of a busy worker's time over it.
        print("".join(text for text, _ in line), file=stream, flush=True)


def label(text: str) -> Styled:
    """The left column of a result."""
    return f"{text:<{_LABEL_WIDTH}}", "dim"


def print_field(name: str, *lines: str) -> None:
    for index, line in enumerate(filter(None, lines)):
        say(label("" if index else name), line)


def note(text: str, style: str = "dim") -> None:
    """Print progress or a warning."""
    say((text, style), stderr=True)


def emit(result: Mapping[str, object]) -> None:
    """Print one result as a line of JSON."""
    print(json.dumps(result), flush=True)


def show(as_json: bool, result: Mapping[str, object], *parts: Styled) -> None:
    """Print one result, as JSON or as a line of text."""
    if as_json:
        emit(result)
    else:
        say(*parts)


@contextmanager
def progress(description: str, total: int) -> Iterator["Callable[[], None]"]:
    """Show a bar on a terminal, or a line each tenth elsewhere. Call what it gives after each step."""
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    live = sys.stderr.isatty()
    # Results go through the bar's console only where they share its terminal.
    bar = Progress(
        *columns, console=_console(stderr=True), disable=not live, redirect_stdout=sys.stdout.isatty()
    )
    task = bar.add_task(description, total=total)

    def advance() -> None:
        bar.advance(task)
        done = int(bar.tasks[0].completed)
        if not live and total >= 20 and done * 10 // total > (done - 1) * 10 // total:
            note(f"{description}: {done}/{total}")

    if live:
        bar.start()
        _bar_consoles.append(bar.console)
    try:
        yield advance
    finally:
        if live:
            _bar_consoles.pop()
            bar.stop()
