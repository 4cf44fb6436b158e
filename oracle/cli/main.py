"""The entry point, and the one place that turns a failure into a message and an exit code."""

import os
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted; the last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    sys.exit(code)


def run(arguments: list[str]) -> int:
    from oracle.cli.app import build_app
    from oracle.cli.output import note
    from oracle.core.errors import VerifyMeError
    from oracle.core.text import one_line

    try:
        build_app()(args=arguments, prog_name="verifyme")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except VerifyMeError as error:
        note(f"Error: {one_line(str(error))}", "red")
        return error.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception:
        import traceback

        # A library's error may quote a key, so a bug's traceback is masked like all other output.
        note(traceback.format_exc(), "")
        return os.EX_SOFTWARE if hasattr(os, "EX_SOFTWARE") else 1
    return 0
