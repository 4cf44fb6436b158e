"""The entry point, and the one place that turns a failure into a message and an exit code."""

import gc
import os
import sys

INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_MORE_THAN_ONE_CHECK_MAKES = 2_000_000


def main() -> None:
    if sys.argv[1:2] in (["check"], ["show"], ["audit"], ["resolve"]):
        # These load large libraries, whose objects all stay, and which each collection would walk again.
        is_long = any(argument.startswith("--file") for argument in sys.argv)
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS if is_long else _MORE_THAN_ONE_CHECK_MAKES, 2, 10)
    if sys.argv[1:2] != ["hook"]:
        from oracle.cli.deferred_imports import defer_sdk_imports

        defer_sdk_imports()
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted; the last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    # The process is ending, so a last search for garbage would only delay it.
    gc.freeze()
    sys.exit(code)


def run(arguments: list[str]) -> int:
    if arguments[:1] == ["hook"] and not {"--help", "-h"} & set(arguments):
        return _run_hook(arguments[1:])

    from oracle.cli.app import build_app
    from oracle.core.errors import VerifyMeError

    try:
        build_app()(args=arguments, prog_name="verifyme")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except VerifyMeError as error:
        from oracle.cli.output import note
        from oracle.core.text import one_line

        note(f"Error: {one_line(str(error))}", "red")
        return error.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception:
        import traceback

        from oracle.cli.output import note

        # A library's error may quote a key, so a bug's traceback is masked like all other output.
        note(traceback.format_exc(), "")
        return os.EX_SOFTWARE if hasattr(os, "EX_SOFTWARE") else 1
    return 0


def _run_hook(arguments: list[str]) -> int:
    """A hook runs at each tool call, and cannot wait for Typer, whose usage errors would also block it."""
    from pathlib import Path

    from oracle.wiring.hooks import HOSTS, run_hook

    words = [word for word in arguments if word != "--json"]
    words = [part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    match words:
        case [host] if host in HOSTS:
            return run_hook(host, None)
        case [host, "--config", config] | ["--config", config, host] if host in HOSTS:
            return run_hook(host, Path(config))
    print(f"Error: write `verifyme hook {'|'.join(HOSTS)} [--config FILE]`.", file=sys.stderr)
    return 1
