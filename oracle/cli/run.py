"""`verifyme run`."""

import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Annotated

import typer

from oracle.cli import options

_OPEN_FILES = 4096

Once = Annotated[bool, typer.Option("--once", help="Do one run and exit, for cron and systemd timers.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what one run would do. Nothing is settled, posted or sent.")
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Log at debug level.")]


@contextmanager
def _fit_for_many_threads() -> Iterator[None]:
    with suppress(ImportError, ValueError, OSError):
        import resource

        # Each claim in hand holds a lock and some sockets, and macOS allows only 256 unless asked.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard), hard)
            )
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    # Every thread that waits for the interpreter wakes once an interval, and ours give way by themselves.
    sys.setswitchinterval(0.05)
    gc.set_threshold(10_000)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)


@_fit_for_many_threads()
def run(
    once: Once = False,
    dry_run: DryRun = False,
    verbose: Verbose = False,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Check the feeds' posts, settle the verdicts and reply, unattended."""
    from oracle.cli.run_report import name_recipients, publisher
    from oracle.config.settings import load_config
    from oracle.core.errors import ConfigError, OutageError
    from oracle.logs import logging_to_stderr
    from oracle.wiring.ledger import open_ledger
    from oracle.wiring.worker import build_context, build_telegram
    from oracle.worker.alerts import LedgerAlarm

    settings, env = load_config(config)
    level = "debug" if verbose else settings.worker.log_level
    with ExitStack() as resources:
        resources.enter_context(logging_to_stderr(level, as_json=settings.worker.log_format == "json"))
        try:
            ledger = resources.enter_context(closing(open_ledger(settings, env, many_threads=True)))
        except OutageError as error:
            if settings.telegram and not dry_run:
                LedgerAlarm(build_telegram(settings.telegram, env, resources)).sound(str(error))
            raise
        if dry_run:
            from oracle.worker.dry_run import run_dry

            context = build_context(settings, env, ledger, None, resources)
            if not context.feeds:
                raise ConfigError("A dry run shows what becomes of a feed's posts. Add [feed] to the config.")
            name_recipients(context)
            report = run_dry(context)
            publisher(None, as_json=json)(report)
            raise typer.Exit(report.exit_code)

        from oracle.wiring.chain import open_worker_chain
        from oracle.worker.loop import Worker

        chain = resources.enter_context(closing(open_worker_chain(settings, env, ledger)))
        context = build_context(settings, env, ledger, chain, resources)
        name_recipients(context)
        worker = Worker(context, chain, publisher(chain, as_json=json))
        with _stopping_on_signals(worker.stop):
            raise typer.Exit(worker.work(once=once))


@contextmanager
def _stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """The first signal stops cleanly. A second ends the process at once, which is safe too."""
    numbers = (signal.SIGTERM, signal.SIGINT) if threading.current_thread() is threading.main_thread() else ()

    def handle(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        stop()

    previous = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
