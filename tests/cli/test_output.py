import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

SCRIPT = """
from oracle.cli.output import progress, say
with progress("Checking", 2) as advance:
    for word in ("first", "second"):
        say(word)
        advance()
"""


def test_on_a_terminal_results_stand_on_lines_of_their_own_above_the_bar():
    screen, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm"}
    subprocess.run([sys.executable, "-c", SCRIPT], stdout=terminal, stderr=terminal, env=env, check=True)
    os.close(terminal)
    written = b""
    with suppress(OSError):
        while chunk := os.read(screen, 65536):
            written += chunk
    os.close(screen)
    # What follows a line's last carriage return is what stays on the screen.
    lines = [
        line.rpartition("\r")[2] for line in re.sub(r"\x1b\[[\d;?]*\w", "", written.decode()).split("\r\n")
    ]
    assert lines[:2] == ["first", "second"]
    assert "2/2" in lines[2]
